package nearcopy

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/stats/seed"
)

// copies returns the squared distances between n rows, of which row i is a noisy copy of original i mod originals.
func copies(n, originals int) *mat.Dense {
	const p = 60
	rng, x := seed.Rand(1, "copies"), mat.NewDense(n, p, nil)
	for i := range n {
		for j := range p {
			if v := rng.NormFloat64(); i < originals {
				x.Set(i, j, v)
			} else {
				x.Set(i, j, x.At(i%originals, j)+0.2*v)
			}
		}
	}
	squared := mat.NewDense(n, n, nil)
	kernel.SquaredDistances(squared, x)
	return squared
}

func TestGroupsAreThePlantedOnes(t *testing.T) {
	for _, c := range []struct{ rows, originals, want int }{
		{300, 300, 300}, {300, 100, 100}, {300, 280, 280}, {300, 15, 15},
		{Neighbour, 10, Neighbour}, {1, 1, 1},
	} {
		group, count := Groups(copies(c.rows, c.originals), slices.Repeat([]int{Neighbour}, c.rows))
		if count != c.want {
			t.Fatalf("%+v: %d groups", c, count)
		}
		for i, g := range group {
			if g != i%c.want {
				t.Fatalf("%+v: row %d is in group %d", c, i, g)
			}
		}
	}
}

func TestNearestKeepsTheLeast(t *testing.T) {
	n := make(Nearest, 0, 3)
	for _, d := range []float64{5, 1, 9, 4, 1, 7} {
		n.Offer(d)
	}
	if !slices.Equal(n, Nearest{1, 1, 4}) {
		t.Errorf("kept %v", n)
	}
}
