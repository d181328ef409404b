package summary

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// A Table is a matrix with what is known of its rows. Each list is nil, or has a string for each row.
type Table struct {
	X                          mat.Matrix
	Labels, IDs, Groups, Texts []string
}

// Check returns an error if a list is not as long as the matrix.
func (t Table) Check() error {
	n, _ := t.X.Dims()
	for k, list := range [][]string{t.Labels, t.IDs, t.Groups, t.Texts} {
		if list != nil && len(list) != n {
			return fmt.Errorf("%d rows, but %d %s", n, len(list), []string{"labels", "ids", "groups", "texts"}[k])
		}
	}
	return nil
}

// SurelyUsable reports whether a builder would keep a dense table as it is. It copies
// nothing, and says no if two rows merely look alike from the origin and from the first row.
func (t Table) SurelyUsable() bool {
	x, ok := t.X.(*mat.Dense)
	if !ok || t.Labels != nil && slices.Max(t.Labels) == "" {
		return false
	}
	seen := map[[2]float64]bool{}
	for i := range x.RawMatrix().Rows {
		row := Row{Values: x.RawRowView(i)}
		look := [2]float64{row.Norm(), linalg.Dot(row.Values, x.RawRowView(0))}
		if !(look[0] > 0) || math.IsNaN(look[1]) || seen[look] {
			return false
		}
		seen[look] = true
	}
	return true
}

// Rows yields each row with its number. Its memory is used again for the next.
func (t Table) Rows(yield func(int, Row) bool) {
	n, p := t.X.Dims()
	var row Row
	var entries []Entry
	for i := range n {
		if sparse, ok := t.X.(mat.RowNonZeroDoer); ok {
			entries = entries[:0]
			sparse.DoRowNonZero(i, func(_, j int, v float64) { entries = append(entries, Entry{j, v}) })
			row.SetSparse(p, entries)
		} else {
			row.Values = mat.Row(row.Values, i, t.X)
		}
		if row.ID, row.Group, row.Text = optional(t.IDs, i), optional(t.Groups, i), optional(t.Texts, i); !yield(i, row) {
			return
		}
	}
}

func (t Table) scan(_ context.Context, yield func(Row) error) error {
	for _, row := range t.Rows {
		if err := yield(row); err != nil {
			return err
		}
	}
	return nil
}

func optional(list []string, i int) string {
	if list == nil {
		return ""
	}
	return list[i]
}

// Of takes the summary of a table.
func Of(ctx context.Context, t Table, o Options) (Sample, error) {
	if err := t.Check(); err != nil {
		return Sample{}, err
	}
	c := New(o)
	for i, row := range t.Rows {
		if err := ctx.Err(); err != nil {
			return Sample{}, err
		}
		c.Add(row, optional(t.Labels, i))
	}
	twice, w := c.Settle(), c.Withdrawal()
	if err := Pick(ctx, t.scan, twice, w.Add); err != nil {
		return Sample{}, err
	}
	c.TakeBack(w)
	drawn := c.Finish()
	drawn.Again = t.scan
	drawn.Pick = func(ctx context.Context, rows []int, take func(Row)) error { return Pick(ctx, t.scan, rows, take) }
	if len(t.IDs) > 0 && !drawn.Sketches.Named {
		return Sample{}, errors.New("every id is empty")
	}
	return drawn, drawn.Sketches.CheckIDs(drawn.Locate)
}

// An Entry is one value of a sparse row.
type Entry struct {
	Column int
	Value  float64
}

// SetSparse makes r the sparse row with the given entries, which it sorts. Those
// of one column are added up, and zeros are left out, so that equal rows look equal.
func (r *Row) SetSparse(dims int, entries []Entry) {
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Column, b.Column) })
	*r = Row{Values: r.Values[:0], Index: r.Index[:0], Sparse: true, Dims: dims}
	sum := 0.0
	for k, e := range entries {
		if sum += e.Value; k+1 < len(entries) && entries[k+1].Column == e.Column {
			continue
		}
		if sum != 0 {
			r.Values, r.Index = append(r.Values, sum), append(r.Index, e.Column)
		}
		sum = 0
	}
}
