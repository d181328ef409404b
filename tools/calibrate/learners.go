package main

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/linalg"
)

// A learner returns scores for the test rows, which are positive for class 1. It has the settings
// of universality/learners and another algorithm, and takes rows that are centred, with a total variance of 1.
type learner func(train, test draw) ([]float64, error)

// accuracy returns the learner's mean accuracy when trained on one draw and tested on the next.
func (l learner) accuracy(draws []draw) (mean float64, _ error) {
	for k := range draws {
		train, test := standardised(draws[k], draws[(k+1)%len(draws)])
		scores, err := l(train, test)
		if err != nil {
			return 0, err
		}
		right, _ := shareRight(scores, test.class)
		mean += right / float64(len(draws))
	}
	return mean, nil
}

// standardised returns both draws less the first's mean, and over the root of its total variance.
func standardised(train, test draw) (draw, draw) {
	centre, total := make([]float64, train.x.RawMatrix().Cols), 0.0
	for j := range centre {
		mean, variance := stat.PopMeanVariance(mat.Col(nil, j, train.x), nil)
		centre[j], total = mean, total+variance
	}
	moved := func(d draw) draw {
		var x mat.Dense
		x.Apply(func(_, j int, v float64) float64 { return (v - centre[j]) / math.Sqrt(total) }, d.x)
		return draw{&x, d.class}
	}
	return moved(train), moved(test)
}

// everyOther returns half of the rows, as many as one of the check's two folds, with their labels ±1.
func everyOther(d draw) (x *mat.Dense, y []float64) {
	x = mat.NewDense(len(d.class)/2, d.x.RawMatrix().Cols, nil)
	for i := range len(d.class) / 2 {
		x.SetRow(i, d.x.RawRowView(2*i))
		y = append(y, float64(2*d.class[2*i]-1))
	}
	return x, y
}

// newtonLogistic minimises ‖w‖²/2 + 10·Σ log(1 + exp(−y·w·x)), where x ends in a 1.
func newtonLogistic(train, test draw) ([]float64, error) {
	withOnes := func(x *mat.Dense) *mat.Dense {
		var z mat.Dense
		z.Augment(x, mat.NewVecDense(x.RawMatrix().Rows, slices.Repeat([]float64{1}, x.RawMatrix().Rows)))
		return &z
	}
	half, y := everyOther(train)
	x := withOnes(half)
	width := x.RawMatrix().Cols
	w := mat.NewVecDense(width, nil)
	for range 50 {
		gradient, weighted := mat.VecDenseCopyOf(w), mat.DenseCopyOf(x)
		for i := range y {
			wrong := 1 / (1 + math.Exp(y[i]*mat.Dot(w, x.RowView(i))))
			gradient.AddScaledVec(gradient, -10*y[i]*wrong, x.RowView(i))
			floats.Scale(10*wrong*(1-wrong), weighted.RawRowView(i))
		}
		if gradient.Norm(2) < 1e-4 {
			return mat.Col(nil, 0, linalg.Mul(withOnes(test.x), mat.DenseCopyOf(w))), nil
		}
		hessian := linalg.Mul(x.T(), weighted)
		for j := range width {
			hessian.Set(j, j, hessian.At(j, j)+1)
		}
		if err := gradient.SolveVec(hessian, gradient); err != nil {
			return nil, err
		}
		w.SubVec(w, gradient)
	}
	return nil, errors.New("logistic regression did not converge")
}

// marginSVM climbs the dual with C = 1 one weight at a time. The intercept is the
// multiplier of the constraint that the signed weights sum to 0, by the augmented Lagrangian.
func marginSVM(train, test draw) ([]float64, error) {
	x, y := everyOther(train)
	within, across := squared(x, x), squared(test.x, x)
	for _, k := range []*mat.Dense{within, across} {
		linalg.Exp(k.RawMatrix().Data, k.RawMatrix().Data, -1)
	}
	const stiffness = 0.1
	weights, intercept, sum := make([]float64, len(y)), 0.0, 0.0
	for range 10_000 {
		var moved float64
		for i, old := range weights {
			slope := y[i] - linalg.Dot(within.RawRowView(i), weights) - intercept - stiffness*sum
			weights[i] = y[i] * min(max(y[i]*(old+slope/(1+stiffness)), 0), 1)
			sum, moved = sum+weights[i]-old, max(moved, math.Abs(weights[i]-old))
		}
		if intercept += stiffness * sum; max(moved, math.Abs(sum)) < 1e-3 {
			scores := make([]float64, len(test.class))
			linalg.MulVec(scores, across, weights)
			floats.AddConst(intercept, scores)
			return scores, nil
		}
	}
	return nil, errors.New("the SVM did not converge")
}

// twoMeans clusters the test rows themselves, by Lloyd's algorithm from the signs
// of their first principal component, and names the clusters to suit the labels.
func twoMeans(_, test draw) ([]float64, error) {
	test, _ = standardised(test, test)
	var m moments
	n, dims := test.x.Dims()
	if err := m.measure(test.x.RawMatrix().Data, dims); err != nil {
		return nil, err
	}
	scores, last := make([]float64, n), make([]float64, n)
	linalg.MulVec(scores, test.x, mat.Col(nil, dims-1, m.root))
	for !slices.Equal(scores, last) {
		copy(last, scores)
		centres, sizes := mat.NewDense(2, dims, nil), [2]float64{}
		for i, score := range scores {
			side := int(1+math.Copysign(1, score)) / 2
			floats.Add(centres.RawRowView(side), test.x.RawRowView(i))
			sizes[side]++
		}
		centres.Apply(func(side, _ int, v float64) float64 { return v / sizes[side] }, centres)
		t := squared(centres, test.x)
		floats.SubTo(scores, t.RawRowView(0), t.RawRowView(1))
	}
	if right, _ := shareRight(scores, test.class); right < 0.5 {
		floats.Scale(-1, scores)
	}
	return scores, nil
}

func fiveNeighbours(train, test draw) ([]float64, error) {
	t, votes := squared(test.x, train.x), make([]float64, len(test.class))
	for i := range votes {
		for range 5 {
			nearest := floats.MinIdx(t.RawRowView(i))
			votes[i] += float64(2*train.class[nearest] - 1)
			t.Set(i, nearest, math.Inf(1))
		}
	}
	return votes, nil
}
