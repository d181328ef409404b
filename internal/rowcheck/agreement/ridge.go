package agreement

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// penalty is the ridge penalty, for texts and vectors of unit norm.
const penalty = 0.5

// A ridge is the regression of the targets Z on the bags B, from which rows can be left out
// without a second factorisation. H = (BBᵀ + penalty·I)⁻¹ is RᵀR, with R lower triangular.
type ridge struct {
	targets, root *mat.Dense
	// whole is RZ, and rest the same once the last rows to be left out have their predictions for targets.
	whole, rest *mat.Dense
}

// newRidge takes the lower triangle of BBᵀ, and spoils it.
func newRidge(gram, targets *mat.Dense) (*ridge, error) {
	for i := range gram.RawMatrix().Rows {
		gram.RawRowView(i)[i] += penalty
	}
	if err := linalg.Cholesky(gram); err != nil {
		return nil, err
	}
	linalg.InvertLower(gram)
	whole := linalg.Mul(gram, targets)
	return &ridge{targets, gram, whole, whole}, nil
}

// dual returns the weights of the rows in a prediction, which are 0 for those that were last left out.
func (r *ridge) dual() *mat.Dense { return linalg.Mul(r.root.T(), r.rest) }

// leaveOneOut predicts each row from all the others, as Zi − (HZ)i/Hii.
func (r *ridge) leaveOneOut() *mat.Dense {
	predicted, diagonal := linalg.Mul(r.root.T(), r.whole), make([]float64, r.root.RawMatrix().Rows)
	for i := range diagonal {
		for j, x := range r.root.RawRowView(i)[:i+1] {
			diagonal[j] += x * x
		}
	}
	for i, h := range diagonal {
		floats.AddScaledTo(predicted.RawRowView(i), r.targets.RawRowView(i), -1/h, predicted.RawRowView(i))
	}
	return predicted
}

// leaveOut predicts the rows D from all the others, as Z_D − H_DD⁻¹(HZ)_D.
func (r *ridge) leaveOut(rows []int) (*mat.Dense, error) {
	if r.rest = r.whole; len(rows) == 0 {
		return nil, nil
	}
	n := r.root.RawMatrix().Rows
	columns, block := linalg.New(n, len(rows)), linalg.New(len(rows), len(rows))
	for i := range n {
		from, to := r.root.RawRowView(i), columns.RawRowView(i)
		for a, j := range rows {
			to[a] = from[j]
		}
	}
	linalg.LowerGram(block, columns.T())
	if err := linalg.Cholesky(block); err != nil {
		return nil, err
	}
	linalg.InvertLower(block)
	predicted := linalg.Mul(block.T(), linalg.Mul(block, linalg.Mul(columns.T(), r.whole)))
	r.rest = mat.DenseCopyOf(r.whole)
	linalg.Gemm(-1, columns, predicted, 1, r.rest)
	for a, i := range rows {
		floats.SubTo(predicted.RawRowView(a), r.targets.RawRowView(i), predicted.RawRowView(a))
	}
	return predicted, nil
}
