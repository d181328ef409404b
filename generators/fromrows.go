package generators

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/dataset/summary"
)

// Tags say what is known of some rows. Each list is nil, or has a string for each row; see [Set].
type Tags struct{ IDs, Labels, Groups, Texts []string }

// FromRows returns the set of some vectors, as an embedding client returns them.
// A nil or empty row stands for a request that failed, and counts as not finite.
// The vectors are not copied, so they must not change while the set is in use.
func FromRows[T float32 | float64](name string, rows [][]T, tags Tags) (*Set, error) {
	x := &rowSlices[T]{rows: rows}
	for i, row := range rows {
		if x.dims == 0 {
			x.dims = len(row)
		}
		if len(row) != 0 && len(row) != x.dims {
			return nil, fmt.Errorf("%s: row %d: expected %d values, as in the rows before, but found %d", name, i, x.dims, len(row))
		}
	}
	err := summary.Table{X: x, Labels: tags.Labels, IDs: tags.IDs, Groups: tags.Groups}.Check()
	switch {
	case x.dims == 0:
		err = errors.New("expected vectors, but found none")
	case tags.Texts != nil && len(tags.Texts) != len(rows):
		err = fmt.Errorf("the set has %d rows, but %d texts", len(rows), len(tags.Texts))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &Set{Name: name, X: x, Labels: tags.Labels, IDs: tags.IDs, Groups: tags.Groups, Texts: tags.Texts}, nil
}

// rowSlices is a matrix in the caller's memory.
type rowSlices[T float32 | float64] struct {
	rows [][]T
	dims int
}

func (r *rowSlices[T]) Dims() (n, p int) { return len(r.rows), r.dims }
func (r *rowSlices[T]) T() mat.Matrix    { return mat.Transpose{Matrix: r} }

func (r *rowSlices[T]) At(i, j int) float64 {
	if len(r.rows[i]) == 0 {
		return math.NaN()
	}
	return float64(r.rows[i][j])
}
