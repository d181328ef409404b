package lssvm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/linalg"
)

// ByQuadrature finds leave-one-out scores with no factorisation, if it can.
// Each is within its doubt of the exact score.
//
// With P the centring matrix, H is the inverse of PKP + (n/γ)I on the vectors
// that sum to 0. If PKP is small beside the ridge, conjugate gradients give Hy
// in a few steps, and the first two moments of row i bracket Hii by Gauss–Radau
// quadrature (Bai and Golub's bounds on the entries of an inverse). The few
// rows that the bracket leaves on both sides of their threshold are solved.
func ByQuadrature(kernel Kernel, y []float64, gamma float64) (scores, doubt []float64, ok bool) {
	n, k := len(y), new(mat.Dense)
	k.SetRawMatrix(kernel.RawMatrix())
	ridge := float64(n) / gamma
	diagonal, squares := centredMoments(k)
	radius := math.Sqrt(floats.Sum(squares)) // ‖PKP‖_F bounds the spectrum
	if !(radius > 0 && radius < ridge/2) {
		return nil, nil, false
	}
	alpha := solveCentred(k, ridge, y)
	mass := 1 - 1/float64(n)
	scores, doubt = make([]float64, n), make([]float64, n)
	for i := range scores {
		mean := diagonal[i] / mass
		variance := max(0, squares[i]/mass-mean*mean)
		bound := func(node float64) float64 {
			other := node + variance/(mean-node)
			return y[i] - alpha[i]*(ridge+mean-variance/(ridge+other))/mass
		}
		a, b := bound(-1.01*radius), bound(1.01*radius)
		scores[i], doubt[i] = (a+b)/2, math.Abs(a-b)/2
	}
	margins := floats.SubTo(make([]float64, n), scores, Thresholds(y))
	if !(floats.Max(doubt) <= 0.01*stat.StdDev(margins, nil)) {
		return nil, nil, false
	}
	for i, margin := range margins {
		if math.Abs(margin) <= doubt[i] {
			unit := make([]float64, n)
			unit[i] = 1
			scores[i] = y[i] - alpha[i]/solveCentred(k, ridge, unit)[i]
		}
	}
	return scores, doubt, true
}

// centredMoments returns the diagonals of PKP and of its square.
func centredMoments(k *mat.Dense) (diagonal, squares []float64) {
	n, _ := k.Dims()
	means := make([]float64, n)
	linalg.SymMulVec(means, k, slices.Repeat([]float64{1 / float64(n)}, n))
	grand := stat.Mean(means, nil)
	diagonal, squares = make([]float64, n), make([]float64, n)
	centred, negated := make([]float64, n), floats.ScaleTo(make([]float64, n), -1, means)
	for i := range n {
		linalg.Combine(centred, 1, k.RawRowView(i)[:i+1], negated, grand-means[i], math.Inf(-1))
		linalg.AddSquares(1, centred[:i], squares)
		diagonal[i], squares[i] = centred[i], linalg.Dot(centred[:i+1], centred)
	}
	return diagonal, squares
}

// solveCentred returns Hb by conjugate gradients. The condition number is under
// 3, so each step gains a factor of 3.7 at least.
func solveCentred(k *mat.Dense, ridge float64, b []float64) []float64 {
	centre := func(v []float64) []float64 {
		floats.AddConst(-stat.Mean(v, nil), v)
		return v
	}
	r := centre(slices.Clone(b))
	x, step, image := make([]float64, len(b)), slices.Clone(r), make([]float64, len(b))
	size := linalg.Dot(r, r)
	for goal := 1e-24 * size; size > goal; {
		linalg.SymMulVec(image, k, step)
		linalg.Axpy(ridge, step, centre(image))
		length := size / linalg.Dot(step, image)
		linalg.Axpy(length, step, x)
		linalg.Axpy(-length, image, r)
		next := linalg.Dot(centre(r), r)
		floats.AddScaledTo(step, r, next/size, step)
		size = next
	}
	return x
}
