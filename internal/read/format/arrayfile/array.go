// Package arrayfile reads the formats that hold blocks of numbers: npy, npz,
// safetensors, fvecs and its kin, and bare binary.
package arrayfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// An Array is a block of elements of one type: a .npy file, a member of a .npz, or a tensor.
type Array struct {
	Name string
	dtype.Layout
	// Key marks the rows' own names, as [table.Field.Key] does.
	Key bool
	// Dimension marks a column of numbers that may be one of the dimensions.
	Dimension bool
	// Opaque, if set, is the reason that it cannot be read, and Rival says that the vectors may be in it all the same.
	Opaque error
	Rival  bool
	// Open returns the elements, from the first, and nothing after them.
	Open func() (io.Reader, error)
	// Rows, if set, gives the rows in place of Open, as for a sparse matrix or a list of strings.
	Rows func() (Cursor, error)
}

// A Cursor sets a cell to each row of an array in turn.
type Cursor func(*table.Cell) error

func (a *Array) shapeText() string {
	if len(a.Shape) == 0 {
		return "scalar"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(a.Shape), "[]"), " ", " × ")
}

// count returns the number of elements, or one beyond any file if that overflows.
func (a *Array) count() int64 {
	const vast = math.MaxInt64 >> 20
	if slices.Contains(a.Shape, 0) {
		return 0
	}
	count := int64(1)
	for _, n := range a.Shape {
		if count > vast/int64(n) {
			return vast
		}
		count *= int64(n)
	}
	return count
}

// Fits refuses an array whose header promises other than the bytes that there are.
func (a *Array) Fits(available int64) error {
	switch size := a.count() * int64(a.Type.Size); {
	case a.Type.Size == 0:
	case size > available:
		return fmt.Errorf("truncated: the header promises %s values of %s, but only %d bytes follow", a.shapeText(), a.Type.Name, available)
	case size < available:
		return a.surplus()
	}
	return nil
}

func (a *Array) surplus() error {
	return fmt.Errorf("more data follows the %s values that the header promises; if several arrays were saved to one file, save each to its own", a.shapeText())
}

// matrix returns the array's size as a matrix, ignoring spare axes of length 1.
func (a *Array) matrix() (n, p int, ok bool) {
	shape := slices.Clone(a.Shape)
	for len(shape) > 2 && slices.Contains(shape, 1) {
		at := slices.Index(shape, 1)
		shape = slices.Delete(shape, at, at+1)
	}
	if len(shape) != 2 || !a.Type.IsNumber() {
		return 0, 0, false
	}
	return shape[0], shape[1], true
}

// blocks returns a function that gives each of n blocks of the given number of
// elements. With the last it reads on to the end, which is when a checksum is compared.
func (a *Array) blocks(data io.Reader, n, elements int) func() ([]byte, error) {
	block, done := make([]byte, elements*a.Type.Size), 0
	data = bufio.NewReaderSize(data, min(n, stream.HeadSize/len(block))*len(block))
	return func() ([]byte, error) {
		if _, err := io.ReadFull(data, block); err != nil {
			return nil, stream.CutShort(err, "the header promises %d rows, but the data ends in row %d", n, done)
		}
		if done++; done < n {
			return block, nil
		}
		if _, err := io.ReadFull(data, make([]byte, 1)); err == nil {
			return nil, a.surplus()
		} else if !errors.Is(err, io.EOF) {
			return nil, err
		}
		return block, nil
	}
}

// elements returns a function that gives each element in turn.
func (a *Array) elements() (func() ([]byte, error), error) {
	data, err := a.Open()
	return a.blocks(data, int(a.count()), 1), err
}

// texts gives each element as a label, an id or a word.
func (a *Array) texts() (Cursor, error) {
	next, err := a.elements()
	return func(c *table.Cell) error {
		element, err := next()
		if err == nil {
			c.SetText(a.Type.Text(element))
		}
		return err
	}, err
}

// vectors gives each row of a matrix.
func (a *Array) vectors(f *stream.File) (Cursor, error) {
	n, p, _ := a.matrix()
	if err := limit.Width(p, limit.Dims); err != nil {
		return nil, err
	}
	data, err := a.Open()
	if err == nil && a.Fortran && n > 1 && p > 1 {
		data, err = a.transposed(f, data, n, p)
	}
	next, values := a.blocks(data, n, p), make([]float64, p)
	return func(c *table.Cell) error {
		block, err := next()
		if err == nil {
			a.Type.Decode(values, block)
			c.SetList(values)
		}
		return err
	}, err
}

func (a *Array) transposed(f *stream.File, data io.Reader, n, p int) (io.Reader, error) {
	columns, ok := data.(*io.SectionReader)
	if !ok {
		var err error
		if columns, err = f.Spool(func(w io.Writer) (int64, error) { return io.Copy(w, data) }); err != nil {
			return nil, err
		}
	}
	return stream.Transposed(columns, n, p, a.Type.Size), a.Fits(columns.Size())
}
