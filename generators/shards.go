package generators

import (
	"cmp"
	"context"
	"fmt"
)

// Shards is a [Source] that yields the rows of its parts, one part after another.
// The parts must agree in their width, in being dense or sparse, and in the order
// of their named columns. A consumer may scan several parts at once.
type Shards []Source

// Scan implements [Source]. The origin joins those of the parts. After an error it has only the Metric and the Index.
func (s Shards) Scan(ctx context.Context, yield func(*Row) error) (Origin, error) {
	whole := tally{parts: len(s)}
	for _, part := range s {
		// A row of another shape is held back, and add then says whose it is.
		read, err := scanPart(ctx, part, func(r *Row) error {
			if got := shapeOf(r); got.dims > 0 && whole.first.dims > 0 && got != whole.first.shape {
				return nil
			}
			return yield(r)
		})
		if err == nil {
			err = whole.add(read)
		}
		if err != nil {
			return Origin{Metric: cmp.Or(whole.Metric, read.Metric), Index: cmp.Or(whole.Index, read.Index)}, err
		}
	}
	return whole.Origin, nil
}

// partsOf returns the sources that can be scanned side by side.
func partsOf(s Source) Shards {
	if parts, ok := s.(Shards); ok {
		return parts
	}
	return Shards{s}
}

// A shape is what the rows of a set have in common. A null row has no dimensions.
type shape struct {
	dims   int
	sparse bool
}

func shapeOf(r *Row) shape { return shape{cmp.Or(r.Dims, len(r.Values)), r.Dims > 0} }

// A scanned is what one pass learned about a part.
type scanned struct {
	Origin
	shape
	rows int
}

func (s scanned) name() string { return s.Files[0].Name }

// scanPart scans a part, and holds it to the contract of [Row], since it may be anyone's.
func scanPart(ctx context.Context, part Source, yield func(*Row) error) (s scanned, err error) {
	s.Origin, err = part.Scan(ctx, func(r *Row) error {
		if err := cmp.Or(ctx.Err(), s.admit(r)); err != nil {
			return err
		}
		s.rows++
		return yield(r)
	})
	if len(s.Files) == 0 {
		s.Files = []File{{Name: cmp.Or(s.Name, "the source"), Rows: s.rows}}
	}
	return s, err
}

func (s *scanned) admit(r *Row) error {
	got := shapeOf(r)
	if s.dims == 0 {
		s.shape = got
	}
	switch {
	case got.dims == 0:
		return nil
	case got.dims != s.dims:
		return fmt.Errorf("row %d: expected %d values, as in the rows before, but found %d", s.rows, s.dims, got.dims)
	case got.sparse != s.sparse:
		return fmt.Errorf("row %d: the rows must be all dense or all sparse", s.rows)
	case !wellIndexed(r):
		return fmt.Errorf("row %d: a sparse row needs its width in Dims, and a column below that for each value, strictly rising", s.rows)
	}
	return nil
}

func wellIndexed(r *Row) bool {
	if r.Dims == 0 {
		return len(r.Index) == 0
	}
	last := -1
	for _, j := range r.Index {
		if j <= last {
			return false
		}
		last = j
	}
	return last < r.Dims && len(r.Index) == len(r.Values)
}

// A tally joins the origins of parts, in order.
type tally struct {
	Origin
	parts, rows int
	// first is the first part that had a vector.
	first scanned
}

func (t *tally) add(s scanned) error {
	t.Files, t.rows = append(t.Files, s.Files...), t.rows+s.rows
	t.Name, t.Labels = cmp.Or(t.Name, s.Name), cmp.Or(t.Labels, s.Labels)
	t.Metric, t.Index = cmp.Or(t.Metric, s.Metric), cmp.Or(t.Index, s.Index)
	for _, warning := range s.Warnings {
		if t.parts > 1 {
			warning = s.name() + ": " + warning
		}
		t.Warnings = append(t.Warnings, warning)
	}
	switch first := t.first; {
	case s.dims == 0:
	case first.dims == 0:
		t.first = s
		t.Format, t.DType, t.Column, t.Skipped, t.Dimensions = s.Format, s.DType, s.Column, s.Skipped, s.Dimensions
	case s.dims != first.dims:
		return fmt.Errorf("%s: expected %d dimensions, as in %s, but found %d", s.name(), first.dims, first.name(), s.dims)
	case reordered(s.Dimensions, first.Dimensions):
		return fmt.Errorf("%s: the columns are in another order than in %s; save the shards with one order", s.name(), first.name())
	case s.sparse != first.sparse:
		return fmt.Errorf("%s and %s: shards must be all dense or all sparse", first.name(), s.name())
	case s.DType != t.DType || s.Column != t.Column:
		t.Warnings = append(t.Warnings, fmt.Sprintf("%s holds %s, unlike %s (%s)", s.name(), s.holding(), first.name(), first.holding()))
	}
	return nil
}

func (s scanned) holding() string {
	if s.Column == "" {
		return s.DType
	}
	return fmt.Sprintf("%s in %q", s.DType, s.Column)
}

// reordered reports whether two parts give one column different dimensions.
func reordered(a, b []string) bool {
	place := make(map[string]int, len(a))
	for j, name := range a {
		place[name] = j
	}
	for j, name := range b {
		if _, shared := place[name]; shared && (j >= len(a) || a[j] != name) {
			return true
		}
	}
	return false
}
