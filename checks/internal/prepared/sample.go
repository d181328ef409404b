package prepared

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/dataset/summary"
)

// Counted is the input's usable rows, sampled down to the size that the
// settings ask for, with a Summary of them all. X is 0 × 0 if no row is usable.
var Counted = &check.Shared[*generators.Set]{Compute: func(ctx context.Context, p *check.Pass) (*generators.Set, error) {
	set, err := Summarize(ctx, p.Input.Set, p.Settings)
	if err != nil {
		return nil, err
	}
	squares := 0
	if p.Reads() != 0 {
		squares = 2 // the set's distances, and a twin's
	}
	if err := Afford(ctx, set.X, squares); err != nil {
		return nil, err
	}
	s := set.Summary
	for _, warning := range s.Warnings {
		p.Warn(warning)
	}
	if s.Usable < s.Records() {
		p.Warn(fmt.Sprintf("%s: %d of %d rows are left out after the health checks: %d not finite, %d zero, %d repeated",
			set.Name, s.Records()-s.Usable, s.Records(), s.NonFinite.Count, s.Zero.Count, s.Repeats.Count))
	}
	return set, nil
}}

// Summarize counts a set's rows, unless a reader has, and returns the sample of its usable ones.
func Summarize(ctx context.Context, in *generators.Set, s check.Settings) (*generators.Set, error) {
	if in.X == nil {
		return nil, check.BadInput(errors.New("the set has no matrix"))
	}
	size := cmp.Or(s.Sample, check.DefaultRows)
	n, dims := in.X.Dims()
	table := summary.Table{X: in.X, Labels: in.Labels, IDs: in.IDs, Groups: in.Groups, Texts: in.Texts}
	switch err := table.Check(); {
	case err != nil:
		return nil, check.BadInput(err)
	case in.Summary != nil && len(in.Summary.Index) != n:
		return nil, check.BadInput(errors.New("the set's Summary is of other rows than its X; set it to nil"))
	case in.Summary != nil && (n == 0 || n <= size && table.SurelyUsable()):
		return in, nil
	case n == 0 || dims == 0:
		return nil, check.BadInput(errors.New("the matrix is empty"))
	}
	drawn, err := summary.Of(ctx, table, summary.Options{Seed: s.Seed, Sample: size, Classes: s.Classes})
	if err != nil {
		return nil, cmp.Or(ctx.Err(), check.BadInput(err))
	}
	ids, groups, texts := drawn.Tags(drawn.Drawn)
	if in.Summary != nil { // a reader's sample may be too large, or hold a pair's damaged rows; the counts are still the file's
		whole := *in.Summary
		for i, row := range drawn.Index {
			drawn.Index[i] = whole.Index[row]
		}
		whole.Index, whole.Sketch = drawn.Index, cmp.Or(whole.Sketch, drawn.Sketch)
		drawn.Summary = &whole
	}
	return &generators.Set{
		Name: in.Name, X: drawn.X(), Labels: drawn.Classes, IDs: ids, Groups: groups, Texts: texts, Whole: in.Whole, Summary: drawn.Summary,
	}, nil
}
