package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/limit"
)

// denseEnough is the greatest width at which vectors of indices and values are made
// dense. Spark mixes sparse and dense rows in one column, so the width must decide.
const denseEnough = 4096

// indexed reads a vector that has its size, indices and values in three columns. A dense one has only values.
func (r *reader) indexed() (err error) {
	size := float64(r.Dims)
	if r.plan.size >= 0 {
		size = r.table.Cell(r.plan.size).Float()
	}
	var errIndices error
	r.other, errIndices = r.list(r.other[:0], r.plan.indices)
	if r.values, err = r.list(r.values[:0], r.plan.List); err != nil || errIndices != nil {
		return cmp.Or(err, errIndices)
	}
	if math.IsNaN(size) && len(r.other) == 0 {
		if size = float64(len(r.values)); size <= denseEnough {
			r.row.Values = r.values
			return nil
		}
		for j := range r.values {
			r.other = append(r.other, float64(j))
		}
	}
	if !cell.IsWhole(r.other...) || !cell.IsWhole(size) {
		return errors.New("expected whole numbers as the size and the indices of a sparse vector")
	}
	r.index = r.index[:0]
	for _, j := range r.other {
		r.index = append(r.index, int(j))
	}
	if err := r.sparse(int(size), r.index, r.values); err != nil || size > denseEnough {
		return err
	}
	r.values = append(r.values[:0], make([]float64, int(size))...)
	for k, j := range r.row.Index {
		r.values[j] = r.row.Values[k]
	}
	r.row.Values, r.row.Index, r.row.Dims = r.values, nil, 0
	return nil
}

type entry struct {
	column int
	value  float64
}

// entries is the scratch of a sparse row.
type entries struct {
	all    []entry
	index  []int
	values []float64
}

// sparse sorts a row's entries, adds up those of one column and leaves out zeros, so that equal rows look equal.
func (r *reader) sparse(dims int, index []int, values []float64) error {
	if err := limit.Width(dims, limit.SparseDims); err != nil {
		return err
	}
	if len(index) != len(values) {
		return fmt.Errorf("the sparse vector has %d indices for %d values", len(index), len(values))
	}
	e := &r.entries
	e.all, e.index, e.values = e.all[:0], e.index[:0], e.values[:0]
	for k, j := range index {
		if j < 0 || j >= dims {
			return fmt.Errorf("an entry lies outside the %d dimensions", dims)
		}
		e.all = append(e.all, entry{j, values[k]})
	}
	slices.SortStableFunc(e.all, func(a, b entry) int { return cmp.Compare(a.column, b.column) })
	sum := 0.0
	for k, this := range e.all {
		if sum += this.value; k+1 < len(e.all) && e.all[k+1].column == this.column {
			continue
		}
		if sum != 0 {
			e.index, e.values = append(e.index, this.column), append(e.values, sum)
		}
		sum = 0
	}
	r.row.Values, r.row.Index, r.row.Dims = e.values, e.index, dims
	return nil
}
