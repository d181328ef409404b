package sparse

import (
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// A whitening replaces Ax = b by TAx = Tb, where TA has nearly orthogonal rows.
// The solutions are the same, and are reached in fewer steps: word vectors
// share a few strong directions, which otherwise mislead the choice of columns.
type whitening struct {
	columns *mat.Dense
	t       *mat.Dense // nil for the identity
}

// whiten leaves A as it is unless the problems to be solved repay the work.
func whiten(columns *mat.Dense, problems int) whitening {
	const ridge = 1e-3 // of the mean eigenvalue: keeps T well conditioned when A lacks rank
	v, d := columns.Dims()
	if v < 2*d || d > 4*problems {
		return whitening{columns: columns}
	}
	t := mat.NewDense(d, d, nil)
	linalg.Gram(t, columns.T())
	mean := mat.Trace(t) / float64(d)
	t.Scale(1/mean, t)
	for i := range d {
		t.Set(i, i, t.At(i, i)+ridge)
	}
	if linalg.Cholesky(t) != nil {
		return whitening{columns: columns} // A is zero
	}
	linalg.InvertLower(t)
	return whitening{linalg.Mul(columns, t.T()), t}
}

// forward returns Tb.
func (w whitening) forward(b []float64) []float64 {
	if w.t == nil {
		return b
	}
	out := make([]float64, len(b))
	linalg.MulVec(out, w.t, b)
	return out
}

// back replaces a dual vector of the whitened problem by that of the original.
func (w whitening) back(y []float64) {
	if w.t != nil && y != nil {
		linalg.MulVec(y, w.t.T(), append([]float64(nil), y...))
	}
}
