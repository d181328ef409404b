package vecfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"example.com/embedverify/internal/census"
)

// readSparse reads what scipy.sparse.save_npz writes. CSR is streamed; CSC and
// COO are not stored by rows, so their entries are held in memory.
func (m archive) readSparse(s *scan) error {
	if s.Column != "" {
		return noSuchColumn("--column", s.Column, []string{"one sparse matrix"})
	}
	layout, err := m.named("format").texts()
	if err != nil {
		return err
	}
	shape, err := m.integers("shape")
	if err != nil {
		return err
	}
	if len(layout) != 1 || len(shape) != 2 {
		return errors.New("expected a SciPy sparse matrix with two axes")
	}
	n, p, data := shape[0], shape[1], m.named("data")
	if !data.dtype.isNumber() {
		return fmt.Errorf("expected numbers in the sparse matrix, but found %s", data.dtype.name)
	}
	if err := checkDims(p, true); err != nil {
		return err
	}
	count := int(data.bytes() / int64(data.dtype.size))
	if n/1000 > count+10 {
		return fmt.Errorf("the sparse matrix promises %d rows, but has only %d entries", n, count)
	}
	classes, err := m.ownLabels(s, n)
	if err != nil {
		return err
	}
	var next func(row int, dst []census.Entry) ([]census.Entry, error)
	switch layout[0] {
	case "csr":
		next, err = m.byRows(n, count)
	case "csc", "coo":
		next, err = m.byEntries(layout[0], n, p, count)
	default:
		err = fmt.Errorf("the sparse layout %s is not read; save matrix.tocsr()", quoted(layout[0]))
	}
	if err != nil {
		return err
	}
	s.source.DType, s.source.Format = data.dtype.name, "npz (sparse)"
	var r record
	var entries []census.Entry
	for i := range n {
		if entries, err = next(i, entries[:0]); err != nil {
			return fmt.Errorf("row %d: %w", i, err)
		}
		if slices.ContainsFunc(entries, func(e census.Entry) bool { return e.Column < 0 || e.Column >= p }) {
			return fmt.Errorf("row %d: an entry lies outside the matrix's %d columns", i, p)
		}
		r.SetSparse(p, entries)
		if err := s.putWith(&r, classes, nil); err != nil {
			return err
		}
	}
	return nil
}

// stream returns a function that gives the count numbers of a member, one a call.
func (m archive) stream(name string, count int) (func() (float64, error), error) {
	a := m.named(name)
	if a == nil || !a.dtype.isNumber() || a.bytes() != int64(count)*int64(a.dtype.size) {
		return nil, fmt.Errorf("expected a member %q of %d numbers in the sparse matrix", name, count)
	}
	r, err := a.open()
	if err != nil {
		return nil, err
	}
	r = bufio.NewReader(r)
	raw, v := make([]byte, a.dtype.size), make([]float64, 1)
	return func() (float64, error) {
		if _, err := io.ReadFull(r, raw); err != nil {
			return 0, cutShort(err, "the member %q ends early", name)
		}
		a.dtype.decode(v, raw)
		if count--; count == 0 {
			return v[0], a.atEnd(r)
		}
		return v[0], nil
	}, nil
}

// integers returns a member that holds sizes or positions.
func (m archive) integers(name string) ([]int, error) {
	a := m.named(name)
	if a == nil || !a.dtype.isNumber() || a.dtype.isFloat() {
		return nil, fmt.Errorf("expected a member %q of integers in the sparse matrix", name)
	}
	var values []int
	v := make([]float64, 1)
	err := a.each(func(element []byte) error {
		if a.dtype.decode(v, element); v[0] < 0 || v[0] > math.MaxInt/2 {
			return fmt.Errorf("the member %q holds %.0f, which is no size or position", name, v[0])
		}
		values = append(values, int(v[0]))
		return nil
	})
	return values, err
}

// pointers returns where each of n rows or columns begins among count entries.
func (m archive) pointers(n, count int) ([]int, error) {
	starts, err := m.integers("indptr")
	if err == nil && (len(starts) != n+1 || starts[0] != 0 || starts[n] != count || !slices.IsSorted(starts)) {
		err = fmt.Errorf("expected indptr to rise from 0 to %d in %d steps", count, n)
	}
	return starts, err
}

func (m archive) byRows(n, count int) (func(int, []census.Entry) ([]census.Entry, error), error) {
	starts, errStarts := m.pointers(n, count)
	column, errColumns := m.stream("indices", count)
	value, errValues := m.stream("data", count)
	return func(row int, dst []census.Entry) ([]census.Entry, error) {
		for range starts[row+1] - starts[row] {
			j, errColumn := column()
			v, errValue := value()
			if err := cmp.Or(errColumn, errValue); err != nil {
				return nil, err
			}
			dst = append(dst, census.Entry{Column: int(j), Value: v})
		}
		return dst, nil
	}, cmp.Or(errStarts, errColumns, errValues)
}

func (m archive) byEntries(layout string, n, p, count int) (func(int, []census.Entry) ([]census.Entry, error), error) {
	rows, columns, err := m.coordinates(layout, p, count)
	if err != nil {
		return nil, err
	}
	if len(rows) != count || len(columns) != count || slices.ContainsFunc(rows, func(i int) bool { return i >= n }) {
		return nil, fmt.Errorf("expected the sparse matrix to place %d entries within %d rows", count, n)
	}
	value, err := m.stream("data", count)
	if err != nil {
		return nil, err
	}
	entries := map[int][]census.Entry{}
	for k, i := range rows {
		v, err := value()
		if err != nil {
			return nil, err
		}
		entries[i] = append(entries[i], census.Entry{Column: columns[k], Value: v})
	}
	return func(row int, _ []census.Entry) ([]census.Entry, error) { return entries[row], nil }, nil
}

// coordinates returns the row and the column of each entry.
func (m archive) coordinates(layout string, p, count int) (rows, columns []int, err error) {
	if layout == "coo" {
		rows, errRows := m.integers("row")
		columns, errColumns := m.integers("col")
		return rows, columns, cmp.Or(errRows, errColumns)
	}
	rows, errRows := m.integers("indices")
	starts, errStarts := m.pointers(p, len(rows))
	if err := cmp.Or(errRows, errStarts); err != nil {
		return nil, nil, err
	}
	columns = make([]int, 0, min(count, len(rows)))
	for j := range p {
		for range starts[j+1] - starts[j] {
			columns = append(columns, j)
		}
	}
	return rows, columns, nil
}
