package theory

// Reversal returns the ratio f′(τ)/f″(τ) at which a quadratic kernel gives two
// Gaussian classes the same mean score, at small γ. Past it, the classifier puts
// them the wrong way round. It is exact in every dimension.
//
// The gap between the mean scores goes as E f(t11) + E f(t22) − 2 E f(t12),
// where tab is a squared distance between classes a and b. [LSSVM.Scores] keeps
// only D of it, and drops above all −4f″ Δμᵀ(C1 + C2)Δμ. That term vanishes in
// its limit, but not when Δμ lies along a few directions of large variance.
func (m Moments) Reversal(tau float64) float64 {
	square := func(a, b int) float64 {
		d := m.Between(a, b)
		return (d.Mean-tau)*(d.Mean-tau) + d.Variance
	}
	return (square(0, 0) + square(1, 1) - 2*square(0, 1)) / (4 * m.MeanGap)
}
