package gaussian

import (
	"context"
	"fmt"
	"math"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID: "universality/spectrum", Method: 1,
	Gate: check.Gate{Topic: check.Theory, Error: check.Rule{Rows: check.EqualRows}},
	Doc: check.Doc{
		Claim: "The kernel matrix's leading eigenvalues are those of Gaussian rows with the same moments.",
		Method: "The error is the largest gap between one of K's four leading eigenvalues and its mean over the twins. The first gap is " +
			"taken as a share of the first eigenvalue, and the others as shares of the second, which sets the scale of all that K knows " +
			"about the rows. The interval adds two variances: that between twins, and that of the rows' influence on the eigenvalue, " +
			"less the part that acts through the covariance and so on the twins too.",
		Tolerance: "Gaussian sets of 1,000 rows resolve about 0.10, and dense embeddings whose accuracy the twins predict well are mostly " +
			"under that. 0.20 is the sum of the two.",
		Failure: "A few rows carry much of the variance along a leading direction, or the rows' lengths are uneven. " +
			"Kernel PCA will weigh its components differently than the covariances suggest.",
	},
	Tolerance: 0.20,
	Run:       runSpectrum,
	Reads:     readEigen,
})

func runSpectrum(ctx context.Context, p *check.Pass) error {
	c, err := compared.Get(ctx, p)
	if err != nil {
		return err
	}
	n, e := len(c.set.Rows), c.own.eigen
	linear, tau := e.linear(c.set.X), tauError(c.set)
	own, twins := check.Series{Name: "set", Mark: check.Points}, check.Series{Name: "Gaussian twin", Mark: check.Dashed}
	means := make([]float64, len(e.values))
	var worst stats.Estimate
	at := 0
	for k, value := range e.values {
		var half float64
		means[k], half = overTwins(c.twins, func(o observation) float64 { return o.eigen.values[k] })
		fromRows := math.Hypot(stats.Z99*math.Hypot(e.noise(k, k, linear), tau), unseenShare(n))
		scale := means[min(k, 1)]
		gap := stats.Around((value-means[k])/scale, math.Hypot(half, max(value, means[k])*fromRows)/scale).Abs()
		if gap.Value > worst.Value {
			at = k
		}
		worst = worst.Max(gap)
		if k > 0 { // the first is the kernel's mean, and would dwarf the others
			own.X, own.Y = append(own.X, float64(k+1)), append(own.Y, value)
			twins.X, twins.Y = own.X, append(twins.Y, means[k])
		}
	}
	f := finding.Of(worst, n)
	f.Measured, f.Expected = &e.values[at], &means[at]
	f.Advice = fmt.Sprintf("eigenvalue %d is furthest from the twin's", at+1)
	f.Plot = &check.Plot{Title: "The kernel's leading eigenvalues", XLabel: "rank", YLabel: "eigenvalue", Series: []check.Series{own, twins}}
	return reportAdvised(ctx, p, f, notGaussian)
}
