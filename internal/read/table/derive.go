package table

import (
	"slices"

	"example.com/embedverify/internal/read/cell"
)

// With returns the table with more columns, whose cells derive gives, counting them from 0.
// It may read the table's own column from.
func (t Table) With(more Fields, from int, derive func(column int) *Cell) Table {
	own, wider := len(t.Fields), t
	wider.Fields = slices.Concat(t.Fields, more)
	wider.Cell = func(column int) *Cell {
		if column < own {
			return t.Cell(column)
		}
		return derive(column - own)
	}
	if t.Open != nil {
		wider.Open = func(p Plan) error {
			for role, column := range p.Tags {
				if column >= own {
					p.Tags[role] = -1
				}
			}
			p.rivals = append(slices.DeleteFunc(slices.Clone(p.rivals), func(column int) bool { return column >= own }), from)
			return t.Open(p)
		}
	}
	return wider
}

// A held row is one that was read ahead.
type held struct {
	Cell
	where string
}

func (c *Cell) clone() Cell {
	own := *c
	own.bytes, own.values, own.index = slices.Clone(c.bytes), slices.Clone(c.values), slices.Clone(c.index)
	return own
}

// numbers appends those of a dense list, of which a null has none.
func (c *Cell) numbers(dst []float64) ([]float64, error) {
	switch {
	case c.form == dense:
		return append(dst, c.values...), nil
	case c.form == null, c.form == textual && cell.IsMissing(cell.Trim(c.text)):
		return dst, nil
	case c.form == textual:
		return cell.List(dst, c.text)
	}
	return dst, ErrTensor
}

// after returns a table of one column, which is open, with some rows put back.
// End is the error that came after them, if any did.
func (t Table) after(ahead []held, end error) Table {
	at := -1
	replay := Table{Fields: t.Fields}
	replay.Next = func() error {
		switch at++; {
		case at < len(ahead):
			return nil
		case end != nil:
			return end
		}
		return t.Next()
	}
	replay.Cell = func(int) *Cell {
		if at < len(ahead) {
			return &ahead[at].Cell
		}
		return t.Cell(0)
	}
	if t.Where != nil {
		replay.Where = func() string {
			if at < len(ahead) {
				return ahead[at].where
			}
			return t.Where()
		}
	}
	return replay
}
