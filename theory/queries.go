package theory

import (
	"math"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"
)

// UnrelatedGain is the expected gain of a query whose basis is unrelated to a corpus's. With Σ the covariance
// of the rows in p dimensions, the gain of a unit query q is qᵀΣq/(tr Σ/p): the variance of its scores, over
// that of an average direction. After a uniformly random rotation E qqᵀ = I/p, so this is exact for any Σ.
const UnrelatedGain = 1.0

// FlippedGain returns the expected gain of a query once its coordinates have random signs: Σⱼ qⱼ²Σⱼⱼ/(‖q‖²·tr Σ/p).
// It is above 1 where both have their variance on the same axes, as any two sets of principal components do.
func FlippedGain(query, variances []float64) float64 {
	weighted, square, trace := 0.0, 0.0, 0.0
	for j, q := range query {
		weighted, square, trace = weighted+q*q*variances[j], square+q*q, trace+variances[j]
	}
	return weighted / (square * trace / float64(len(query)))
}

// BestOfGaussians returns the mean of the largest of n standard normal values, ∫ x·n·φ(x)·Φ(x)ⁿ⁻¹ dx.
// That is how many deviations a query's best score is above its mean, among n Gaussian rows
// that it has nothing to do with. The mode, Φ⁻¹(1 − 1/n), is about 5% less at n = 1,000.
func BestOfGaussians(n int) float64 {
	const reach, nodes = 9, 400 // φ(9) is 10⁻¹⁸
	return quad.Fixed(func(x float64) float64 {
		return x * float64(n) * distuv.UnitNormal.Prob(x) * math.Pow(distuv.UnitNormal.CDF(x), float64(n-1))
	}, -reach, reach, nodes, nil, 1)
}
