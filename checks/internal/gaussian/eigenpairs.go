package gaussian

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/linalg"
)

// leadingCount is fixed, so that Lanczos takes the same steps whichever checks are selected.
const leadingCount = 4

// eigenpairs are the leading eigenvalues of a kernel matrix, and their unit
// eigenvectors v. To first order, giving row i the weight 1 + w adds
// w·√(λjλk)·vj(i)·vk(i) to entry (j, k) of the matrix in that basis. Summing
// the squares over rows shows how far another sample would move them.
type eigenpairs struct {
	values  []float64
	vectors *mat.Dense
}

func leadingPairs(k *mat.Dense) (e eigenpairs, err error) {
	e.values, e.vectors, err = kernel.Leading(k, leadingCount)
	return e, err
}

// principalPairs returns the eigenpairs of the linear kernel of the centred rows x. They
// come after an empty pair, so that the first principal component is second, as in K.
func principalPairs(x *mat.Dense) (eigenpairs, error) {
	n, width := x.Dims()
	axis := make([]float64, width)
	values, vectors, err := linalg.Lanczos(n, leadingCount-1, func(dst, v []float64) {
		linalg.MulVec(axis, x.T(), v)
		linalg.MulVec(dst, x, axis)
	})
	if err != nil {
		return eigenpairs{}, err
	}
	e := eigenpairs{append([]float64{0}, values...), new(mat.Dense)}
	e.vectors.Stack(mat.NewDense(1, n, nil), vectors)
	return e, nil
}

// unlikeSpectrum reports whether one of the set's leading eigenvalues is plainly not the twins': twice as
// far from them as 99 Gaussian sets in 100 are. Clusters and outliers show here before they do in the distances.
func (c *comparison) unlikeSpectrum(of func(observation) eigenpairs) bool {
	for k, own := range of(c.own).values {
		mean, half := overTwins(c.twins, func(o observation) float64 { return of(o).values[k] })
		if math.Abs(own-mean) > 2*half {
			return true
		}
	}
	return false
}

// linear returns the unit vectors that stand for the eigenvectors in the linear
// kernel of the centred rows x. They depend on the covariance alone, so what
// moves them moves the twins as well.
func (e eigenpairs) linear(x *mat.Dense) *mat.Dense {
	u := linalg.Mul(linalg.Mul(e.vectors, x), x.T())
	for k := range e.values {
		row := u.RawRowView(k)
		if k == 0 {
			clear(row)
			floats.AddConst(1, row)
		}
		floats.Scale(1/max(floats.Norm(row, 2), 1e-300), row)
	}
	return u
}

// influence returns what each row adds to entry (j, k), over √(λjλk). If shared is
// not nil, it leaves out the part that those vectors account for.
func (e eigenpairs) influence(j, k int, shared *mat.Dense) []float64 {
	each := floats.MulTo(make([]float64, e.vectors.RawMatrix().Cols), e.vectors.RawRowView(j), e.vectors.RawRowView(k))
	if shared != nil {
		for i := range each {
			each[i] -= shared.At(j, i) * shared.At(k, i)
		}
	}
	return each
}

// noise returns the standard error of entry (j, k), over √(λjλk).
func (e eigenpairs) noise(j, k int, shared *mat.Dense) float64 {
	return floats.Norm(e.influence(j, k, shared), 2)
}
