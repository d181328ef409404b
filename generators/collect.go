package generators

import (
	"cmp"
	"context"
	"fmt"

	"example.com/embedverify/internal/dataset/summary"
)

// A Sampling says which rows of a source become a set's X.
type Sampling struct {
	// Seed and Sample (default 2,000 rows) fix the sample.
	Seed   uint64
	Sample int
	// Classes are sure of a tenth of the sample each.
	Classes []string
}

// Collect reads a source in one pass. The parts of [Shards] are read in parallel.
//
// The set's Summary counts every row. Its X holds a seeded sample of those that
// are finite, not zero and not repeats, or all of them if they fit; it is 0 × 0
// if there are none.
func Collect(ctx context.Context, s Sampling, source Source) (*Set, error) {
	drawn, err := survey(ctx, s, source, nil, nil)
	if err != nil {
		return nil, err
	}
	set := drawn.set(drawn.Index, nil, drawn.Classes)
	set.IDs, set.Groups, set.Texts = drawn.Tags(drawn.Drawn)
	set.X = summary.Move(drawn.Drawn)
	return set, nil
}

type surveyed struct {
	summary.Sample
	name  string
	whole Source
}

// set returns the set of some rows of the source, given with their numbers and labels.
func (s surveyed) set(index []int, rows []summary.Row, labels []string) *Set {
	s.Index = index
	set := &Set{Name: s.name, X: summary.Stack(rows), Labels: labels, Whole: s.whole, Summary: s.Summary}
	set.IDs, set.Groups, set.Texts = s.Tags(rows)
	return set
}

// survey takes the summary of a source, and keeps the rows of the wanted ids. If watch is set, it sees
// each row with its number, and the shards are read one at a time. It sees none of a [summary.Spread] source.
func survey(ctx context.Context, s Sampling, source Source, wanted []string, watch func(int, *Row)) (surveyed, error) {
	if s.Sample < 0 {
		return surveyed{}, fmt.Errorf("sample must be positive, not %d", s.Sample)
	}
	o := summary.Options{Seed: s.Seed, Sample: s.Sample, Classes: s.Classes, Wanted: wanted}
	var shards summary.Shards[Origin] = &nearby{parts: partsOf(source), watch: watch}
	spread, isSpread := source.(summary.Spread[Origin])
	if isSpread {
		shards = spread
	}
	t := tally{parts: shards.Len()}
	var sizes []int
	whole, err := shards.Count(ctx, o, func(counted summary.Shape, origin Origin) error {
		sizes = append(sizes, counted.Rows)
		return t.add(scanned{origin, shape{counted.Dims, counted.Sparse}, counted.Rows})
	})
	if err == nil {
		err = shards.TakeBack(ctx, byShard(whole.Settle(), sizes), whole)
	}
	if err != nil {
		return surveyed{}, err
	}
	if t.first.dims == 0 {
		return surveyed{}, fmt.Errorf("%s: expected vectors, but found %d rows and no vector", cmp.Or(t.Name, "the source"), t.rows)
	}
	drawn := surveyed{Sample: whole.Finish(), name: t.Name}
	drawn.Source = summarySource(t.Origin)
	drawn.Pick = func(ctx context.Context, rows []int, take func(summary.Row)) error {
		return shards.Pick(ctx, byShard(rows, sizes), take)
	}
	if isSpread {
		drawn.SiftThere, drawn.whole = spread.Sift, source
	} else if drawn.Again = again(partsOf(source), t.Files); drawn.Again != nil {
		drawn.whole = source
	}
	if err := cmp.Or(drawn.Sketches.Err(), drawn.Sketches.CheckIDs(drawn.Locate)); err != nil {
		return surveyed{}, fmt.Errorf("%s: %w", cmp.Or(t.Name, "the source"), err)
	}
	if drawn.Nulls > 0 {
		drawn.Warnings = append(drawn.Warnings, fmt.Sprintf("%d of %d rows are null: they have no vector, and count in health/finite", drawn.Nulls, drawn.Records()))
	}
	return drawn, reviewLabels(drawn.Summary, t.Origin)
}

// byShard divides some rising rows among shards of the given sizes, and numbers them within each.
func byShard(rows, sizes []int) [][]int {
	lists, first := make([][]int, len(sizes)), 0
	for k, size := range sizes {
		for ; len(rows) > 0 && rows[0] < first+size; rows = rows[1:] {
			lists[k] = append(lists[k], rows[0]-first)
		}
		first += size
	}
	return lists
}

func summaryRow(r *Row) summary.Row {
	return summary.Row{Values: r.Values, Index: r.Index, Sparse: r.Dims > 0, Dims: r.Dims, ID: r.ID, Group: r.Group, Text: r.Text}
}

func summarySource(o Origin) summary.Source {
	s := summary.Source{Format: o.Format, DType: o.DType, Column: o.Column, Skipped: o.Skipped, Warnings: o.Warnings, Metric: o.Metric, IndexKind: o.Index}
	for _, f := range o.Files {
		s.Files = append(s.Files, summary.File(f))
	}
	return s
}
