package drift

import (
	"context"
	"errors"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/dataset/summary"
)

// alignedSets hold the same items in the same order: row i of one X is row i of the other.
type alignedSets struct{ set, ref *generators.Set }

// aligned is the input's set and reference. With ids, it is the rows of the
// set's sample that the reference has too, with the same texts.
var aligned = &check.Shared[alignedSets]{Compute: func(ctx context.Context, p *check.Pass) (alignedSets, error) {
	set, ref := p.Input.Set, p.Input.Reference
	if set.X == nil || ref.X == nil {
		return alignedSets{}, check.BadInput(errors.New("the set and its reference must both have a matrix"))
	}
	for _, s := range []*generators.Set{set, ref} {
		if err := (summary.Table{X: s.X, Labels: s.Labels, IDs: s.IDs, Groups: s.Groups, Texts: s.Texts}).Check(); err != nil {
			return alignedSets{}, check.BadInput(err)
		}
	}
	if set.IDs != nil && ref.IDs != nil {
		sample, err := prepared.Sample.Get(ctx, p)
		if err != nil {
			return alignedSets{}, err
		}
		return alignByID(sample, ref), nil
	}
	n, _ := set.X.Dims()
	if m, _ := ref.X.Dims(); m != n {
		return alignedSets{}, prepared.Unaligned(n, m, ref.Name)
	}
	return alignedSets{set, ref}, nil
}}

func alignByID(set, ref *generators.Set) alignedSets {
	wanted := make(map[string]int, len(set.IDs))
	for i, id := range set.IDs {
		wanted[id] = i
	}
	var now, was []int
	for j, id := range ref.IDs {
		if i, ok := wanted[id]; ok && (set.Texts == nil || ref.Texts == nil || set.Texts[i] == ref.Texts[j]) {
			now, was = append(now, i), append(was, j)
		}
	}
	return alignedSets{someRows(set, now), someRows(ref, was)}
}

// someRows returns the set of some rows of s. Its Summary still counts them all.
func someRows(s *generators.Set, rows []int) *generators.Set {
	x := summary.Stack(nil)
	if len(rows) > 0 {
		x = stackRows(rowsOf{s.X, rows})
	}
	return &generators.Set{Name: s.Name, X: x, Labels: prepared.Pick(s.Labels, rows), IDs: prepared.Pick(s.IDs, rows), Groups: prepared.Pick(s.Groups, rows), Summary: s.Summary}
}
