package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/limit"
)

// vector sets the row's values, of which a null has none.
func (r *reader) vector() (err error) {
	p := &r.plan
	if p.List < 0 {
		return r.wide()
	}
	if p.shape >= 0 {
		if r.other, err = r.list(r.other[:0], p.shape); err != nil || !dtype.IsVector(r.other) {
			return cmp.Or(err, ErrTensor)
		}
	}
	if p.indices >= 0 {
		return r.indexed()
	}
	switch c := r.table.Cell(p.List); c.form {
	case sparse:
		return r.sparse(c.dims, c.index, c.values)
	case dense:
		r.row.Values = c.values
	default:
		r.values, err = r.decode(r.values[:0], c)
		r.row.Values = r.values
	}
	return err
}

// ErrTensor is the error for a cell that is more than one vector.
var ErrTensor = errors.New("each row holds several vectors, or is not a flat list of numbers; pool over tokens, or reshape it, first")

// list appends the numbers in a cell that is not sparse.
func (r *reader) list(dst []float64, column int) ([]float64, error) {
	return r.decode(dst, r.table.Cell(column))
}

func (r *reader) decode(dst []float64, c *Cell) ([]float64, error) {
	switch c.form {
	case dense:
		return append(dst, c.values...), nil
	case raw:
		return r.bytes.cell(dst, c.bytes)
	case textual:
		return r.bytes.text(dst, c.text)
	case null:
		return dst, nil
	}
	return dst, fmt.Errorf("expected a vector, but found %s", cell.Quote(c.String()))
}

// wide gathers a value from each column. If they are all missing, the row is null.
func (r *reader) wide() error {
	values, found := r.values[:0], false
	for _, column := range r.plan.order {
		v, present, err := r.table.Cell(column).asNumber()
		if err != nil {
			return fmt.Errorf("column %s: %w", r.table.Fields[column].title(), err)
		}
		values, found = append(values, v), found || present
	}
	if r.values = values; found {
		r.row.Values = values
	}
	return nil
}

// asNumber gives NaN for a value that is not present.
func (c *Cell) asNumber() (v float64, present bool, err error) {
	if c.isNumber() {
		return c.number, true, nil
	}
	text := cell.Trim(c.String())
	if v, ok := cell.Number(text); ok {
		return v, true, nil
	}
	if c.form > textual || !cell.IsMissing(text) {
		err = fmt.Errorf("expected a number such as 0.5, but found %s", cell.Quote(text))
	}
	return math.NaN(), false, err
}

// settleBits sees from the first vector whether packed bits are signed bytes.
func (r *reader) settleBits() error {
	if r.row.Dims > 0 {
		return errors.New("--unpack-bits is for dense bytes, but this matrix is sparse")
	}
	r.signed = r.Origin.DType == "int8" || slices.Min(r.row.Values) < 0
	return limit.Width(8*r.dims, limit.Dims)
}

// unpack spreads bytes into signs. Signed bytes are taken to be offset by 128,
// as sentence-transformers saves them. Two's complement differs from that only
// in the sign of every eighth dimension, which changes no distance.
func (r *reader) unpack() error {
	r.unpacked = r.unpacked[:0]
	for _, v := range r.row.Values {
		if v != math.Trunc(v) || v < -128 || v > 255 {
			return fmt.Errorf("--unpack-bits expects bytes, signed or unsigned, but found %g", v)
		}
		packed := int(v)
		if r.signed {
			packed += 128
		}
		for bit := 7; bit >= 0; bit-- {
			r.unpacked = append(r.unpacked, float64(2*(packed>>bit&1)-1))
		}
	}
	r.row.Values = r.unpacked
	return nil
}
