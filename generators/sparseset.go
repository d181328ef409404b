package generators

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

// Sparse draws n unlabelled rows in p dimensions that resemble tf-idf vectors,
// as a control: most pairs share no entry, so their distances are far from
// those of any Gaussian set. A row counts the given number of draws from a Zipf
// law, weights rare columns up, and has length 1. X is a [*mat.Dense].
func Sparse(rng *rand.Rand, n, p, draws int) (*Set, error) {
	if n < 1 || p < 1 || draws < 1 {
		return nil, fmt.Errorf("rows, dimensions and draws must each be at least 1, not %d, %d and %d", n, p, draws)
	}
	// The offset stands for the stop words that such vectors leave out.
	const exponent, offset = 1.05, 50
	zipf := rand.NewZipf(rng, exponent, offset, uint64(p-1))
	x := mat.NewDense(n, p, nil)
	for i := range n {
		row := x.RawRowView(i)
		for range draws {
			j := zipf.Uint64()
			row[j] += math.Log(float64(j + offset))
		}
		floats.Scale(1/floats.Norm(row, 2), row)
	}
	return &Set{Name: "sparse set", X: x}, nil
}

// SparseSets is the rapid generator of [Sparse] sets: 50 to 300 rows of 2 to 8
// draws, in 200 to 1,000 dimensions.
func SparseSets() *rapid.Generator[*Set] {
	return seededDraws(func(t *rapid.T, rng *rand.Rand) (*Set, error) {
		n, p := 50*rapid.IntRange(1, 6).Draw(t, "rows/50"), 200*rapid.IntRange(1, 5).Draw(t, "dims/200")
		return Sparse(rng, n, p, rapid.IntRange(2, 8).Draw(t, "draws"))
	})
}
