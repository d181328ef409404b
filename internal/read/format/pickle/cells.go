package pickle

import (
	"fmt"
	"io"
	"math"

	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
	"example.com/embedverify/internal/read/unpickle"
)

// length returns that of a list or a tuple, and otherwise −1.
func length(v unpickle.Value) int {
	switch v := v.(type) {
	case unpickle.Tuple:
		return len(v)
	case *unpickle.List:
		return v.Len()
	}
	return -1
}

// head returns at most n items of a list or a tuple.
func head(v unpickle.Value, n int) ([]unpickle.Value, error) {
	if list, ok := v.(*unpickle.List); ok {
		return list.Head(n)
	}
	items, _ := v.(unpickle.Tuple)
	return items[:min(len(items), max(0, n))], nil
}

// item returns one of a list or a tuple, or None if there is no such.
func item(v unpickle.Value, i int) (unpickle.Value, error) {
	if list, ok := v.(*unpickle.List); ok {
		return list.At(i)
	}
	items, _ := v.(unpickle.Tuple)
	return at(items, i), nil
}

func describe(v unpickle.Value) string {
	if v == nil {
		return "None"
	}
	return "a " + v.Type()
}

// A filler turns the items of one column into cells.
type filler struct {
	*document
	// vectors says whether the column is one of vectors, in which a NaN stands for None.
	vectors bool
	values  []float64
	stored  []byte
}

func (f *filler) fill(c *table.Cell, v unpickle.Value) error {
	v, err := f.resolve(v)
	if err != nil {
		return err
	}
	if f.vectors && !isMissing(v) {
		err = f.vector(v)
		c.SetList(f.values)
		return err
	}
	return f.scalar(c, v)
}

func isMissing(v unpickle.Value) bool {
	x, ok := v.(unpickle.Float)
	return v == nil || isNA(v) || ok && math.IsNaN(float64(x))
}

func (f *filler) scalar(c *table.Cell, v unpickle.Value) (err error) {
	switch v := v.(type) {
	case unpickle.Int:
		c.SetInt(int64(v))
	case unpickle.Float:
		if c.SetFloat(float64(v)); isMissing(v) {
			c.SetNull()
		}
	case unpickle.String, unpickle.BigInt, unpickle.Bool:
		c.SetText(fmt.Sprint(v))
	case unpickle.Bytes:
		f.stored, err = v.Load()
		c.SetBytes(f.stored)
	case nil:
		c.SetNull()
	case *tensor:
		if len(v.squeezed().shape) > 0 {
			return fmt.Errorf("expected a string or a number, but found %s", describe(v))
		}
		if err = f.load(v, 1); err == nil {
			setElement(c, v.element, f.stored)
		}
	default:
		return fmt.Errorf("expected a string or a number, but found %s", describe(v))
	}
	return err
}

// setElement makes a cell of an element, which it may change.
func setElement(c *table.Cell, t dtype.Type, element []byte) {
	if !t.IsFloat() {
		c.SetText(t.Text(element))
		return
	}
	var v [1]float64
	if t.Decode(v[:], element); t.Size <= 4 {
		c.SetFloat32(float32(v[0]))
	} else {
		c.SetFloat(v[0])
	}
}

// load reads the n elements of a tensor.
func (f *filler) load(t *tensor, n int) error {
	if t.element.Size == 0 {
		return fmt.Errorf("expected integers or floats, but an array's type is %s; %s", t.element.Name, dtype.Resave)
	}
	f.stored = resized(f.stored, n*t.element.Size)
	_, err := io.ReadFull(t.open(), f.stored)
	return stream.CutShort(err, "the file ends inside an array")
}
