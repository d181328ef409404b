package linalg

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// An Operator does dst = A·x for a symmetric A.
type Operator func(dst, x []float64)

// Lanczos returns the k largest eigenvalues of an n × n operator, and their unit
// eigenvectors, one a row. Each residual is under 1e-6 of its eigenvalue, or at
// rounding level. Like any single-vector method, it may return an exactly
// repeated eigenvalue fewer times than it occurs.
func Lanczos(n, k int, apply Operator) (values []float64, vectors *mat.Dense, err error) {
	space := newKrylov(n, apply)
	for {
		values, residuals, err := space.grow(max(k, 6))
		if err != nil {
			return nil, nil, err
		}
		converged, rounding := true, 1e-13*floats.Norm(values, math.Inf(1))
		for i, value := range values[:k] {
			converged = converged && residuals[i] <= 1e-6*math.Abs(value)+rounding
		}
		if converged {
			break
		}
	}
	size := len(space.diagonal)
	values, ritz, err := space.ritz(identity(size))
	if err != nil {
		return nil, nil, err
	}
	vectors = mat.NewDense(k, n, nil)
	for i := range k {
		for j, weight := range ritz.RawRowView(i) {
			Axpy(weight, space.basis[j], vectors.RawRowView(i))
		}
	}
	return values[:k], vectors, nil
}

// Norm2 returns the norm of an n × n operator, to about three digits.
func Norm2(n int, apply Operator) (float64, error) {
	space := newKrylov(n, apply)
	for {
		values, residuals, err := space.grow(12)
		if err != nil {
			return 0, err
		}
		last := len(values) - 1
		norm := max(values[0], -values[last])
		if max(values[0]+residuals[0], residuals[last]-values[last]) <= norm*(1+1e-3) {
			return norm, nil
		}
	}
}

// A krylov is a Lanczos basis, kept fully orthogonal, and the operator's tridiagonal form in it.
type krylov struct {
	apply         Operator
	rng           *rand.Rand
	basis         [][]float64
	next          []float64
	diagonal, off []float64
}

func newKrylov(n int, apply Operator) *krylov {
	s := &krylov{apply: apply, rng: rand.New(rand.NewPCG(1, 1)), next: make([]float64, n)}
	s.restart()
	return s
}

// restart draws a new direction: at first, and when the basis spans an invariant subspace.
func (s *krylov) restart() {
	for i := range s.next {
		s.next[i] = s.rng.NormFloat64()
	}
	s.orthogonalize()
	s.orthogonalize()
}

// orthogonalize makes next a unit vector orthogonal to the basis, and returns the length that it had left.
func (s *krylov) orthogonalize() float64 {
	for _, q := range slices.Backward(s.basis) {
		Axpy(-Dot(q, s.next), q, s.next)
	}
	length := math.Sqrt(Dot(s.next, s.next))
	floats.Scale(1/length, s.next)
	return length
}

// grow takes more steps, and returns the Ritz values with their residuals.
func (s *krylov) grow(steps int) (values, residuals []float64, err error) {
	n := len(s.next)
	for range min(max(steps, len(s.basis)/6), n-len(s.basis)) {
		q := s.next
		s.basis, s.next = append(s.basis, q), make([]float64, n)
		s.apply(s.next, q)
		s.diagonal = append(s.diagonal, Dot(q, s.next))
		before := math.Sqrt(Dot(s.next, s.next))
		switch length := s.orthogonalize(); {
		case len(s.basis) == n:
			s.off = append(s.off, 0)
		case length > 1e-13*before:
			if length < 1e-3*before {
				length *= s.orthogonalize()
			}
			s.off = append(s.off, length)
		default:
			s.off = append(s.off, 0)
			s.restart()
		}
	}
	size := len(s.basis)
	last := mat.NewDense(size, 1, nil)
	last.Set(size-1, 0, s.off[size-1])
	values, last, err = s.ritz(last)
	if err != nil {
		return nil, nil, err
	}
	residuals = last.RawMatrix().Data
	for i, r := range residuals {
		residuals[i] = math.Abs(r)
	}
	return values, residuals, nil
}

func (s *krylov) ritz(basis *mat.Dense) ([]float64, *mat.Dense, error) {
	return diagonalize(slices.Clone(s.diagonal), slices.Clone(s.off[:len(s.off)-1]), basis)
}
