package pilot

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

const (
	// Folds is the number of parts in the cross-validation of logistic regression.
	Folds = 5
	// The penalties fall by penaltyStep from one that leaves only the classes' means, to one that all but interpolates.
	mostPenalty, leastPenalty, penaltyStep = 16.0, 1e-4, 4
	// interceptValue fills the intercept's column. Beside rows of variance 1, it leaves the intercept all but unpenalised.
	interceptValue = 30
)

// LogisticHits returns 1 for each row that L2-regularised multinomial logistic regression gives its own
// class when trained on the other folds, and 0 for the others. The penalty is that with the least
// held-out loss, which follows the pilot's luck far less than the best accuracy would.
//
// The rows x are centred, with a total variance of 1. A group's rows share a fold.
func LogisticHits(ctx context.Context, x *mat.Dense, class []int, groups [][]int) ([]float64, error) {
	n, count := len(class), slices.Max(class)+1
	m := softmax{x: new(mat.Dense), class: class, fold: dealFolds(class, groups)}
	m.x.Augment(x, mat.NewDense(n, 1, slices.Repeat([]float64{interceptValue}, n)))
	_, width := m.x.Dims()
	gram := linalg.New(width, width)
	linalg.LowerGram(gram, m.x.T())
	var weights [Folds]*mat.Dense
	for k := range weights {
		weights[k] = mat.NewDense(count, width, nil)
	}
	var best []float64
	least, chances := math.Inf(1), make([]float64, count)
	for penalty := mostPenalty; penalty > leastPenalty; penalty /= penaltyStep {
		if err := m.setPenalty(gram, penalty); err != nil {
			return nil, err
		}
		hits, loss := make([]float64, n), 0.0
		for k, w := range weights {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			scores := m.fit(w, k)
			for i, c := range class {
				if m.fold[i] != k {
					continue
				}
				if loss += crossEntropy(chances, scores.RawRowView(i), c); floats.MaxIdx(chances) == c {
					hits[i] = 1
				}
			}
		}
		if best != nil && loss >= least {
			break
		}
		best, least = hits, loss
	}
	return best, nil
}

// dealFolds gives each group in turn to the fold that has the fewest rows of its first row's class.
func dealFolds(class []int, groups [][]int) []int {
	fold, held := make([]int, len(class)), make([][Folds]float64, slices.Max(class)+1)
	for _, rows := range partition(len(class), groups) {
		k := floats.MinIdx(held[class[rows[0]]][:])
		for _, i := range rows {
			fold[i] = k
			held[class[i]][k]++
		}
	}
	return fold
}

// crossEntropy writes the chances that scores give the classes, and returns the loss for one class.
func crossEntropy(chances, scores []float64, class int) float64 {
	top := floats.Max(scores)
	for c, s := range scores {
		chances[c] = math.Exp(s - top)
	}
	sum := floats.Sum(chances)
	floats.Scale(1/sum, chances)
	return math.Log(sum) + top - scores[class]
}
