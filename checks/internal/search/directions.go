package search

import (
	"context"
	"math/rand/v2"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/queryfit"
	"example.com/embedverify/internal/retrieval/search"
)

// searchedSample is [sampleOf] the corpus that is searched.
func searchedSample(ctx context.Context, p *check.Pass, dims int) ([][]float32, search.Read, error) {
	surveys, err := prepared.Surveys.Get(ctx, p)
	if err != nil {
		return nil, search.Read{}, err
	}
	if s, ok := surveys[p.Input.Searched()]; ok {
		return slices.DeleteFunc(directionsOf(s.Sample), func(x []float32) bool { return x == nil }), s.Read, nil
	}
	return sampleOf(ctx, p, p.Input.Searched().Rows, dims)
}

// sampleOf returns distinct rows of unit norm, in random order.
func sampleOf(ctx context.Context, p *check.Pass, corpus generators.Source, dims int) ([][]float32, search.Read, error) {
	plan, err := codec.NewPlan(nil, dims, codec.Metric(p.Settings.Search.WithDefaults().Metric), 0)
	if err != nil {
		return nil, search.Read{}, check.BadInput(err)
	}
	job := &search.Job{Plan: plan, Folds: 1, Seed: p.Settings.Seed, Progress: p.Settings.Progress}
	s, origin, err := job.Survey(ctx, corpus)
	if err != nil {
		return nil, search.Read{}, check.BadInput(err)
	}
	var rows [][]float32
	for _, row := range s.Sample.Sorted() {
		if normalize(row.Value.Values) {
			rows = append(rows, row.Value.Values)
		}
	}
	return rows, search.Read{Counts: s.Counts, Origin: origin, Dims: dims}, nil
}

// normalize gives x unit norm, and reports false if it is zero.
func normalize(x []float32) bool {
	norm := f32.Norm(x)
	for j := 0; j < len(x) && norm > 0; j++ {
		x[j] = float32(float64(x[j]) / norm)
	}
	return norm > 0
}

// directionsOf returns some vectors at unit norm. One that is zero is nil.
func directionsOf(m f32.Matrix) [][]float32 {
	units := make([][]float32, m.Rows)
	for i := range units {
		if x := slices.Clone(m.Row(i)); normalize(x) {
			units[i] = x
		}
	}
	return units
}

// distinct draws as many queries as are scored.
func distinct(units [][]float32, rng *rand.Rand) (drawn [][]float32) {
	var shuffled [][]float32
	for _, i := range rng.Perm(len(units)) {
		if units[i] != nil {
			shuffled = append(shuffled, units[i])
		}
	}
	for _, k := range queryfit.Distinct(shuffled) {
		drawn = append(drawn, shuffled[k])
	}
	return drawn
}
