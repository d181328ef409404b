package table

import (
	"fmt"
	"slices"
	"strconv"

	"example.com/embedverify/internal/read/cell"
)

// spread turns a table of bare rows of numbers into one with a column for each, if
// the rows begin or end with an id or a label. They are then read as they would be from CSV.
func (s *Scan) spread(t Table) (Table, error) {
	if s.Goal != Vectors || len(t.Fields) != 1 || !t.Fields[0].isBare() {
		return t, nil
	}
	if p := newPlan(); t.Open != nil {
		p.List = 0
		if err := t.Open(p); err != nil {
			return t, err
		}
	}
	ahead, rows, err := s.lookAhead(t)
	replay := t.after(ahead, err)
	if fields := s.spreadFields(t.Fields[0], rows); fields != nil {
		return s.spreadOver(replay, fields), nil
	}
	return replay, nil
}

// isBare reports whether a column has lists, with no name to vouch for them.
func (f Field) isBare() bool {
	return f.Kind == List && !f.Integer && (f.Name == "" || f.Unnamed) && (f.DType == "text" || f.isWideFloat())
}

// isWideFloat reports whether a whole number in the column means something. In a type of 16 bits, all large values are whole.
func (f Field) isWideFloat() bool { return f.DType == "float32" || f.DType == "float64" }

// lookAhead reads rows for as long as they all begin, or all end, with a whole number.
// If one does not, it returns no numbers. The error is the one that ended the table, if any did.
func (s *Scan) lookAhead(t Table) (ahead []held, rows [][]float64, err error) {
	defer func() { s.Rows = 0 }() // it counts for Where
	first, last := true, true
	for size := 0; s.Rows < SampleRows && size < SampleBytes; s.Rows++ {
		if err := t.Next(); err != nil {
			return ahead, rows, err
		}
		c := t.Cell(0).clone()
		ahead = append(ahead, held{c, s.where(t)})
		values, err := c.numbers(nil)
		if err == nil && len(values) == 0 {
			continue
		}
		if err != nil || len(rows) > 0 && len(values) != len(rows[0]) {
			return ahead, nil, nil
		}
		if first, last = first && cell.IsWhole(values[0]), last && cell.IsWhole(values[len(values)-1]); !first && !last {
			return ahead, nil, nil
		}
		rows, size = append(rows, values), size+8*len(values)
	}
	return ahead, rows, nil
}

// spreadFields returns nil unless an outer column is the only kind that has whole numbers and varies.
// A stated type vouches for a few dimensions, and --dims for any number.
func (s *Scan) spreadFields(list Field, rows [][]float64) Fields {
	if len(rows) == 0 || len(rows[0]) == s.Dims || len(rows[0]) < 3 || len(rows[0]) <= ManyColumns && list.DType != "text" {
		return nil
	}
	fields := make(Fields, len(rows[0]))
	for j := range fields {
		fields[j] = Judge(strconv.Itoa(j), func(yield func(*Cell) bool) {
			var c Cell
			for i := 0; i < len(rows) && yield(c.SetFloat(rows[i][j])); i++ {
			}
		})
		fields[j].Unnamed, fields[j].DType = true, list.DType
	}
	isTag := func(f Field) bool { return f.whole && !f.constant }
	inner := fields
	for len(inner) > 0 && isTag(inner[0]) {
		inner = inner[1:]
	}
	for len(inner) > 0 && isTag(inner[len(inner)-1]) {
		inner = inner[:len(inner)-1]
	}
	if len(inner) == len(fields) || slices.ContainsFunc(inner, isTag) || 2*len(inner.where(Field.IsFractional)) <= len(fields) {
		return nil
	}
	return fields
}

// spreadOver gives each number in a table's one column to a field.
func (s *Scan) spreadOver(t Table, fields Fields) Table {
	var values []float64
	var c Cell
	return Table{
		Fields: fields, Where: t.Where,
		Next: func() (err error) {
			if err = t.Next(); err != nil {
				return err
			}
			if values, err = t.Cell(0).numbers(values[:0]); err == nil && len(values) > 0 && len(values) != len(fields) {
				err = fmt.Errorf("expected %d values, as in the rows before, but found %d", len(fields), len(values))
			}
			if err != nil {
				return fmt.Errorf("%s: %w", s.where(t), err)
			}
			return nil
		},
		Cell: func(j int) *Cell {
			if len(values) == 0 {
				return c.SetNull()
			}
			return c.SetFloat(values[j])
		},
	}
}
