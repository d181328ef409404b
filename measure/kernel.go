package measure

import (
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/kernelml/kernel"
)

// Kernel returns the matrix of f(‖xi − xj‖²/p), for the rows of x in p
// dimensions. With f(t) = t, those are the squared distances.
func Kernel(x mat.Matrix, f func(t float64) float64) (*mat.Dense, error) {
	rows, err := dense(x)
	if err != nil {
		return nil, err
	}
	// Distances come from inner products, which lose digits far from the origin.
	n, p := rows.Dims()
	for i := n - 1; i >= 0; i-- {
		floats.Sub(rows.RawRowView(i), rows.RawRowView(0))
	}
	k := mat.NewDense(n, n, nil)
	kernel.SquaredDistances(k, rows)
	k.Apply(func(_, _ int, t float64) float64 { return f(t / float64(p)) }, k)
	return k, nil
}

// Leading returns the count largest eigenvalues of the symmetric k, and their
// unit eigenvectors, one a row. It uses Lanczos's method, so a value that is
// exactly repeated may come fewer times than it occurs.
func Leading(k mat.Matrix, count int) (values []float64, vectors *mat.Dense, err error) {
	matrix, err := symmetric(k)
	if err != nil {
		return nil, nil, err
	}
	if n, _ := k.Dims(); count < 1 || count > n {
		return nil, nil, fmt.Errorf("a matrix of %d rows does not have %d eigenvalues", n, count)
	}
	return kernel.Leading(matrix, count)
}
