package sensing

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/kernelml/logistic"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/sensing/sparse"
)

// A learningTask has m examples to train on, and after them those to test on.
type learningTask struct {
	columns *mat.Dense
	x       []sparse.Vector
	m       int
	best    []float64 // w0
}

// fourScores are the scores of w0, ŵ0, Aŵ0 and ŵ on the test examples.
type fourScores struct{ best, fitted, carried, compressed []float64 }

func (t learningTask) scores(ctx context.Context, rng *rand.Rand, c float64) (s fourScores, err error) {
	v, d := t.columns.Dims()
	sums, y, train := mat.NewDense(len(t.x), d, nil), make([]float64, len(t.x)), rng.Perm(t.m)
	plain, compressed := logistic.Sparse(t.x, v), logistic.Dense(sums)
	for i, x := range t.x {
		sums.SetRow(i, sparse.Measure(t.columns, x))
		y[i] = math.Copysign(1, logistic.Sigmoid(plain.Dot(i, t.best))-rng.Float64())
	}
	fitted, errPlain := logistic.Fit(ctx, rng, plain, y, train, c)
	w, errCompressed := logistic.Fit(ctx, rng, compressed, y, train, c)
	if err := cmp.Or(errPlain, errCompressed); err != nil {
		return s, err
	}
	carried := make([]float64, d)
	linalg.MulVec(carried, t.columns.T(), fitted)
	for i := t.m; i < len(t.x); i++ {
		s.best, s.fitted = append(s.best, plain.Dot(i, t.best)), append(s.fitted, plain.Dot(i, fitted))
		s.carried, s.compressed = append(s.carried, compressed.Dot(i, carried)), append(s.compressed, compressed.Dot(i, w))
	}
	return s, nil
}

// loss returns the mean loss of some scores, over both labels in their true proportions.
func (s fourScores) loss(scores []float64) (sum float64) {
	for i, score := range scores {
		chance := logistic.Sigmoid(s.best[i])
		sum += chance*logistic.Loss(score) + (1-chance)*logistic.Loss(-score)
	}
	return sum / float64(len(scores))
}
