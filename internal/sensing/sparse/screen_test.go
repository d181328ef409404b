package sparse

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/stats/seed"
)

// The columns are near-copies of a few, which fixed point cannot tell apart or ranks wrongly.
func TestScreenMissesNoColumnThatFloat64WouldChoose(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v, d := rapid.IntRange(1, 1500).Draw(t, "columns"), rapid.IntRange(1, 40).Draw(t, "d")
		rng := seed.Rand(rapid.Uint64().Draw(t, "seed"), "screen")
		columns, kinds := generators.GaussianVectors(rng, v, d), generators.GaussianVectors(rng, rapid.IntRange(1, 200).Draw(t, "kinds"), d)
		scale := rapid.SampledFrom([]float64{1, 1e-60, 1e60}).Draw(t, "scale")
		apart := rapid.SampledFrom([]float64{1e-7, 1e-4}).Draw(t, "apart")
		for j := range v {
			floats.Scale(apart*scale, columns.RawRowView(j))
			floats.AddScaled(columns.RawRowView(j), scale, kinds.RawRowView(rng.IntN(kinds.RawMatrix().Rows)))
		}
		queries := make([]query, rapid.IntRange(1, 14).Draw(t, "queries"))
		for i := range queries {
			y := generators.GaussianVectors(rng, 1, d).RawRowView(0)
			// A floor just under some column's score cuts through its near-copies.
			floor := float64(rng.IntN(2)) * (1 - 1e-10) * math.Abs(floats.Dot(y, columns.RawRowView(rng.IntN(v))))
			queries[i] = query{y, 1 + rng.IntN(60), floor, rng.IntN(2) == 0}
		}
		s := newScreen(round(columns), len(queries))
		s.pass(queries)
		for i, q := range queries {
			var want []candidate
			for j := range v {
				if c := newCandidate(j, floats.Dot(q.y, columns.RawRowView(j)), q.nonNegative); c.score > q.floor {
					want = append(want, c)
				}
			}
			got := s.answer(i)
			if len(got) > min(len(want), q.count*5/4) {
				t.Fatalf("%d columns for a count of %d, with %d above the floor", len(got), q.count, len(want))
			}
			for _, c := range best(want, q.count) {
				if !slices.ContainsFunc(got, func(g candidate) bool { return g.index == c.index && g.sign == c.sign }) {
					t.Fatalf("query %d lacks %+v", i, c)
				}
			}
		}
	})
}
