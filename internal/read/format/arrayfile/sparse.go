package arrayfile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/table"
)

func (m members) areSparse() bool {
	format := m.named("format")
	return format != nil && format.Type.IsText() && m.named("shape") != nil && m.named("data") != nil
}

// A sparseMatrix is n × p, with count entries.
type sparseMatrix struct {
	members
	n, p, count int
}

// sparse joins the members of a SciPy matrix into one array, and returns it with
// any others. CSR is streamed; CSC and COO are not stored by rows, and are held in memory.
func (m members) sparse() (members, error) {
	var layout table.Cell
	next, err := m.named("format").texts()
	if err == nil {
		err = next(&layout)
	}
	shape, errShape := m.integers("shape")
	if err != nil || errShape != nil || len(shape) != 2 {
		return nil, cmp.Or(err, errShape, errors.New("expected a SciPy sparse matrix with two axes"))
	}
	data := m.named("data")
	x := sparseMatrix{m, shape[0], shape[1], int(data.count())}
	if x.n/1000 > x.count+10 {
		return nil, fmt.Errorf("the sparse matrix promises %d rows, but has only %d entries", x.n, x.count)
	}
	rows := map[string]func() (Cursor, error){"csr": x.csr, "csc": x.csc, "coo": x.coo}[layout.String()]
	if rows == nil {
		return nil, fmt.Errorf("the sparse layout %s is not read; save matrix.tocsr()", cell.Quote(layout.String()))
	}
	parts := []string{"format", "shape", "data", "indices", "indptr", "row", "col", "_is_array"}
	others := slices.DeleteFunc(slices.Clone(m), func(a *Array) bool { return slices.Contains(parts, a.Name) })
	return append(others, &Array{Layout: dtype.Layout{Type: data.Type, Shape: shape}, Rows: rows}), limit.Width(x.p, limit.SparseDims)
}

// numbers returns a function that gives the count numbers of a member, one a call.
func (m members) numbers(name string, count int) (func() (float64, error), error) {
	a := m.named(name)
	if a == nil || !a.Type.IsNumber() || a.count() != int64(count) {
		return nil, fmt.Errorf("expected a member %q of %d numbers in the sparse matrix", name, count)
	}
	next, err := a.elements()
	v := make([]float64, 1)
	return func() (float64, error) {
		element, err := next()
		if err != nil {
			return 0, a.named(err)
		}
		a.Type.Decode(v, element)
		return v[0], nil
	}, err
}

// integers returns a member that holds sizes or positions.
func (m members) integers(name string) (values []int, err error) {
	a := m.named(name)
	if a == nil || a.Type.IsFloat() {
		return nil, fmt.Errorf("expected a member %q of integers in the sparse matrix", name)
	}
	next, err := m.numbers(name, int(a.count()))
	for err == nil && len(values) < int(a.count()) {
		var v float64
		if v, err = next(); v < 0 || v > math.MaxInt/2 {
			err = fmt.Errorf("the member %q holds %.0f, which is no size or position", name, v)
		}
		values = append(values, int(v))
	}
	return values, err
}

// pointers returns where each of n rows or columns begins among the entries.
func (x sparseMatrix) pointers(n int) ([]int, error) {
	starts, err := x.integers("indptr")
	if err != nil {
		return nil, err
	}
	if spans := len(starts) == n+1 && starts[0] == 0 && starts[n] == x.count; !spans || !slices.IsSorted(starts) {
		return nil, fmt.Errorf("expected indptr to rise from 0 to %d in %d steps", x.count, n)
	}
	return starts, nil
}

// A sparseRow is the entries of one row.
type sparseRow struct {
	index  []int
	values []float64
}

func (r sparseRow) with(column int, v float64) sparseRow {
	return sparseRow{append(r.index, column), append(r.values, v)}
}

func (x sparseMatrix) csr() (Cursor, error) {
	starts, errStarts := x.pointers(x.n)
	column, errColumns := x.numbers("indices", x.count)
	value, errValues := x.numbers("data", x.count)
	var row sparseRow
	return func(c *table.Cell) error {
		row = sparseRow{row.index[:0], row.values[:0]}
		for range starts[1] - starts[0] {
			j, errColumn := column()
			v, errValue := value()
			if err := cmp.Or(errColumn, errValue); err != nil {
				return err
			}
			row = row.with(int(j), v)
		}
		starts = starts[1:]
		c.SetSparse(x.p, row.index, row.values)
		return nil
	}, cmp.Or(errStarts, errColumns, errValues)
}

func (x sparseMatrix) csc() (Cursor, error) {
	rows, errRows := x.integers("indices")
	starts, errStarts := x.pointers(x.p)
	if err := cmp.Or(errRows, errStarts); err != nil {
		return nil, err
	}
	var columns []int
	for j := 0; j < x.p && len(rows) == x.count; j++ {
		columns = append(columns, slices.Repeat([]int{j}, starts[j+1]-starts[j])...)
	}
	return x.placed(rows, columns)
}

func (x sparseMatrix) coo() (Cursor, error) {
	rows, errRows := x.integers("row")
	columns, errColumns := x.integers("col")
	if err := cmp.Or(errRows, errColumns); err != nil {
		return nil, err
	}
	return x.placed(rows, columns)
}

// placed gives the rows of a matrix whose entries lie at the given places.
func (x sparseMatrix) placed(rows, columns []int) (Cursor, error) {
	if len(rows) != x.count || len(columns) != x.count || slices.ContainsFunc(rows, func(i int) bool { return i >= x.n }) {
		return nil, fmt.Errorf("expected the sparse matrix to place %d entries within %d rows", x.count, x.n)
	}
	value, err := x.numbers("data", x.count)
	byRow, at := map[int]sparseRow{}, 0
	for k := 0; k < x.count && err == nil; k++ {
		var v float64
		v, err = value()
		byRow[rows[k]] = byRow[rows[k]].with(columns[k], v)
	}
	return func(c *table.Cell) error {
		c.SetSparse(x.p, byRow[at].index, byRow[at].values)
		at++
		return nil
	}, err
}
