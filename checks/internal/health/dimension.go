package health

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/kernelml/prep"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats"
)

// leastRank is the fewest directions that hold 99.9% of the variance of a sound set of 40 dimensions or more.
const leastRank = 10

// A dimension is the effective dimension of a set, with its rank up to leastRank.
type dimension struct {
	stats.Estimate
	rank int
}

// rankOf returns how many directions, up to leastRank, hold 99.9% of the trace of
// a scatter matrix, which it overwrites. Each step of Cholesky's factorisation, at the
// largest pivot, takes out one direction; the best directions would need no more steps.
func rankOf(scatter *mat.Dense) (rank int) {
	q, _ := scatter.Dims()
	for rest := 1e-3 * mat.Trace(scatter); rank < leastRank && mat.Trace(scatter) > rest; rank++ {
		pivot := 0
		for j := range q {
			if scatter.At(j, j) > scatter.At(pivot, pivot) {
				pivot = j
			}
		}
		column := slices.Clone(scatter.RawRowView(pivot))
		for j, v := range column {
			linalg.Axpy(-v/column[pivot], column, scatter.RawRowView(j))
		}
	}
	return rank
}

// dimensionOf returns (tr C)²/tr C² over all the usable rows, with its
// interval. It is 0 if they are all the same.
func dimensionOf(set *generators.Set) (dimension, error) {
	// Seen through m rows, 1/d is too large by 1/m. The input's own 1/n stays in.
	s, x := set.Summary, set.X
	bias := 1/float64(len(s.Index)) - 1/float64(s.Usable)
	if s.Sketch != nil {
		x, bias = s.Sketch, 1/float64(s.Sketch.RawMatrix().Rows)
	}
	centred, err := prep.Prepare(x, nil, prep.Options{})
	if errors.Is(err, prep.ErrDegenerate) {
		return dimension{}, nil
	} else if err != nil {
		return dimension{}, err
	}
	z := centred.X
	m, q := z.Dims()
	scatter := mat.NewDense(q, q, nil)
	linalg.Gram(scatter, z.T())
	entries := scatter.RawMatrix().Data
	trace, square := mat.Trace(scatter), linalg.Dot(entries, entries)

	// A row's influence is the derivative of log(square/trace²) in its weight.
	weighted, variance := linalg.Mul(z, scatter), 0.0
	for i := range m {
		row := z.RawRowView(i)
		influence := 2 * (linalg.Dot(row, weighted.RawRowView(i))/square - linalg.Dot(row, row)/trace)
		variance += influence * influence
	}
	at := func(deviations float64) float64 {
		inverse := square/(trace*trace)*math.Exp(deviations*math.Sqrt(variance)) - bias
		return 1 / min(1, max(inverse, 1/float64(min(s.Dims, s.Usable))))
	}
	return dimension{stats.Estimate{Value: at(0), Low: at(3), High: at(-3)}, rankOf(scatter)}, nil
}
