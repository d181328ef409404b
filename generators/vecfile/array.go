package vecfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// An array is a block of elements of one type: a .npy file, a member of a .npz, or a tensor.
type array struct {
	name    string
	dtype   dtype
	shape   []int
	fortran bool
	// open returns the elements, from the first. It is an [io.ReaderAt] if it can be.
	open func() (io.Reader, error)
}

func (a *array) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s (%s %s)", a.name, a.shapeText(), a.dtype.name))
}

func (a *array) shapeText() string {
	if len(a.shape) == 0 {
		return "scalar"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(a.shape), "[]"), " ", " × ")
}

// bytes returns the size of the elements, or MaxInt64 if that overflows.
func (a *array) bytes() int64 {
	if slices.Contains(a.shape, 0) {
		return 0
	}
	size := int64(a.dtype.size)
	for _, n := range a.shape {
		if size > math.MaxInt64/int64(n) {
			return math.MaxInt64
		}
		size *= int64(n)
	}
	return size
}

// fits refuses an array whose header promises other than the bytes that there are.
func (a *array) fits(available int64) error {
	switch size := a.bytes(); {
	case a.dtype.size == 0:
	case size > available:
		return fmt.Errorf("truncated: the header promises %s values of %s, but only %d bytes follow", a.shapeText(), a.dtype.name, available)
	case size < available:
		return a.surplus()
	}
	return nil
}

func (a *array) surplus() error {
	return fmt.Errorf("more data follows the %s values that the header promises; if several arrays were saved to one file, save each to its own", a.shapeText())
}

// matrix returns the array's size as a matrix, ignoring spare axes of length 1.
func (a *array) matrix() (n, p int, ok bool) {
	shape := slices.Clone(a.shape)
	for len(shape) > 2 && slices.Contains(shape, 1) {
		at := slices.Index(shape, 1)
		shape = slices.Delete(shape, at, at+1)
	}
	if len(shape) != 2 || !a.dtype.isNumber() {
		return 0, 0, false
	}
	return shape[0], shape[1], true
}

// unreadable says why the elements cannot be read, if they cannot.
func (a *array) unreadable() error {
	switch {
	case a.dtype.name == "object":
		return errors.New("the array holds Python objects, as a pickle, which is never loaded because it can run code; save vectors again " +
			`with numpy.stack(vectors).astype("float32"), and labels or words with numpy.array(labels, dtype=str)`)
	case a.dtype.size == 0:
		return fmt.Errorf("expected integers or floats, but the type is %s; %s", a.dtype.name, resave)
	}
	return nil
}

// readVectors hands each row to s, with its label and word if there are such.
func (a *array) readVectors(s *scan, classes, texts []string) error {
	n, p, ok := a.matrix()
	switch {
	case a.unreadable() != nil:
		return a.unreadable()
	case a.dtype.isText():
		return errors.New("expected numbers, but the array holds strings; if they are labels, give it to --labels")
	case !ok && len(a.shape) < 2:
		return fmt.Errorf("expected a matrix with a vector in each row, but the shape is (%s): a single vector, or a flattened array", a.shapeText())
	case !ok:
		return fmt.Errorf("expected a matrix with a vector in each row, but the shape is %s; pool over tokens, or reshape it, first", a.shapeText())
	}
	if err := checkDims(p, false); err != nil {
		return err
	}
	data, err := a.open()
	if err != nil {
		return err
	}
	if a.fortran && n > 1 && p > 1 {
		if data, err = a.transposed(s.in, data, n, p); err != nil {
			return err
		}
	}
	if s.source.DType = a.dtype.name; a.dtype.name == "float128" {
		s.warn("float128 differs between machines, and was read as x86's long double")
	}
	data = bufio.NewReaderSize(data, int(min(a.bytes(), headSize)))
	raw := make([]byte, p*a.dtype.size)
	var r record
	r.Values = make([]float64, p)
	for i := range n {
		if _, err := io.ReadFull(data, raw); err != nil {
			return cutShort(err, "the header promises %d rows, but the data ends in row %d", n, i)
		}
		a.dtype.decode(r.Values, raw)
		if err := s.putWith(&r, classes, texts); err != nil {
			return err
		}
	}
	return a.atEnd(data)
}

// putWith puts the next row of an array, whose labels and words are in others.
func (s *scan) putWith(r *record, classes, texts []string) error {
	if classes != nil {
		r.label = classes[s.rows]
	}
	if texts != nil {
		r.text = texts[s.rows]
	}
	row := s.rows
	if err := s.put(r); err != nil {
		return fmt.Errorf("row %d: %w", row, err)
	}
	return nil
}

// atEnd reads past the last element, which is when a checksum is compared.
func (a *array) atEnd(data io.Reader) error {
	if _, err := io.ReadFull(data, make([]byte, 1)); err == nil {
		return a.surplus()
	} else if !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// cutShort explains an early end of file. Any other error stands.
func cutShort(err error, format string, args ...any) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("truncated: "+format, args...)
	}
	return err
}

// each calls do with each element of an array that has one axis, or one that is longer than 1.
func (a *array) each(do func(element []byte) error) error {
	if err := a.unreadable(); err != nil {
		return err
	}
	data, err := a.open()
	if err != nil {
		return err
	}
	data = bufio.NewReader(data)
	element, n := make([]byte, a.dtype.size), a.bytes()/int64(a.dtype.size)
	for i := range n {
		if _, err := io.ReadFull(data, element); err != nil {
			return cutShort(err, "the header promises %d values, but %d follow", n, i)
		}
		if err := do(element); err != nil {
			return err
		}
	}
	return a.atEnd(data)
}

// isList reports whether the array has at most one axis that is longer than 1.
func (a *array) isList() bool {
	return len(slices.DeleteFunc(slices.Clone(a.shape), func(n int) bool { return n == 1 })) <= 1
}

// texts returns the elements as labels or words.
func (a *array) texts() ([]string, error) {
	if !a.isList() {
		return nil, fmt.Errorf("expected one label a row, but the shape is %s; if they are one-hot, save labels.argmax(axis=1)", a.shapeText())
	}
	values := []string{}
	err := a.each(func(element []byte) error {
		values = append(values, a.dtype.text(element))
		return nil
	})
	return values, err
}

// readLabels hands each element to s as a label.
func (a *array) readLabels(s *scan) error {
	values, err := a.texts()
	for i := 0; err == nil && i < len(values); i++ {
		err = s.put(&record{label: values[i]})
	}
	return err
}
