package vecfile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const npyMagic = "\x93NUMPY"

func readNPY(s *scan) error {
	if err := s.noColumns(); err != nil {
		return err
	}
	a, offset, err := npyHeader(s.in)
	if err != nil {
		return err
	}
	a.open = func() (io.Reader, error) { return s.in.Reader, nil }
	if whole := s.in.whole; whole != nil {
		if err := a.fits(whole.Size() - offset); err != nil {
			return err
		}
		a.open = func() (io.Reader, error) { return io.NewSectionReader(whole, offset, whole.Size()-offset), nil }
	}
	switch s.goal {
	case labels:
		return a.readLabels(s)
	case words:
		return errNoWords
	}
	return a.readVectors(s, nil, nil)
}

var errNoWords = errors.New("expected a word beside each vector, but the file has no words; use a word2vec or GloVe file, or a table with a column of words")

var (
	npyDescr   = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([^'"]*)['"]|\[)`)
	npyFortran = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	npyShape   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\s,L]*)\)`)
)

// npyHeader reads up to the first element, and returns how far that is.
func npyHeader(r io.Reader) (a *array, offset int64, err error) {
	const cut = "the file ends inside its .npy header"
	start := make([]byte, 12)
	n, err := io.ReadFull(r, start[:10])
	if magic := start[:min(n, len(npyMagic))]; !strings.HasPrefix(npyMagic, string(magic)) {
		return nil, 0, fmt.Errorf("expected a .npy file, which begins %q, but found %s; if these are raw values, %s", npyMagic, quoted(magic), resave)
	}
	if err != nil {
		return nil, 0, cutShort(err, cut)
	}
	switch offset = 10; start[6] {
	case 1:
	case 2, 3:
		offset = 12
		if _, err := io.ReadFull(r, start[10:]); err != nil {
			return nil, 0, cutShort(err, cut)
		}
	default:
		return nil, 0, fmt.Errorf("expected .npy version 1, 2 or 3, but found %d", start[6])
	}
	length := little.Uint32(start[8:])
	if length > maxNPYHeader {
		return nil, 0, fmt.Errorf("the .npy header has %d bytes, and the limit is %d", length, maxNPYHeader)
	}
	header := make([]byte, length)
	if _, err := io.ReadFull(r, header); err != nil {
		return nil, 0, cutShort(err, cut)
	}
	descr, fortran, shape := npyDescr.FindSubmatch(header), npyFortran.FindSubmatch(header), npyShape.FindSubmatch(header)
	if descr == nil || fortran == nil || shape == nil {
		return nil, 0, fmt.Errorf("expected descr, fortran_order and shape in the .npy header, but found %s", quoted(header))
	}
	a = &array{dtype: npyType(string(descr[1])), fortran: string(fortran[1]) == "True"}
	for _, axis := range digits.FindAllString(string(shape[1]), maxNesting+1) {
		n, err := strconv.Atoi(axis)
		if err != nil || len(a.shape) == maxNesting {
			return nil, 0, fmt.Errorf("the shape %s is beyond any file", quoted(shape[1]))
		}
		a.shape = append(a.shape, n)
	}
	return a, offset + int64(length), nil
}

// npyType reads a type string such as "<f4".
func npyType(descr string) dtype {
	code := strings.TrimLeft(descr, "<>|=")
	if code == "" {
		return dtype{name: "a structured record"}
	}
	size, _ := strconv.Atoi(code[1:])
	t := dtype{size: size, bigEndian: descr[0] == '>'}
	bits := strconv.Itoa(8 * size)
	switch kind := code[0]; {
	case kind == 'O':
		return dtype{name: "object"}
	case kind == 'f' && slices.Contains([]int{2, 4, 8, 16}, size):
		t.name = "float" + bits
	case kind == 'i' && slices.Contains([]int{1, 2, 4, 8}, size):
		t.name = "int" + bits
	case kind == 'u' && slices.Contains([]int{1, 2, 4, 8}, size):
		t.name = "uint" + bits
	case kind == 'b' && size == 1:
		t.name = "bool"
	case kind == 'S' && size > 0 && size <= maxWord:
		t.name = "bytes"
	case kind == 'U' && size > 0 && size <= maxWord:
		t.name, t.size = "str", 4*size
	default:
		return dtype{name: quoted(descr)}
	}
	return t
}
