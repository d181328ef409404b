package learners

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// lloydRounds is scikit-learn's limit. Rows settle in a tenth of it, unless rounding makes them cycle.
const lloydRounds = 300

// twoMeans returns the side, ±1, of each centred row. Lloyd's algorithm starts from the signs of the first
// principal component, which solves the relaxed problem (Ding and He, 2004), so it needs no restarts.
func twoMeans(z *mat.Dense) ([]float64, error) {
	n, width := z.Dims()
	scores, sides := make([]float64, n), make([]float64, n)
	_, vectors, err := linalg.Lanczos(width, 1, func(dst, v []float64) {
		linalg.MulVec(scores, z, v)
		linalg.MulVec(dst, z.T(), scores)
	})
	if err != nil {
		return sides, err
	}
	linalg.MulVec(scores, z, vectors.RawRowView(0))
	// The rows sum to 0, so both centres lie along the signed sum of the rows.
	sum, balance, border := make([]float64, width), 0.0, 0.0
	for range lloydRounds {
		moved := false
		for i, score := range scores {
			if side := math.Copysign(1, score-border); side != sides[i] {
				linalg.Axpy(side-sides[i], z.RawRowView(i), sum)
				balance, sides[i], moved = balance+side-sides[i], side, true
			}
		}
		if !moved || math.Abs(balance) == float64(n) {
			break
		}
		// The centres are sum/(n + balance) and −sum/(n − balance).
		border = linalg.Dot(sum, sum) * (1/(float64(n)+balance) - 1/(float64(n)-balance)) / 2
		linalg.MulVec(scores, z, sum)
	}
	return sides, nil
}
