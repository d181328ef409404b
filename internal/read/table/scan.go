package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/limit"
)

// A Row is what is found in one row. Its memory is used again.
type Row = generators.Row

// A Scan is one pass over one table.
type Scan struct {
	Request
	Context context.Context
	Yield   func(*Row) error
	// Extend, if set, changes the reader's table, as a store does that keeps its texts in another file.
	Extend func(Table) Table

	// Origin is filled in as the table is read. A reader sets its Format.
	Origin generators.Origin
	// Rows counts the rows so far, and Promised those to come, where a header that can be trusted says.
	Rows, Promised int
	// Lines marks a plain list of tags, whose first line may be a name.
	Lines bool
}

// Warn adds to the origin's warnings.
func (s *Scan) Warn(format string, args ...any) {
	s.Origin.Warnings = append(s.Origin.Warnings, fmt.Sprintf(format, args...))
}

// Read chooses the columns that the goal needs, and yields each row.
func (s *Scan) Read(t Table) error {
	if s.Extend != nil {
		t = s.Extend(t)
	}
	t, err := s.spread(t)
	if err != nil {
		return err
	}
	p, err := s.plan(t.Fields)
	if err != nil {
		return err
	}
	r := &reader{Scan: s, table: t, plan: p, watch: newWatch(p)}
	if err := r.prepare(); err != nil {
		return err
	}
	for {
		if err := s.Context.Err(); err != nil {
			return err
		}
		if err := t.Next(); errors.Is(err, io.EOF) {
			return cmp.Or(r.bytes.verdict(), r.watch.verdict(t.Fields, s.Rows))
		} else if err != nil {
			return err
		}
		if wanted, err := r.fill(); err != nil {
			return fmt.Errorf("%s: %w", s.where(t), err)
		} else if wanted {
			if err := s.Yield(&r.row); err != nil {
				return err
			}
		}
		s.Rows++
	}
}

// A reader turns the cells of a table into rows.
type reader struct {
	*Scan
	table Table
	plan  Plan
	watch watch
	bytes byteDecoder
	row   Row
	// dims is the width of the rows as they are stored, once one has been seen.
	dims int
	// signed says how packed bits are stored, and the slices are scratch.
	signed                  bool
	values, other, unpacked []float64
	index                   []int
	entries                 entries
}

func (r *reader) prepare() (err error) {
	if r.bytes.stated, err = r.RawType(); err != nil || r.table.Open == nil {
		return err
	}
	return r.table.Open(r.plan)
}

func (s *Scan) where(t Table) string {
	if t.Where != nil {
		return t.Where()
	}
	return fmt.Sprintf("row %d", s.Rows)
}

// fill reads the current row, unless its word is not wanted.
func (r *reader) fill() (wanted bool, err error) {
	r.row = Row{}
	for role, column := range r.plan.Tags {
		if column >= 0 {
			*Role(role).In(&r.row) = r.tag(Role(role), column)
		} else if name := r.Tags[role].Name; name != "" {
			*Role(role).In(&r.row) = cell.Label(r.Partition[strings.ToLower(name)])
		}
	}
	if r.Tags[ID].Name != "" && r.row.ID == "" {
		return false, fmt.Errorf("the id in %q is empty; every row needs one", r.Tags[ID].Name)
	}
	if !r.Goal.NeedsVectors() {
		return true, nil
	}
	r.watch.see(r.table)
	if err := r.checkRivals(); err != nil {
		return false, err
	}
	if r.Want != nil && !r.Want(r.Rows, r.row.Text) {
		return false, nil
	}
	if err := r.vector(); err != nil {
		return false, err
	}
	return true, r.admit()
}

func (r *reader) tag(role Role, column int) string {
	f, text := &r.table.Fields[column], r.table.Cell(column).String()
	if text = role.Spell(text, f.company()); f.MinusOneIsNone && text == "-1" {
		return ""
	}
	return strings.Clone(text) // or it might keep a long line in memory
}

// admit checks the row's width, and unpacks its bits.
func (r *reader) admit() error {
	width := cmp.Or(r.row.Dims, len(r.row.Values))
	if width == 0 {
		return nil
	}
	if r.dims == 0 {
		if err := r.settle(width); err != nil {
			return err
		}
	}
	if width != r.dims {
		return fmt.Errorf("expected %d values, as in the rows before, but found %d", r.dims, width)
	}
	if r.UnpackBits {
		return r.unpack()
	}
	return nil
}

// settle takes note of the first vector, and refuses the flags that do not fit it.
func (r *reader) settle(width int) error {
	r.dims = width
	r.warnOfUnread()
	if r.bytes.used.Size > 0 {
		r.Origin.DType = r.bytes.used.Name
	}
	most := limit.Dims
	if r.row.Dims > 0 {
		most = limit.SparseDims
	}
	stated := r.bytes.stated.Name
	switch {
	case r.Paired:
	case r.Dims > 0 && r.Dims != width:
		return fmt.Errorf("--dims is %d, but the vectors have %d dimensions", r.Dims, width)
	case r.DType != "" && stated != r.Origin.DType:
		return fmt.Errorf("--dtype is %s, but it is for raw bytes, and these vectors are stored as %s", stated, r.Origin.DType)
	}
	if r.UnpackBits {
		return r.settleBits()
	}
	return limit.Width(width, most)
}
