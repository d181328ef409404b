package main

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
)

// rowDepartures returns the departures of the row gate's checks: faults, in unit rows that lie in a cone.
func rowDepartures(n int) []departure {
	const p = 100
	cone := sets("", mixture(n, p, generators.Covariance{}, 1), func(_ *rand.Rand, _ int, row []float64) { row[0] += 20 }, unitLength)
	// The health checks get no reference, so they judge each set alone.
	faulty := func(name string, reference bool) func(float64) source {
		faults := generators.Faults()
		fault := faults[slices.IndexFunc(faults, func(c generators.Change) bool { return c.Name == name })]
		return func(percent float64) source {
			return source{"", func(rng *rand.Rand) (checks.Input, error) {
				in, err := cone.draw(rng)
				if err != nil {
					return in, err
				}
				night, err := fault.Apply(rng, in.Set, percent/100)
				if err != nil {
					return in, err
				}
				if in.Set = night.After; reference {
					in.Reference = night.Before
				}
				return in, nil
			}}
		}
	}
	// The last tenth of the rows are new, and some of those have lost the cone.
	grown := func(percent float64) source {
		return source{"", func(rng *rand.Rand) (checks.Input, error) {
			in, err := cone.draw(rng)
			if err != nil {
				return in, err
			}
			x, ids, old := mat.DenseCopyOf(in.Set.X), make([]string, n), n-n/10
			for i := range ids {
				if ids[i] = strconv.Itoa(i); float64(n-i) <= percent*float64(n-old)/100 {
					x.Set(i, 0, 0)
					unitLength(rng, i, x.RawRowView(i))
				}
			}
			return checks.Input{Set: &generators.Set{X: x, IDs: ids}, Reference: &generators.Set{X: x.Slice(0, old, 0, p), IDs: ids[:old]}}, nil
		}}
	}
	// The last tenth of the rows are edited, and some of those keep their vectors.
	edited := func(percent float64) source {
		return source{"", func(rng *rand.Rand) (checks.Input, error) {
			in, err := cone.draw(rng)
			if err != nil {
				return in, err
			}
			x, ids := mat.DenseCopyOf(in.Set.X), make([]string, n)
			texts := make([]string, n)
			for i := range ids {
				ids[i] = strconv.Itoa(i)
				if texts[i] = ids[i]; i >= n-n/10 {
					texts[i] += ", edited"
				}
				if i >= n-n/10 && float64(n-i) > percent*float64(n/10)/100 {
					slices.Reverse(x.RawRowView(i)[1:])
				}
			}
			return checks.Input{Set: &generators.Set{X: x, IDs: ids, Texts: texts}, Reference: &generators.Set{X: in.Set.X, IDs: ids, Texts: ids}}, nil
		}}
	}
	return []departure{
		{"health/lengths", "% by which 1 unit row in 10 is longer", []float64{4, 4.9, 5.1, 6}, faulty("stretched", false)},
		{"health/one-vector", "% of rows made one vector, with jitter", []float64{1, 1.1, 2}, faulty("one-vector", false)},
		{"health/near-copies", "% of rows added again at a cosine of 0.9999", []float64{50, 60, 65, 70, 80}, faulty("near-copies", false)},
		{"health/dead-dims", "% of dimensions made 0", []float64{20, 21, 25}, faulty("padded-with-zeros", false)},
		{"health/strays", "% of rows made random", []float64{1, 1.1, 1.2, 1.5, 2, 3}, faulty("random-vectors", false)},
		{"drift/rows", "100 × (1 − cosine), in 1 row of 5", []float64{0.02, 0.025, 0.03, 0.04, 0.05, 0.1}, faulty("slightly-off", true)},
		{"drift/new-rows", "% of 100 new rows made random", []float64{10, 12, 15, 20, 30, 50}, grown},
		{"drift/stale", "% of 100 edited rows not embedded again", []float64{10, 11, 12, 15}, edited},
		{"drift/missing", "% of ids dropped", []float64{10, 10.1, 11}, faulty("stopped-early", true)},
		{"drift/dims", "% of dimensions cut", []float64{0, 1}, faulty("truncated", true)},
	}
}
