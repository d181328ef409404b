// Package lssvm trains and scores the least-squares support vector machine.
//
// With S = K + (n/γ)I, the classifier is g(x) = αᵀk(x) + b, where
// b = 1ᵀS⁻¹y / 1ᵀS⁻¹1 and α = S⁻¹(y − b1). Labels are −1 and +1. Only the lower
// triangle of a kernel matrix is read, and it need not be positive definite.
package lssvm

import (
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// A Kernel is a *mat.Dense, which is left as it is, or a [Scratch].
type Kernel interface {
	mat.Matrix
	mat.RawRowViewer
	mat.RawMatrixer
}

// A Scratch is a kernel matrix that may be overwritten, which saves a copy of it.
type Scratch struct {
	*mat.Dense
	// Refill restores the lower triangle. If it is nil, S must be positive definite.
	Refill func()
}

// A Machine is a trained LS-SVM.
type Machine struct {
	Alpha []float64
	B     float64
}

// Score returns g(x), from the kernel values between x and the training rows.
func (m Machine) Score(k []float64) float64 { return linalg.Dot(m.Alpha, k) + m.B }

// Train fits the classifier to the kernel matrix k and the labels y.
func Train(k *mat.Dense, y []float64, gamma float64) (Machine, error) {
	s, err := invert(k, gamma)
	if err != nil {
		return Machine{}, err
	}
	return s.fit(y), nil
}

// Signs returns −1 for the rows of class 0 and +1 for the others.
func Signs(class []int) []float64 {
	y := make([]float64, len(class))
	for i, c := range class {
		y[i] = float64(2*min(c, 1) - 1)
	}
	return y
}

// A system is S⁻¹.
type system struct {
	solve    func(v []float64) []float64
	diagonal []float64
	block    func(rows []int) *mat.Dense // the entries whose row and column are both in rows
	ones     []float64                   // S⁻¹1
}

// scratchOf returns k if it is a Scratch, and otherwise a copy.
func scratchOf(k Kernel) Scratch {
	if s, ok := k.(Scratch); ok {
		return s
	}
	a := linalg.New(k.Dims())
	fill := func() {
		for i := range a.RawMatrix().Rows {
			copy(a.RawRowView(i), k.RawRowView(i)[:i+1])
		}
	}
	fill()
	return Scratch{a, fill}
}

func invert(k Kernel, gamma float64) (*system, error) {
	n, _ := k.Dims()
	scratch := scratchOf(k)
	a := scratch.Dense
	ridged := func() *mat.Dense {
		for i := range n {
			a.Set(i, i, a.At(i, i)+float64(n)/gamma)
		}
		return a
	}
	times := func(m mat.Matrix, v []float64) []float64 {
		out := make([]float64, n)
		linalg.MulVec(out, m, v)
		return out
	}
	s := &system{diagonal: make([]float64, n)}
	err := linalg.Cholesky(ridged())
	if err == nil {
		linalg.InvertLower(a)
		for i := range n {
			for j, v := range a.RawRowView(i)[:i+1] {
				s.diagonal[j] += v * v
			}
		}
		s.solve = func(v []float64) []float64 { return times(a.T(), times(a, v)) }
		s.block = func(rows []int) *mat.Dense {
			b := mat.NewDense(len(rows), len(rows), nil)
			linalg.Gram(b, columns(a, rows).T())
			return b
		}
	} else {
		if scratch.Refill != nil {
			scratch.Refill()
			linalg.Mirror(a)
			err = linalg.Invert(ridged())
		}
		if err != nil {
			return nil, fmt.Errorf("the LS-SVM at γ = %g has no solution: %w", gamma, err)
		}
		for i := range n {
			s.diagonal[i] = a.At(i, i)
		}
		s.solve = func(v []float64) []float64 { return times(a, v) }
		s.block = func(rows []int) *mat.Dense { return columns(mat.DenseCopyOf(columns(a, rows).T()), rows) }
	}
	one := make([]float64, n)
	floats.AddConst(1, one)
	s.ones = s.solve(one)
	return s, nil
}

func columns(a *mat.Dense, which []int) *mat.Dense {
	n, _ := a.Dims()
	picked := mat.NewDense(n, len(which), nil)
	for i := range n {
		from, to := a.RawRowView(i), picked.RawRowView(i)
		for k, j := range which {
			to[k] = from[j]
		}
	}
	return picked
}

func (s *system) fit(y []float64) Machine {
	m := Machine{Alpha: s.solve(y), B: linalg.Dot(s.ones, y) / floats.Sum(s.ones)}
	linalg.Axpy(-m.B, s.ones, m.Alpha)
	return m
}
