// Package kernel measures pairwise distances, and the kernel matrices built on them.
//
// Rows are taken to be x/√p, so that a squared distance is the paper's
// t = ‖xi − xj‖²/p and the dimension appears in no formula.
package kernel

import (
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// SquaredDistances fills the n × n matrix dst with ‖xi − xj‖². It works from
// the Gram matrix, so x should be roughly centred.
func SquaredDistances(dst, x *mat.Dense) {
	LowerDistances(dst, x)
	linalg.Mirror(dst)
}

// LowerDistances is [SquaredDistances] for the lower triangle alone, which is
// all that a law, eigenvectors or an LS-SVM read. The rest is unspecified.
func LowerDistances(dst, x *mat.Dense) {
	linalg.LowerGram(dst, x)
	n, _ := x.Dims()
	norms := make([]float64, n)
	for i := range norms {
		row := dst.RawRowView(i)[:i+1]
		norms[i] = row[i]
		linalg.Combine(row, -2, row, norms, norms[i], 0)
	}
}

// RBF fills dst with exp(−t/2σ²), where σ² is the bandwidth. Dst may be t.
func RBF(dst, t *mat.Dense, bandwidth float64) {
	n, _ := t.Dims()
	for i := range n {
		linalg.Exp(dst.RawRowView(i), t.RawRowView(i), -0.5/bandwidth)
	}
}

// LowerRBF is [RBF] for the lower triangle alone.
func LowerRBF(dst, t *mat.Dense, bandwidth float64) {
	n, _ := t.Dims()
	for i := range n {
		linalg.Exp(dst.RawRowView(i), t.RawRowView(i)[:i+1], -0.5/bandwidth)
	}
}

// Quadratic fills dst with the polynomial in t that has value f and
// derivatives f1 and f2 at tau. Dst may be t.
func Quadratic(dst, t *mat.Dense, tau, f, f1, f2 float64) {
	n, _ := t.Dims()
	for i := range n {
		out := dst.RawRowView(i)
		for j, v := range t.RawRowView(i) {
			d := v - tau
			out[j] = f + d*(f1+d*f2/2)
		}
	}
}

// Block fills dst with the entries of t whose row and column are both in rows.
func Block(dst, t *mat.Dense, rows []int) {
	for a, i := range rows {
		from, to := t.RawRowView(i), dst.RawRowView(a)
		for b, j := range rows {
			to[b] = from[j]
		}
	}
}

// LowerBlock is [Block] for the lower triangle alone, and for rows that rise.
func LowerBlock(dst, t *mat.Dense, rows []int) {
	for a, i := range rows {
		from, to := t.RawRowView(i), dst.RawRowView(a)
		for b, j := range rows[:a+1] {
			to[b] = from[j]
		}
	}
}

// Leading returns the count largest eigenvalues of k, and their unit
// eigenvectors, one a row.
func Leading(k *mat.Dense, count int) (values []float64, vectors *mat.Dense, err error) {
	n, _ := k.Dims()
	return linalg.Lanczos(n, count, func(dst, x []float64) { linalg.SymMulVec(dst, k, x) })
}

// Cluster returns the accuracy of spectral clustering on classes 0 and 1: the
// rows are split by the sign of the eigenvector v, and the two sides are named
// whichever way suits the labels better.
func Cluster(v []float64, class []int) float64 {
	right := 0
	for i, x := range v {
		if (x > 0) == (class[i] == 1) {
			right++
		}
	}
	return float64(max(right, len(v)-right)) / float64(len(v))
}
