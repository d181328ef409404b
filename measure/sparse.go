package measure

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/sensing/rip"
	"example.com/embedverify/internal/sensing/sparse"
)

// A Solver is a way to find a sparse x with Ax = b. The zero value is basis pursuit.
type Solver struct {
	// Greedy asks for orthogonal matching pursuit.
	Greedy bool
	// NonNegative confines the search to x ≥ 0.
	NonNegative bool
}

// ErrNoSolution is the error of a solver that gave up, as it must when Ax = b has no solution.
var ErrNoSolution = errors.New("the solver found no solution")

// Recover returns the solver's x. Words is Aᵀ: it has a row for each entry of x.
func (s Solver) Recover(ctx context.Context, words mat.Matrix, b []float64) ([]float64, error) {
	columns, err := dense(words)
	if err = errors.Join(err, finite(b)); err != nil {
		return nil, err
	}
	count, dims := columns.Dims()
	if len(b) != dims {
		return nil, fmt.Errorf("b has %d entries, and the words have %d dimensions", len(b), dims)
	}
	solutions, err := sparse.Solve(ctx, columns, [][]float64{b}, sparse.Method{Greedy: s.Greedy, NonNegative: s.NonNegative}, nil)
	if err != nil {
		return nil, err
	}
	if !solutions[0].Converged {
		return nil, ErrNoSolution
	}
	x := make([]float64, count)
	for i, j := range solutions[0].X.Index {
		x[j] = solutions[0].X.Value[i]
	}
	return x, nil
}

// Isometry returns δk, the least δ with (1 − δ)‖x‖² ≤ ‖Ax‖² ≤ (1 + δ)‖x‖² for every
// x with k entries that are not zero. Words is Aᵀ. It tries every set of k
// words, and returns an error if there are too many.
func Isometry(words mat.Matrix, k int) (float64, error) {
	columns, err := dense(words)
	if err != nil {
		return 0, err
	}
	return rip.Exact(columns, k)
}
