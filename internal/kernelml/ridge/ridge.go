// Package ridge holds the formulas behind the forecasts of accuracy: the
// random-matrix theory of ridge regression. Like those of package theory, they
// are pure functions. Package pilot supplies their metrics.
package ridge

// A Resolvent describes ridge regression, with an intercept, on a pilot of M
// rows. H is the inverse of their centred kernel matrix plus the penalty, on
// the vectors that sum to 0. The LS-SVM is this regression with penalty n/γ,
// whatever the kernel, so nothing is linearised.
//
// With Σ the covariance of the kernel's features, a fit to n rows at penalty ρ
// is on average the fit to unlimited rows at the larger ridge κ that solves
//
//	κ (n − 1 − tr Σ(Σ + κ)⁻¹) = ρ.
//
// Two classifiers of one κ therefore differ only in their noise, whatever their
// sizes. This holds when n is large and the features concentrate.
//
// Where rows come in groups, the group takes the place of the row: M and n count
// groups, and the traces are over the groups' indicators, scaled to unit length.
// That is exact for copies, and for groups of rows that are in fact independent.
type Resolvent struct {
	Rows    float64 // M
	Penalty float64 // ρ
	Trace   float64 // tr H
	Square  float64 // tr H²
}

// Kappa returns the pilot's effective ridge κ, which is 1/tr H.
func (r Resolvent) Kappa() float64 { return 1 / r.Trace }

// Equivalent returns the penalty at which n rows have the pilot's κ, which is
// ρ + (n − M)κ. It is negative if n rows are too few for so small a κ.
func (r Resolvent) Equivalent(n float64) float64 {
	return r.Penalty + (n-r.Rows)*r.Kappa()
}

// Freedom returns d2 = tr Σ²(Σ + κ)⁻², the number of directions in which the
// fit is free to follow noise. It is M − 1 − (tr H)²/tr H².
func (r Resolvent) Freedom() float64 {
	return r.Rows - 1 - r.Trace*r.Trace/r.Square
}

// NoiseRatio returns the variance of a score over training sets of n rows, as a
// multiple of that over training sets of m rows with the same κ and freedom
// d2 < min(m, n) − 1. That variance goes as d2/(n − 1 − d2).
func NoiseRatio(m, n, freedom float64) float64 {
	return (m - 1 - freedom) / (n - 1 - freedom)
}
