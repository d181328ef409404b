package measure

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/kernelml/lssvm"
	"example.com/embedverify/internal/stats"
)

// LSSVM trains the least-squares support vector machine g(x) = αᵀk(x) + b on the
// kernel matrix k of n rows, with labels y of −1 or +1 and the ridge n/γ.
// The kernel need not be positive definite.
func LSSVM(k mat.Matrix, y []float64, gamma float64) (alpha []float64, b float64, err error) {
	matrix, err := training(k, y, gamma)
	if err != nil {
		return nil, 0, err
	}
	m, err := lssvm.Train(matrix, y, gamma)
	return m.Alpha, m.B, err
}

// LeaveOneOut returns each row's score under the classifier of [LSSVM] trained on the
// other rows, with the ridge held at n/γ. Where the ridge dominates the kernel,
// as at γ = 1, the scores are within 1% of their spread; elsewhere they are exact.
func LeaveOneOut(k mat.Matrix, y []float64, gamma float64) ([]float64, error) {
	matrix, err := training(k, y, gamma)
	if err != nil {
		return nil, err
	}
	return lssvm.LeaveOneOut(matrix, y, gamma)
}

func training(k mat.Matrix, y []float64, gamma float64) (*mat.Dense, error) {
	matrix, err := symmetric(k)
	if err != nil {
		return nil, err
	}
	n, _ := k.Dims()
	switch other := slices.IndexFunc(y, func(label float64) bool { return label != 1 && label != -1 }); {
	case len(y) != n || n < 2:
		return nil, fmt.Errorf("there are %d rows and %d labels, and must be as many of each, at least 2", n, len(y))
	case other >= 0:
		return nil, fmt.Errorf("a label must be −1 or +1, not %g", y[other])
	case gamma <= 0 || !stats.Finite(gamma):
		return nil, fmt.Errorf("γ must be positive and finite, not %g", gamma)
	}
	return matrix, nil
}
