package table

import (
	"fmt"
	"math"
	"slices"

	"example.com/embedverify/internal/read/cell"
)

// A watch follows the columns that were judged by their first rows, so that a
// wrong guess ends in an error and not in a misreading.
type watch []watched

type watched struct {
	column                   int
	kept, typed              bool
	first                    float64
	seen, varies, fractional bool
}

func newWatch(p Plan) (w watch) {
	for _, column := range slices.Concat(p.guessed, p.doubtful, p.floats) {
		w = append(w, watched{column: column, kept: p.isDimension(column), typed: slices.Contains(p.floats, column)})
	}
	return w
}

func (w watch) see(t Table) {
	for i := range w {
		c := &w[i]
		v := t.Cell(c.column).Float()
		if math.IsNaN(v) {
			continue
		}
		if !c.seen {
			c.first, c.seen = v, true
		}
		c.varies, c.fractional = c.varies || v != c.first, c.fractional || !cell.IsWhole(v)
	}
}

func (w watch) verdict(t Fields, rows int) error {
	for _, c := range w {
		switch name := t[c.column].title(); {
		case c.typed && (rows < fewestWhole || !w[len(w)-1].fractional): // whole numbers stand out only beside fractions
		case !c.kept && c.fractional:
			return fmt.Errorf("column %s begins with whole numbers, like an id or a label, but has fractions later; %s", name, nameDimensions)
		case c.kept && c.varies && !c.fractional:
			return fmt.Errorf("column %s holds only whole numbers, so it may be a label and not a dimension; %s", name, nameDimensions)
		}
	}
	return nil
}

// checkRivals judges each rival by its first value.
func (r *reader) checkRivals() (err error) {
	r.plan.rivals = slices.DeleteFunc(r.plan.rivals, func(column int) bool {
		c := r.table.Cell(column)
		k, count, whole := c.kind()
		if k == Nested || k == List && count >= ManyColumns && !whole || k == Text && IsEncoded(c.text) {
			err = fmt.Errorf("%s looks like a vector too: %w", r.table.Fields[column].title(),
				Several([]string{cell.Quote(r.Origin.Column), r.table.Fields[column].title()}))
		}
		return k != Empty
	})
	return err
}

// warnOfUnread names the columns of no known use, if what was taken unasked is as narrow as a position or a box.
func (r *reader) warnOfUnread() {
	t := r.table.Fields
	unread := t.where(func(f Field) bool { return f.Kind == Other && !IsUsualName(f.Name) })
	if r.dims < ManyColumns && len(unread) > 0 && r.Column.Name == "" && !IsVectorName(r.Origin.Column) {
		r.Warn("took %q, which has only %d dimensions; if the vectors are in %s, save them as flat lists of numbers", r.Origin.Column, r.dims, cell.Listed(t.titles(unread)))
	}
}
