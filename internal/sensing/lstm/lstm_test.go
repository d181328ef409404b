package lstm

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestCellFollowsItsWeights(t *testing.T) {
	gate := func(w, u, bias float64) Gate {
		return Gate{mat.NewDense(1, 1, []float64{w}), mat.NewDense(1, 1, []float64{u}), []float64{bias}}
	}
	// h is 0·0 + 3·2 = 6, and then (2 + 6)·6 + (6 + 3)·(4 − 6) = 30.
	cell := Cell{Forget: gate(1, 1, 0), Input: gate(0, 1, 3), Candidate: gate(2, -1, 0)}
	if got := cell.Run([][]float64{{1}, {2}}); !slices.Equal(got, []float64{30}) {
		t.Errorf("got %v, want 30", got)
	}
}

func TestSummingInOneDimension(t *testing.T) {
	want := []float64{2 + 3 + 5 + 7, 2*3 + 3*5 + 5*7, 2*3*5 + 3*5*7, 7, 5 * 7}
	if got := Summing(3, 1).Run([][]float64{{2}, {3}, {5}, {7}}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
