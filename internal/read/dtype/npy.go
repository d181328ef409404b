package dtype

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/limit"
)

// NPYMagic begins what numpy.save writes, to a file or to a database's cell.
const NPYMagic = "\x93NUMPY"

// Resave is the advice for an array that cannot be read as it is.
const Resave = `save it again with numpy.save(path, numpy.asarray(vectors, dtype="float32"))`

// A Layout says how an array's elements are stored.
type Layout struct {
	Type  Type
	Shape []int
	// Fortran marks an array that is stored by columns.
	Fortran bool
}

var (
	npyDescr   = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([^'"]*)['"]|\[)`)
	npyFortran = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	npyShape   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\s,L]*)\)`)
	digits     = regexp.MustCompile(`\d+`)
	errCutNPY  = errors.New("truncated: the file ends inside its .npy header")
)

// ReadNPY reads up to the first element of a .npy file, and returns how far that is.
func ReadNPY(r io.Reader) (l Layout, offset int64, err error) {
	header, offset, err := npyHeader(r)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errCutNPY
	}
	if err != nil {
		return l, 0, err
	}
	descr, fortran, shape := npyDescr.FindSubmatch(header), npyFortran.FindSubmatch(header), npyShape.FindSubmatch(header)
	if descr == nil || fortran == nil || shape == nil {
		return l, 0, fmt.Errorf("expected descr, fortran_order and shape in the .npy header, but found %s", cell.Quote(header))
	}
	l = Layout{Type: Coded(string(descr[1])), Fortran: string(fortran[1]) == "True"}
	for _, axis := range digits.FindAllString(string(shape[1]), limit.Nesting+1) {
		n, err := strconv.Atoi(axis)
		if err != nil || len(l.Shape) == limit.Nesting {
			return l, 0, fmt.Errorf("the shape %s is beyond any file", cell.Quote(shape[1]))
		}
		l.Shape = append(l.Shape, n)
	}
	return l, offset, nil
}

func npyHeader(r io.Reader) (header []byte, end int64, err error) {
	start := make([]byte, 12)
	n, err := io.ReadFull(r, start[:10])
	if magic := start[:min(n, len(NPYMagic))]; !strings.HasPrefix(NPYMagic, string(magic)) {
		return nil, 0, fmt.Errorf("expected a .npy file, which begins %q, but found %s; if these are bare values, give --dims", NPYMagic, cell.Quote(magic))
	}
	switch version := start[6]; {
	case err != nil, version == 1:
	case version == 2 || version == 3: // the length has four bytes
		_, err = io.ReadFull(r, start[10:])
		n += 2
	default:
		err = fmt.Errorf("expected .npy version 1, 2 or 3, but found %d", version)
	}
	if err != nil {
		return nil, 0, err
	}
	length := little.Uint32(start[8:])
	if length > limit.NPYHeader {
		return nil, 0, fmt.Errorf("the .npy header has %d bytes, and the limit is %d", length, limit.NPYHeader)
	}
	header = make([]byte, length)
	_, err = io.ReadFull(r, header)
	return header, int64(n + len(header)), err
}

// Coded returns the type that one of NumPy's codes, such as "<f4", stands for.
func Coded(descr string) Type {
	code := strings.TrimLeft(descr, "<>|=")
	if code == "" {
		return Type{Name: "a structured record"}
	}
	size, _ := strconv.Atoi(code[1:])
	if code[0] == 'O' {
		return Type{Name: "object"}
	}
	t := Named(map[byte]string{'f': "float", 'i': "int", 'u': "uint"}[code[0]] + strconv.Itoa(8*size))
	switch {
	case size < 1 || size > limit.Word:
		t.Size = 0
	case code == "b1":
		t = Named("bool")
	case code[0] == 'S':
		t = Type{Name: "bytes", Size: size}
	case code[0] == 'U':
		t = Type{Name: "str", Size: 4 * size}
	}
	if t.BigEndian = descr[0] == '>'; t.Size == 0 {
		return Type{Name: cell.Quote(descr)}
	}
	return t
}

// IsVector reports whether a shape has at most one axis that is longer than 1.
func IsVector[T int | float64](shape []T) bool {
	long := 0
	for _, n := range shape {
		if n != 1 {
			long++
		}
	}
	return long <= 1
}
