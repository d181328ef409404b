package vecfile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	arrays "github.com/apache/arrow-go/v18/arrow/array"
)

type arrowTable struct {
	read func() (arrow.RecordBatch, error)
	// paths leads to each column, through the structs that hold it.
	paths [][]int
	batch arrow.RecordBatch
	// row counts within the batch, and at within the file.
	row, at int
}

func (t *arrowTable) next() (err error) {
	t.row, t.at = t.row+1, t.at+1
	for t.batch == nil || int64(t.row) >= t.batch.NumRows() {
		// Only a bare io.EOF is the end: one that is wrapped came from inside a message.
		if t.batch, err = t.read(); errors.Is(err, io.EOF) && errors.Unwrap(err) == nil {
			return io.EOF
		} else if err != nil {
			return fmt.Errorf("%s: the Arrow data is truncated or damaged: %s", t.where(), err.Error())
		}
		t.row = 0
	}
	return nil
}

func (t *arrowTable) where() string { return fmt.Sprintf("row %d", t.at) }

// cell returns the array that holds a column's value, and where. The array is nil for a null.
func (t *arrowTable) cell(column int) (arrow.Array, int) {
	path := t.paths[column]
	a := t.batch.Column(path[0])
	for _, i := range path[1:] {
		if a.IsNull(t.row) {
			return nil, 0
		}
		a = a.(*arrays.Struct).Field(i)
	}
	return arrowElement(a, t.row)
}

// arrowElement looks through extension types and dictionaries.
func arrowElement(a arrow.Array, i int) (arrow.Array, int) {
	if a.IsNull(i) {
		return nil, 0
	}
	switch a := a.(type) {
	case arrays.ExtensionArray:
		return arrowElement(a.Storage(), i)
	case *arrays.Dictionary:
		return arrowElement(a.Dictionary(), a.GetValueIndex(i))
	}
	return a, i
}

func (t *arrowTable) list(column int, dst []float64) ([]float64, error) {
	a, i := t.cell(column)
	lists, ok := a.(arrays.ListLike)
	if !ok {
		return cellList(dst, t.text(column))
	}
	from, to := lists.ValueOffsets(i)
	if to-from > maxDims {
		return nil, checkDims(int(to-from), false)
	}
	values := lists.ListValues()
	for j := from; j < to; j++ {
		v, _ := arrowNumber(arrowElement(values, int(j)))
		dst = append(dst, v)
	}
	return dst, nil
}

func (t *arrowTable) number(column int) (v float64, present bool, err error) {
	a, i := t.cell(column)
	if v, present = arrowNumber(a, i); !present && a != nil {
		err = errNotNumbers
	}
	return v, present, err
}

// arrowNumber returns NaN and false for a null, or for what is not a number.
func arrowNumber(a arrow.Array, i int) (float64, bool) {
	switch a := a.(type) {
	case *arrays.Float32:
		return float64(a.Value(i)), true
	case *arrays.Float64:
		return a.Value(i), true
	case *arrays.Float16:
		return half(a.Value(i).Uint16()), true // the library's own conversion gets subnormals wrong
	case *arrays.Int8:
		return float64(a.Value(i)), true
	case *arrays.Int16:
		return float64(a.Value(i)), true
	case *arrays.Int32:
		return float64(a.Value(i)), true
	case *arrays.Int64:
		return float64(a.Value(i)), true
	case *arrays.Uint8:
		return float64(a.Value(i)), true
	case *arrays.Uint16:
		return float64(a.Value(i)), true
	case *arrays.Uint32:
		return float64(a.Value(i)), true
	case *arrays.Uint64:
		return float64(a.Value(i)), true
	}
	return math.NaN(), false
}

func (t *arrowTable) text(column int) string {
	a, i := t.cell(column)
	if a == nil {
		return ""
	}
	return strings.Clone(a.ValueStr(i)) // a copy, or it would keep its whole batch in memory
}
