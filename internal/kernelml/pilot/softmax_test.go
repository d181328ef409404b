package pilot

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats/seed"
)

func TestSoftmaxFindsTheMinimumThatAGeneralSolverDoes(t *testing.T) {
	const n, width, count, penalty = 60, 4, 3, 0.1
	rng, m := seed.Rand(1, "softmax"), softmax{x: mat.NewDense(n, width, nil)}
	for i := range n {
		m.class = append(m.class, i%count)
	}
	m.x.Apply(func(i, j int, _ float64) float64 {
		return (rng.NormFloat64() + float64(m.class[i]*j%3)) / float64(1+j*j)
	}, m.x)
	m.fold = dealFolds(m.class, nil)
	objective := func(w []float64) float64 {
		sum := penalty * floats.Dot(w, w) / 2
		for i, own := range m.class {
			score := func(c int) float64 { return floats.Dot(w[c*width:(c+1)*width], m.x.RawRowView(i)) }
			if m.fold[i] != 0 {
				sum += floats.LogSumExp([]float64{score(0), score(1), score(2)}) - score(own)
			}
		}
		return sum
	}
	want, err := optimize.Minimize(optimize.Problem{Func: objective}, make([]float64, count*width), nil, &optimize.NelderMead{SimplexSize: 2})
	if err != nil {
		t.Fatal(err)
	}
	gram, w := linalg.New(width, width), mat.NewDense(count, width, nil)
	linalg.LowerGram(gram, m.x.T())
	if err := m.setPenalty(gram, penalty); err != nil {
		t.Fatal(err)
	}
	m.fit(w, 0)
	if got := objective(data(w)); math.Abs(got-want.F) > 10*leastGain*want.F {
		t.Errorf("the objective is %g, and the least is %g", got, want.F)
	}
}

func TestAGroupStaysInOneFold(t *testing.T) {
	fold := dealFolds([]int{0, 1, 0, 1, 0, 1, 0, 0}, [][]int{{0, 3, 4}, {2, 7}})
	if fold[0] != fold[3] || fold[0] != fold[4] || fold[2] != fold[7] || fold[0] == fold[2] {
		t.Errorf("the folds are %v", fold)
	}
}
