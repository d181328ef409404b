package learners

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/internal/linalg"
)

const (
	// svmC bounds each dual weight. It is scikit-learn's default.
	svmC = 1
	// svmGap is the violation of optimality at which training ends, on the scale of a margin of 1.
	svmGap = 0.01
)

// marginScores trains the soft-margin SVM on some rows, and returns the scores of all.
// The kernel has ones on its diagonal, and the labels are ±1.
//
// It is sequential minimal optimisation, with the choice of pairs of Fan, Chen and
// Lin (2005). Each step moves weight to the row whose score is furthest below its
// label, from the row that then lowers the objective most.
func marginScores(ctx context.Context, kernelRow func(dst []float64, i int), y []float64, train []int) ([]float64, error) {
	// A score is Σ weight·kernel + intercept, and a weight lies between 0 and svmC·y.
	weight, residual := make([]float64, len(y)), slices.Clone(y)
	roomUp := func(i int) float64 { return svmC*(y[i]+1)/2 - weight[i] }
	roomDown := func(i int) float64 { return weight[i] - svmC*(y[i]-1)/2 }
	up, down := make([]float64, len(y)), make([]float64, len(y))
	const leastCurve, leastRoom = 1e-12, 1e-12
	for ctx.Err() == nil {
		i, highest := 0, math.Inf(-1)
		for _, k := range train {
			if residual[k] > highest && roomUp(k) > leastRoom {
				i, highest = k, residual[k]
			}
		}
		kernelRow(up, i)
		j, gain, step, lowest := 0, 0.0, 0.0, math.Inf(1)
		for _, k := range train {
			if gap := highest - residual[k]; roomDown(k) > leastRoom {
				if residual[k] < lowest {
					lowest = residual[k]
				}
				if curve := 2 - 2*up[k] + leastCurve; gap > 0 && gap*gap > gain*curve {
					j, gain, step = k, gap*gap/curve, gap/curve
				}
			}
		}
		if !(highest-lowest > svmGap) {
			scores := floats.SubTo(up, y, residual)
			floats.AddConst((highest+lowest)/2, scores)
			return scores, nil
		}
		step = min(step, roomUp(i), roomDown(j))
		weight[i], weight[j] = weight[i]+step, weight[j]-step
		kernelRow(down, j)
		linalg.Axpy(-step, up, residual)
		linalg.Axpy(step, down, residual)
	}
	return nil, ctx.Err()
}
