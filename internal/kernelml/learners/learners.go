// Package learners measures how well four common methods tell two classes apart.
// Each depends only on the rows' distances, so a rotation or a shift changes nothing.
package learners

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/kernelml/logistic"
	"example.com/embedverify/internal/linalg"
)

// A Learner is one of the methods.
type Learner int

const (
	// Logistic is L2-regularised logistic regression, cross-validated in two folds.
	Logistic Learner = iota
	// SVM is the soft-margin support vector machine with an RBF kernel, in the same folds.
	SVM
	// KMeans is Lloyd's algorithm with two centres, which sees no labels.
	KMeans
	// Neighbours is the vote of the five nearest other rows.
	Neighbours
	// Count is the number of learners.
	Count
)

func (l Learner) String() string {
	return [Count]string{"logistic", "svm", "k-means", "neighbours"}[l]
}

// logisticC is the weight of each row's loss against ‖w‖²/2, for rows of total
// variance 1. Cross-validation on embeddings picks one from about 1 to 100.
const logisticC = 10

// A Task is two classes among some rows. Each class needs four rows, and they must not all be equal.
type Task struct {
	// X holds the rows, and Distances all their squared distances, in both triangles.
	X, Distances *mat.Dense
	// Rows lists those of the two classes, and Class gives each of them 0 or 1.
	Rows, Class []int
}

// Accuracies returns each learner's accuracy on the task, with its rows centred and scaled to a total variance of 1.
func (t Task) Accuracies(ctx context.Context) (accuracies [Count]float64, err error) {
	z, variance := t.scaled()
	n, width := z.Dims()
	y, folds, seen := make([]float64, n), [2][]int{}, [2]int{}
	for i, a := range t.Class {
		y[i], folds[seen[a]%2] = float64(2*a-1), append(folds[seen[a]%2], i)
		seen[a]++
	}
	for k, train := range folds {
		// The order of the updates does not move the optimum, so any stream will do.
		w, err := logistic.Fit(ctx, rand.New(rand.NewPCG(1, 1)), logistic.Dense(z), y, train, logisticC*float64(len(train)))
		if err != nil {
			return accuracies, err
		}
		scores, err := marginScores(ctx, func(dst []float64, i int) { t.kernelRow(dst, i, variance) }, y, train)
		if err != nil {
			return accuracies, err
		}
		for _, i := range folds[1-k] {
			accuracies[Logistic] += hit(y[i] * linalg.Dot(z.RawRowView(i), w))
			accuracies[SVM] += hit(y[i] * scores[i])
		}
	}
	sides, err := twoMeans(z.Slice(0, n, 0, width-1).(*mat.Dense))
	agreement := floats.Dot(sides, y)
	accuracies[KMeans] = (float64(n) + math.Abs(agreement)) / 2 // the sides are named to suit the labels
	for i := range n {
		accuracies[Neighbours] += hit(y[i] * t.vote(i, y))
	}
	for l := range accuracies {
		accuracies[l] /= float64(n)
	}
	return accuracies, err
}

func hit(margin float64) float64 {
	if margin > 0 {
		return 1
	}
	return 0
}

// scaled returns the task's rows at a total variance of 1, with a last column of ones for the intercept, and the variance that they had.
func (t Task) scaled() (z *mat.Dense, variance float64) {
	_, width := t.X.Dims()
	n := float64(len(t.Rows))
	z, centre := linalg.New(len(t.Rows), width+1), make([]float64, width)
	for _, row := range t.Rows {
		linalg.Axpy(1/n, t.X.RawRowView(row), centre)
	}
	for i, row := range t.Rows {
		centred := floats.SubTo(z.RawRowView(i)[:width], t.X.RawRowView(row), centre)
		variance += linalg.Dot(centred, centred) / n
	}
	for i := range t.Rows {
		floats.Scale(1/math.Sqrt(variance), z.RawRowView(i))
		z.Set(i, width, 1)
	}
	return z, variance
}

// kernelRow fills dst with exp(−‖xi − xj‖²/variance), which is scikit-learn's default kernel for centred rows.
func (t Task) kernelRow(dst []float64, i int, variance float64) {
	from := t.Distances.RawRowView(t.Rows[i])
	for j, row := range t.Rows {
		dst[j] = from[row]
	}
	linalg.Exp(dst, dst, -1/variance)
}

// vote returns the sum of the labels of row i's five nearest others. Of equally near rows, the first count.
func (t Task) vote(i int, y []float64) (sum float64) {
	const k = 5
	type neighbour struct{ distance, label float64 }
	var nearest [k]neighbour
	for place := range nearest {
		nearest[place].distance = math.Inf(1)
	}
	from := t.Distances.RawRowView(t.Rows[i])
	for j, row := range t.Rows {
		if d := from[row]; d < nearest[k-1].distance && j != i {
			place := k - 1
			for ; place > 0 && d < nearest[place-1].distance; place-- {
				nearest[place] = nearest[place-1]
			}
			nearest[place] = neighbour{d, y[j]}
		}
	}
	for _, n := range nearest {
		sum += n.label
	}
	return sum
}
