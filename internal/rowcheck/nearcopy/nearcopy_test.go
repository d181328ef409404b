package nearcopy

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/stats/seed"
)

// copies returns the squared distances between n rows, of which row i is a noisy copy of original i mod originals.
func copies(n, originals int, noise float64) *mat.Dense {
	const p = 60
	rng, x := seed.Rand(1, "copies"), mat.NewDense(n, p, nil)
	centres := mat.NewDense(originals, p, nil)
	centres.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, centres)
	x.Apply(func(i, j int, _ float64) float64 { return centres.At(i%originals, j) + noise*rng.NormFloat64() }, x)
	squared := mat.NewDense(n, n, nil)
	kernel.SquaredDistances(squared, x)
	return squared
}

func TestGroupsAreThePlantedOnes(t *testing.T) {
	for _, c := range []struct {
		rows, originals  int
		noise            float64
		copies, clusters int
	}{
		{300, 300, 0.2, 0, 0}, {300, 100, 0.2, 100, 100}, {300, 280, 0.2, 20, 20}, {300, 15, 0.2, 15, 15},
		{1000, 20, 0.05, 20, 20}, // more copies than Neighbour
		{300, 30, 0.55, 0, 30},   // topics
		{Neighbour, 10, 0.2, 0, 0}, {1, 1, 0.2, 0, 0},
	} {
		found := Find(copies(c.rows, c.originals, c.noise), slices.Repeat([]int{c.rows - 1}, c.rows))
		groups, clusters := found.Repeats, found.Clusters
		if few := c.rows <= Neighbour*c.originals; few != (len(found.Copies) == len(groups)) {
			t.Errorf("%+v: %d groups by the nearest rows alone", c, len(found.Copies))
		}
		if len(groups) != c.copies || len(clusters) != c.clusters {
			t.Errorf("%+v: %d groups and %d clusters", c, len(groups), len(clusters))
		}
		for _, rows := range groups {
			for k, i := range rows {
				if i != rows[0]+k*c.originals {
					t.Fatalf("%+v: the group %v", c, rows)
				}
			}
		}
	}
}
