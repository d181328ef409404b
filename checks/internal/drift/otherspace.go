package drift

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/kernelml/moments"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/queryfit"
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

	// The directions in which rows vary show their model from fewestScored rows on, and mostScored settle it.
	fewestScored, mostScored = 20, 100
	// Rows that vary in every direction alike, as one synthetic topic does, show no model. A real one's fill under mostlyFilled of their dimensions.
	mostlyFilled = 0.7
	// Rows lack what their corpus has if they lack half of it, as for search/queries.
	lacking = 0.5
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
		}
		return nil
	}
	if sift {
		outliers, err := set.Summary.Sift(ctx, outlier.NewCloud(still[:min(len(still), cloudRows)]))
		if err != nil {
			b.unseen = err.Error()
			return ctx.Err()
		}
		near := slices.DeleteFunc(slices.Clone(outside), func(i int) bool { return holds(outliers, i) })
		if len(outside) < fewestOdd || float64(len(near)) < trailingShare*float64(len(outside))+outsideShare*float64(len(b.rows)-len(outside)) {
			b.alien = b.unjudged(outliers)
		}
	}
	// Where the cone is faint or absent, no single row stands out. New rows and edited ones may come from different jobs.
	for _, added := range []bool{true, false} {
		group := slices.DeleteFunc(slices.Clone(b.rows), func(i int) bool { return b.IsNew(i) != added })
		if len(group) < fewestScored || 2*len(b.alien) > len(group) || b.usual.HasCone() && 2*len(outside) < len(group) {
			continue
		}
		other, err := b.variesOtherwise(ctx, p, set.Summary, still, sampled, group)
		if err != nil {
			return err
		}
		if other {
			b.foreign = append(b.foreign, group...)
		}
	}
	slices.Sort(b.foreign)
	return nil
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

// variesOtherwise reports whether a group of rows varies in directions that have nothing to do with those of the still ones.
func (b *batch) variesOtherwise(ctx context.Context, p *check.Pass, s *summary.Summary, still [][]float64, sampled map[int][]float64, group []int) (bool, error) {
	var rows [][]float64
	for _, i := range group {
		if sampled[i] != nil && len(rows) < mostScored {
			rows = append(rows, sampled[i])
		}
	}
	if wanted := group[:min(len(group), mostScored)]; 2*len(rows) < len(wanted) {
		rows = nil
		err := s.Pick(ctx, b.Now.Rows(wanted), func(r summary.Row) {
			if r.Width() == s.Dims && r.Norm() > 0 {
				rows = append(rows, slices.Clone(r.Values))
			}
		})
		if err != nil || len(rows) < len(wanted) {
			b.unseen = cmp.Or(err, errors.New("the input cannot be read twice")).Error()
			return false, ctx.Err()
		}
	}
	z, _ := moments.Centred(mat.NewDense(len(rows), s.Dims, slices.Concat(rows...)), nil, 0)
	if trace, square := moments.Traces(z); !(trace*trace < mostlyFilled*float64(s.Dims)*square) {
		return false, nil
	}
	fit, err := queryfit.Measure(ctx, directions(still), directions(rows), p.Settings.Seed)
	return !fit.Blind && fit.Shortfall.Low > lacking, err
}

func directions(rows [][]float64) [][]float32 {
	units := make([][]float32, len(rows))
	for i, row := range rows {
		units[i] = make([]float32, len(row))
		f32.Narrow(units[i], row, 1/summary.Row{Values: row}.Norm())
	}
	return units
}
