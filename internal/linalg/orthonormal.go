package linalg

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Orthonormalize replaces the rows of a by their Gram–Schmidt basis, so that
// Gaussian rows become a draw from the Haar measure.
func Orthonormalize(a *mat.Dense) error { return new(GramSchmidt).Orthonormalize(a) }

// A GramSchmidt finds the basis Q of a matrix's rows as L⁻¹a, where L is the
// Cholesky factor of their Gram matrix. It reuses its memory from call to call.
type GramSchmidt struct {
	gram, divided Buffer
	single        singleFactor
}

// Orthonormalize replaces a by Q.
func (g *GramSchmidt) Orthonormalize(a *mat.Dense) error {
	l, err := g.factor(a)
	if err == nil {
		solve(l, viewOf(a), lower)
	}
	return err
}

// Mul does dst = Qᵀ·r, and spoils a. Where it is cheaper, that is aᵀ·(L⁻ᵀr): if r
// is [Upper], so is L⁻ᵀr, and the whole costs less than forming Q.
func (g *GramSchmidt) Mul(dst, a *mat.Dense, r mat.Matrix) error {
	l, err := g.factor(a)
	if err != nil {
		return err
	}
	q, right := viewOf(a), viewOf(r)
	if right.below == 0 || right.cols < q.cols {
		divided := viewOf(g.divided.Matrix(right.rows, right.cols))
		for i := range right.rows {
			mat.Row(divided.row(i), i, r)
		}
		divided.band = right.band
		right = divided
		solve(l.t(), right, upper)
	} else {
		solve(l, q, lower)
	}
	fastest.multiply(1, q.t(), right, viewOf(dst), overwrite)
	return nil
}

// sound is the least share of a row's squared length that must lie outside the
// span of those before it. Q is then orthonormal to about 2⁻⁵²·√columns/sound, unless
// several rows are nearly dependent by turns. So the condition number must be as usual for that share, too.
const sound = 1e-5

// factor returns L. If the rows are nearly dependent, it first divides them by
// an inexact L, which does not change Q.
func (g *GramSchmidt) factor(a *mat.Dense) (view, error) {
	r, _ := a.Dims()
	gram, lengths := g.gram.Matrix(r, r), make([]float64, r)
	factor := func(shift float64) bool {
		LowerGram(gram, a)
		for i := range r {
			lengths[i] = gram.At(i, i)
			gram.Set(i, i, lengths[i]*(1+shift))
		}
		return cholesky(viewOf(gram))
	}
	for range 6 {
		if !factor(0) && !factor(1e-10) {
			break
		}
		least := 1.0
		for i, length := range lengths {
			least = min(least, gram.At(i, i)*gram.At(i, i)/length)
		}
		if least > sound && condition(gram, lengths) < float64(r)/sound {
			return viewOf(gram), nil
		}
		solve(viewOf(gram), viewOf(a), lower)
	}
	return view{}, errors.New("rows are linearly dependent")
}

// condition estimates the inverse of the least eigenvalue of LLᵀ, had the rows been of length 1, by one step of inverse iteration.
func condition(l *mat.Dense, lengths []float64) float64 {
	v, before := slices.Repeat([]float64{1}, len(lengths)), 0.0
	for i := len(v) - 1; i >= 0; i-- {
		row := l.RawRowView(i)
		v[i] /= row[i]
		Axpy(-v[i], row[:i], v[:i])
	}
	for i, length := range lengths {
		row := l.RawRowView(i)
		before += v[i] * v[i] * length
		v[i] = (v[i]*length - Dot(row[:i], v[:i])) / row[i]
	}
	return Dot(v, v) / before
}
