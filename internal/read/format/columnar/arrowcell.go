package columnar

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/table"
)

func (t *arrowTable) cell(column int) *table.Cell {
	path := t.paths[column]
	a := t.batch.Column(path[0])
	for _, i := range path[1:] {
		if a.IsNull(t.row) {
			return t.last.SetNull()
		}
		a = storage(a).(*array.Struct).Field(i)
	}
	return t.element(a, t.row)
}

func storage(a arrow.Array) arrow.Array {
	if extension, ok := a.(array.ExtensionArray); ok {
		return extension.Storage()
	}
	return a
}

// element returns item i of an array.
func (t *arrowTable) element(a arrow.Array, i int) *table.Cell {
	c := &t.last
	if a.IsNull(i) || a.DataType().ID() == arrow.NULL {
		return c.SetNull()
	}
	switch a := a.(type) {
	case *array.Float32:
		return c.SetFloat32(a.Value(i))
	case *array.Float64:
		return c.SetFloat(a.Value(i))
	case *array.Float16:
		return c.SetFloat32(float32(dtype.Half(a.Value(i).Uint16()))) // the library's own conversion gets subnormals wrong
	case *array.Int8:
		return c.SetInt(int64(a.Value(i)))
	case *array.Int16:
		return c.SetInt(int64(a.Value(i)))
	case *array.Int32:
		return c.SetInt(int64(a.Value(i)))
	case *array.Int64:
		return c.SetInt(a.Value(i))
	case *array.Uint8:
		return c.SetUint(uint64(a.Value(i)))
	case *array.Uint16:
		return c.SetUint(uint64(a.Value(i)))
	case *array.Uint32:
		return c.SetUint(uint64(a.Value(i)))
	case *array.Uint64:
		return c.SetUint(a.Value(i))
	case *array.Decimal128:
		return c.SetText(scaled(a.Value(i).BigInt(), int(a.DataType().(arrow.DecimalType).GetScale())))
	case array.ExtensionArray:
		return t.element(a.Storage(), i)
	case *array.Dictionary:
		return t.element(a.Dictionary(), a.GetValueIndex(i))
	case array.ListLike:
		return c.SetList(t.list(a, i))
	case interface{ Value(int) []byte }:
		t.bytes = append(t.bytes[:0], a.Value(i)...)
		return c.SetBytes(t.bytes)
	}
	return c.SetText(a.ValueStr(i))
}

// list returns the numbers in list i, with NaN for a null. One past the limit is cut there, and then refused.
func (t *arrowTable) list(lists array.ListLike, i int) []float64 {
	from, to := lists.ValueOffsets(i)
	items, values := lists.ListValues(), t.values[:0]
	to = min(to, from+limit.Dims+1)
	if floats, ok := items.(*array.Float32); ok && items.NullN() == 0 { // the usual case, without a call for each
		for _, v := range floats.Float32Values()[from:to] {
			values = append(values, float64(v))
		}
		from = to
	}
	for j := from; j < to; j++ {
		values = append(values, t.element(items, int(j)).Float())
	}
	t.values = values
	return values
}
