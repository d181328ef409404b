package theorems

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/checks/prove"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/lssvm"
)

// refit solves [K + ridge·I, 1; 1ᵀ, 0]·[α; b] = [y; 0] for each column of y,
// without the scored row and some others. It returns that row's scores, and the intercepts.
func refit(k, y *mat.Dense, ridge float64, scored int, others ...int) (scores, intercepts []float64, err error) {
	n, classifiers := y.Dims()
	var kept []int
	for i := range n {
		if i != scored && !slices.Contains(others, i) {
			kept = append(kept, i)
		}
	}
	m := len(kept)
	system, labels, row := mat.NewDense(m+1, m+1, nil), mat.NewDense(m+1, classifiers, nil), mat.NewDense(1, m+1, nil)
	kernel.Block(system, k, kept)
	for a, i := range kept {
		system.Set(a, a, system.At(a, a)+ridge)
		system.Set(a, m, 1)
		system.Set(m, a, 1)
		labels.SetRow(a, y.RawRowView(i))
		row.Set(0, a, k.At(scored, i))
	}
	row.Set(0, m, 1)
	var solution, product mat.Dense
	if err := solution.Solve(system, labels); err != nil {
		return nil, nil, err
	}
	product.Mul(row, &solution)
	return product.RawRowView(0), solution.RawRowView(m), nil
}

// oneAgainstRest returns the labels of a classifier for each class. With two classes, the second is the usual one.
func oneAgainstRest(class []int) *mat.Dense {
	y := mat.NewDense(len(class), slices.Max(class)+1, nil)
	floats.AddConst(-1, y.RawMatrix().Data)
	for i, a := range class {
		y.Set(i, a, 1)
	}
	return y
}

// refitted holds a set's leave-one-out scores, and those of real refits.
type refitted struct {
	heldOut
	// margins are the refits' scores less the mean of the other labels.
	want, margins, intercepts []float64
}

func (s mixtureCase) refitted(k *mat.Dense, class []int) (r refitted, err error) {
	if r.heldOut, err = s.score(k, class); err != nil {
		return r, err
	}
	y := oneAgainstRest(class)
	for i := range class {
		scores, intercepts, err := refit(k, y, float64(s.n)/s.gamma, i)
		if err != nil {
			return r, err
		}
		r.want, r.intercepts = append(r.want, scores[1]), append(r.intercepts, intercepts[1])
		r.margins = append(r.margins, scores[1]-stat.Mean(slices.Delete(mat.Col(nil, 1, y), i, i+1), nil))
	}
	return r, nil
}

// accuracyFigures compares both accuracies with a count of the refits that are right.
func (r refitted) accuracyFigures() []prove.Figure {
	right := map[bool][]float64{}
	for i, margin := range r.margins {
		right[r.y[i] > 0] = append(right[r.y[i] > 0], max(0, math.Copysign(1, margin*r.y[i])))
	}
	plain, balanced := lssvm.Accuracy(r.scores, r.thresholds, r.y)
	return []prove.Figure{
		prove.Near("the accuracy", plain, stat.Mean(slices.Concat(right[false], right[true]), nil), rounding),
		prove.Near("the balanced accuracy", balanced, (stat.Mean(right[false], nil)+stat.Mean(right[true], nil))/2, rounding),
	}
}
