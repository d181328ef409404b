package drift

import (
	"context"
	"maps"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/rowcheck/outlier"
)

const (
	// A cloud of cloudRows is as dense as it need be.
	cloudRows = 1000
	// One sound row in a hundred lies outside the others' cone. At outsideShare of a batch, the rows are read again for a closer look.
	outsideShare = 0.05
	// The rows of a far subject trail off into outliers. Those of another model are outliers, all but trailingShare.
	trailingShare = 0.25
	// A baseline gives that hint only if it knows hintRows to be new. If under fewNew of all the rows are, those that it lacks can stand for the old.
	hintRows, fewNew = 100, 0.1
)

// seekAliens finds the rows of another model, or of none: those as far from the earlier rows as random vectors are.
func (b *batch) seekAliens(ctx context.Context, p *check.Pass) error {
	outside := slices.DeleteFunc(slices.Clone(b.rows), func(i int) bool { return !b.usual.Outside(b.Now.At(i)) })
	hinted := len(outside) >= fewestOdd && float64(len(outside)) > outsideShare*float64(len(b.rows))
	sift := hinted || !b.Was.Whole() && len(b.rows) < hintRows
	if !sift && b.usual.HasCone() {
		return nil
	}
	set, err := prepared.Counted.Get(ctx, p)
	if err != nil {
		return err
	}
	still, sampled := b.sampleOf(set)
	if len(still) < fewestStill {
		if sift {
			b.unseen = "the sample has too few dense rows that were compared"
		} else {
			b.doubt = "they lie in no cone, and the sample has too few dense rows to score them against"
		}
		return nil
	}
	if sift {
		outliers, err := set.Summary.Sift(ctx, outlier.NewCloud(still[:min(len(still), cloudRows)]))
		if err != nil {
			b.unseen = err.Error()
			return unlessTolerable(ctx, set.Summary, err)
		}
		near := slices.DeleteFunc(slices.Clone(outside), func(i int) bool { return holds(outliers, i) })
		if len(outside) < fewestOdd || float64(len(near)) < trailingShare*float64(len(outside))+outsideShare*float64(len(b.rows)-len(outside)) {
			b.alien = b.unjudged(outliers)
		}
	}
	if 2*len(b.alien) > len(b.rows) || b.usual.HasCone() && !hinted {
		return nil
	}
	return b.seekForeign(ctx, p, set.Summary, still, sampled)
}

// unlessTolerable returns the error of a second reading, if it must end the run. An input that is
// read here may be a pipe; but workers can always read theirs again, and their failure must not let the batch pass.
func unlessTolerable(ctx context.Context, s *summary.Summary, err error) error {
	if s.SiftThere != nil {
		return check.BadInput(err)
	}
	return ctx.Err()
}

// sampleOf returns, in a random order, the dense rows of a set's sample that are as they were; and all of them, by their entries.
func (b *batch) sampleOf(set *generators.Set) (still [][]float64, sampled map[int][]float64) {
	x, dense := set.X.(*mat.Dense)
	if !dense {
		return nil, nil
	}
	sampled, entries := map[int][]float64{}, b.Now.Entries(set.Summary.Index)
	for k, row := range set.Summary.Index {
		sampled[entries[row]] = x.RawRowView(k)
	}
	for _, i := range slices.Sorted(maps.Keys(sampled)) {
		unknown := !b.IsJudged(i) && !b.InBatch(i) && float64(b.size()) < fewNew*float64(b.Now.Records)
		if b.IsStill(i) || unknown && !b.usual.Outside(b.Now.At(i)) {
			still = append(still, sampled[i])
		}
	}
	return still, sampled
}
