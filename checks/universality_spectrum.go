package checks

import (
	"context"
	"fmt"
	"math"

	"example.com/embedverify/internal/stats"
)

var _ = register(Check{
	ID: "universality/spectrum",
	Doc: Doc{
		Claim: "The kernel matrix's leading eigenvalues are those of Gaussian rows with the same moments.",
		Method: "The error is the largest of |log(λ/the twins' λ)| over the four leading eigenvalues of K, which is about their relative gap. " +
			"The interval adds two variances: that between twins, and that of the rows' influence on the eigenvalue, " +
			"less the part that acts through the covariance and so on the twins too.",
		Tolerance: "An eigenvalue that is 20% off moves a spike's distance from the bulk, and a ridge's effect on it, by as much; " +
			"smaller gaps are common in embeddings whose accuracy the twins predict well.",
		Failure: "A few rows carry much of the variance along a leading direction, or the rows' lengths are uneven. " +
			"Kernel PCA will weigh its components differently than the covariances suggest.",
	},
	Tolerance: 0.20,
	Run:       runSpectrum,
	reads:     readEigen,
})

func runSpectrum(ctx context.Context, p *Pass) error {
	c, err := compared.get(ctx, p)
	if err != nil {
		return err
	}
	n := len(c.set.Rows)
	own, twins := Series{Name: "set", Mark: Points}, Series{Name: "Gaussian twin", Mark: Dashed}
	var worst stats.Estimate
	at := 0
	linear, tau := c.own.eigen.linear(c.set.X), tauError(c.set)
	for k := range c.own.eigen.values {
		// An eigenvalue under 1e-9 of the first is rounding error.
		logValue := func(o observation) float64 { return math.Log(max(o.eigen.values[k], 1e-9*o.eigen.values[0])) }
		mean, half := c.overTwins(logValue)
		gap := logValue(c.own) - mean
		half = math.Hypot(math.Hypot(half, unseenShare(n)), stats.Z99*math.Hypot(c.own.eigen.noise(k, k, linear), tau))
		if math.Abs(gap) > worst.Value {
			at = k
		}
		worst = worst.Max(stats.Around(gap, half).Abs())
		own.X, own.Y = append(own.X, float64(k+1)), append(own.Y, logValue(c.own)/math.Ln10)
		twins.X, twins.Y = own.X, append(twins.Y, mean/math.Ln10)
	}
	f := estimateFinding(worst, n)
	f.Measured, f.Expected = &c.own.eigen.values[at], new(math.Pow(10, twins.Y[at]))
	f.Advice = fmt.Sprintf("eigenvalue %d is furthest from the twin's", at+1)
	f.Plot = &Plot{Title: "The kernel's leading eigenvalues", XLabel: "rank", YLabel: "log₁₀ eigenvalue", Series: []Series{own, twins}}
	return reportAdvised(ctx, p, f, notGaussian)
}
