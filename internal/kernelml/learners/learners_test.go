package learners

import (
	"context"
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/kernelml/kernel"
)

// waves returns a task that any language can repeat: row i has the entries sin((i + 1)²(j + 1)), and every third row is shifted.
// Another class, far away, comes first and must not count.
func waves(scale, offset float64) Task {
	const others, n, p = 7, 240, 6
	task := Task{X: mat.NewDense(others+n, p, nil), Distances: mat.NewDense(others+n, others+n, nil)}
	for i := range n {
		class := 1 - min(1, i%3)
		for j := range p {
			task.X.Set(others+i, j, offset+scale*(math.Sin(float64((i+1)*(i+1)*(j+1)))+0.2*float64(class*j)))
		}
		task.Rows, task.Class = append(task.Rows, others+i), append(task.Class, class)
	}
	kernel.SquaredDistances(task.Distances, task.X)
	return task
}

func TestAccuraciesAreScikitLearns(t *testing.T) {
	// Rows right of 240, from LogisticRegression(C=10, solver="liblinear"), SVC(gamma=1),
	// KMeans from the same start, and KNeighborsClassifier() leaving one out.
	want := [Count]float64{208, 222, 205, 226}
	for _, task := range []Task{waves(1, 0), waves(0.01, 3)} {
		got, err := task.Accuracies(t.Context())
		for l := range Count {
			if err != nil || math.Round(240*got[l]) != want[l] {
				t.Errorf("%v: got %g, %v; want %g", l, 240*got[l], err, want[l])
			}
		}
	}
}

func TestClassesThatAreEachOnePointAreToldApart(t *testing.T) {
	task := waves(1, 0)
	for i, row := range task.Rows {
		clear(task.X.RawRowView(row))
		task.X.Set(row, 0, float64(task.Class[i]))
	}
	kernel.SquaredDistances(task.Distances, task.X)
	if got, err := task.Accuracies(t.Context()); err != nil || got != [Count]float64{1, 1, 1, 1} {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := waves(1, 0).Accuracies(ctx); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
