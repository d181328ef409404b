package linalg

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// ErrNotPositiveDefinite is the error of a Cholesky factorisation that does not exist.
var ErrNotPositiveDefinite = errors.New("matrix is not positive definite")

// Cholesky replaces a by the lower triangular L with L·Lᵀ = a. It reads only
// the lower triangle. After an error, a holds nothing of use.
func Cholesky(a *mat.Dense) error {
	v := viewOf(a)
	if !cholesky(v) {
		return ErrNotPositiveDefinite
	}
	for i := range v.rows {
		clear(v.row(i)[i+1:])
	}
	return nil
}

func cholesky(a view) bool {
	if a.rows > leaf {
		// A narrow first part leaves most of the work to the product, which is faster than the solve.
		first, _, below, second := a.quarters(min(half(a.rows), 3*leaf))
		if !cholesky(first) {
			return false
		}
		// The rows below are solved independently, each block on one thread and in its cache.
		spread((below.rows+2*blockRows-1)/(2*blockRows), below.rows*first.rows*first.rows/2, func(piece int) {
			i := piece * 2 * blockRows
			solve(first, below.block(i, min(below.rows, i+2*blockRows), 0, below.cols).t(), lower)
		})
		fastest.multiply(-1, below, below.t(), second, true)
		return cholesky(second)
	}
	for i := range a.rows {
		row := a.row(i)
		for j := range i {
			row[j] = (row[j] - Dot(row[:j], a.row(j))) / *a.at(j, j)
		}
		pivot := row[i] - Dot(row[:i], row)
		if !(pivot > 0) {
			return false
		}
		row[i] = math.Sqrt(pivot)
	}
	return true
}

// Root returns F with F·Fᵀ = a for a positive semi-definite a, by Cholesky's
// method with the largest pivot first. F has a column for each pivot above
// rounding error, and one column of zeros if there is none.
func Root(a *mat.Dense) *mat.Dense {
	const batch = 64
	n, _ := a.Dims()
	rest, left := viewOf(mat.DenseCopyOf(a)), make([]float64, n)
	for i := range left {
		left[i] = *rest.at(i, i)
	}
	floor := floats.Max(left) * float64(n) * 0x1p-50
	f := view{make([]float64, n*n), n, n, n, 1} // Fᵀ
	rank := 0
	for applied := 0; rank < n; rank++ {
		pivot := floats.MaxIdx(left)
		if !(left[pivot] > floor) {
			break
		}
		if rank-applied == batch {
			done := f.block(applied, rank, 0, n)
			fastest.multiply(-1, done.t(), done, rest, true)
			applied = rank
		}
		row := f.row(rank)
		copy(row, rest.row(pivot)[:pivot])
		for i := pivot; i < n; i++ {
			row[i] = *rest.at(i, pivot)
		}
		for r := applied; r < rank; r++ {
			Axpy(-*f.at(r, pivot), f.row(r), row)
		}
		floats.Scale(1/math.Sqrt(left[pivot]), row)
		for i, x := range row {
			left[i] -= x * x
		}
		left[pivot] = 0
	}
	rank = max(rank, 1)
	return mat.DenseCopyOf(mat.NewDense(rank, n, f.data[:rank*n]).T())
}

// Orthonormalize replaces the rows of a by their Gram–Schmidt basis, so that
// Gaussian rows become a draw from the Haar measure. It divides by the Cholesky
// factor of their Gram matrix, and repeats if they were nearly dependent.
func Orthonormalize(a *mat.Dense) error {
	r, _ := a.Dims()
	gram, lengths := mat.NewDense(r, r, nil), make([]float64, r)
	factor := func(shift float64) bool {
		gram.Zero()
		fastest.multiply(1, viewOf(a), viewOf(a).t(), viewOf(gram), true)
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
		solve(viewOf(gram), viewOf(a), lower)
		least := 1.0
		for i, length := range lengths {
			least = min(least, gram.At(i, i)*gram.At(i, i)/length)
		}
		if least > 1e-4 {
			return nil
		}
	}
	return errors.New("rows are linearly dependent")
}
