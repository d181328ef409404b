package prepared

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/memory"
)

// Afford returns an error unless memory holds the sample x, its prepared rows,
// and so many more matrices with an entry for each pair of rows.
func Afford(ctx context.Context, x mat.Matrix, squares int) error {
	rows, dims := x.Dims()
	stored := dims
	if _, sparse := x.(mat.RowNonZeroDoer); sparse {
		stored = 0
	}
	err := memory.Afford(memory.Limit(ctx), rows, func(n int) float64 {
		// Preparing the rows takes a second copy of them, or their Gram matrix.
		return 8 * float64(n) * float64(stored+2*min(n, dims)+squares*n)
	})
	if err != nil {
		return check.BadInput(err)
	}
	return nil
}
