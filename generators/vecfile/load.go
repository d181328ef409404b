package vecfile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/census"
	"example.com/embedverify/internal/parallel"
)

// Load reads an embedding set in one pass. Several paths are shards of one set.
//
// The set's Census counts every row. Its X holds a seeded sample of those that
// are finite, not zero and not repeats, or all of them if they fit; it is 0 × 0
// if there are none.
func Load(ctx context.Context, o Options, paths ...string) (*generators.Set, error) {
	files, err := shards(paths, o.Labels)
	if err != nil {
		return nil, err
	}
	var drawn census.Sample
	err = withLabels(ctx, o, files, func(l *labelling) (err error) {
		drawn, err = survey(ctx, o, files, l, nil)
		return err
	})
	if err != nil {
		return nil, err
	}
	return &generators.Set{Name: setName(paths), X: drawn.X(), Labels: drawn.Classes, Census: drawn.Summary}, nil
}

// survey takes the census of files. If watch is set, it sees each record with
// its number and label. Shards are read in parallel, unless watch or the labels
// need to know how many rows came before.
func survey(ctx context.Context, o Options, files []string, l *labelling, watch func(int, *record)) (census.Sample, error) {
	if o.Sample < 0 {
		return census.Sample{}, fmt.Errorf("sample must be positive, not %d", o.Sample)
	}
	width := min(parallel.Workers(len(files)), maxOpenShards)
	if watch != nil || l.spansShards(files) {
		width = 1
	}
	whole, m := o.census(), newMeter(o, files...)
	var t tally
	for group := range slices.Chunk(files, width) {
		parts, scans := make([]*census.Census, len(group)), make([]*scan, len(group))
		err := parallel.For(ctx, len(group), func(_, i int) error {
			part, s, shard := o.census(), &scan{Options: o}, len(t.Files)+i
			s.emit = func(r *record) error {
				r.label = l.label(shard, t.rows, s.rows, r.label)
				if watch != nil {
					watch(t.rows+s.rows, r)
				}
				if r.null() {
					part.AddNull()
				} else {
					part.Add(r.Row, r.label)
				}
				return nil
			}
			parts[i], scans[i] = part, s
			return s.run(ctx, group[i], m)
		})
		if err != nil {
			return census.Sample{}, err
		}
		for i, s := range scans {
			if err := t.add(s, len(files) > 1); err != nil {
				return census.Sample{}, err
			}
			whole.Merge(parts[i])
		}
	}
	if t.first == nil {
		return census.Sample{}, fmt.Errorf("%s: expected vectors, but found %d rows and no vector", setName(files), t.rows)
	}
	drawn := whole.Finish()
	drawn.Source = t.Source
	if err := l.check(drawn.Summary); err != nil {
		return census.Sample{}, err
	}
	return drawn, noteGaps(drawn.Summary, o)
}

// maxOpenShards bounds memory: each shard that is being read has a sample of its own.
const maxOpenShards = 4

// A tally joins what the scans of shards say of their sources.
type tally struct {
	census.Source
	rows int
	// first is the first scan that found a vector.
	first *scan
}

func (t *tally) add(s *scan, several bool) error {
	file := s.source.Files[0]
	t.Files, t.rows = append(t.Files, file), t.rows+s.rows
	for _, warning := range s.source.Warnings {
		if several {
			warning = file.Name + ": " + warning
		}
		t.Warnings = append(t.Warnings, warning)
	}
	switch first := t.first; {
	case s.dims == 0:
	case first == nil:
		t.first = s
		t.Format, t.DType, t.Column, t.Skipped = s.source.Format, s.source.DType, s.source.Column, s.source.Skipped
	case s.dims != first.dims:
		return fmt.Errorf("%s: expected %d dimensions, as in %s, but found %d", file.Name, first.dims, first.source.Files[0].Name, s.dims)
	case reordered(s.positions, first.positions):
		return fmt.Errorf("%s: the columns are in another order than in %s; save the shards with one order", file.Name, first.source.Files[0].Name)
	case s.sparse != first.sparse:
		return fmt.Errorf("%s and %s: shards must be all dense or all sparse", first.source.Files[0].Name, file.Name)
	case s.source.DType != t.DType || s.source.Column != t.Column:
		t.Warnings = append(t.Warnings, fmt.Sprintf("%s holds %s, unlike %s (%s)",
			file.Name, join(s.source.DType, s.source.Column), first.source.Files[0].Name, join(t.DType, t.Column)))
	}
	return nil
}

// reordered reports whether two shards give one column different dimensions.
func reordered(a, b map[string]int) bool {
	for name, at := range a {
		if other, ok := b[name]; ok && other != at {
			return true
		}
	}
	return false
}

func join(dtype, column string) string {
	if column == "" {
		return dtype
	}
	return dtype + " in " + quoted(column)
}

// noteGaps warns of the rows that lack a vector or a label.
func noteGaps(s *census.Summary, o Options) error {
	if s.Nulls > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%d of %d rows are null: they have no vector, and count in health/finite", s.Nulls, s.Records()))
	}
	if s.Labels == nil && (len(o.Labels) > 0 || o.LabelColumn != "") {
		return errors.New("labels were asked for, but every one is empty")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Labels)) {
		if isMissing(name) {
			s.Warnings = append(s.Warnings, fmt.Sprintf("took %s for a class; if it marks rows without one, leave those labels empty", quoted(name)))
		}
	}
	if s.Labels != nil && s.Unlabelled > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%d of %d rows have no label", s.Unlabelled, s.Rows))
	}
	return nil
}
