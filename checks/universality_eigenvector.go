package checks

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/internal/stats"
)

var _ = register(Check{
	ID: "universality/eigenvector",
	Doc: Doc{
		Claim: "The kernel matrix's second eigenvector, which spectral clustering uses, looks like that of Gaussian rows with the same moments.",
		Method: "K is exp(−‖xi − xj‖²/2p) at τ = 2. The error is the Kolmogorov–Smirnov distance between the entries of its second " +
			"eigenvector and those of all the twins, each given the sign that brings it closest. The interval is ± the larger of " +
			"1.63/√n and the furthest that one twin is from the rest. It is least reliable on sets with hidden clusters.",
		Tolerance: "Dense embeddings give 0.03 to 0.09. With 1,000 rows, sampling alone gives about 0.03 and the interval adds 0.05, " +
			"so a tolerance much under 0.12 would leave Gaussian sets undecided.",
		Failure: "The leading structure of the kernel comes from a small group of rows or an unnamed cluster, not from the class means " +
			"and covariances. Spectral methods will find that group first.",
	},
	Tolerance: 0.12,
	Run:       runEigenvector,
	reads:     readEigen,
})

func runEigenvector(ctx context.Context, p *Pass) error {
	c, err := compared.get(ctx, p)
	if err != nil {
		return err
	}
	n := len(c.set.Rows)
	entries := func(o observation, sign float64) []float64 {
		v := floats.ScaleTo(make([]float64, n), sign*math.Sqrt(float64(n)), o.vectors.RawRowView(1))
		slices.Sort(v)
		return v
	}
	own := entries(c.own, 1)
	twins := make([][]float64, len(c.twins))
	for i, twin := range c.twins {
		twins[i] = entries(twin, 1)
		if flipped := entries(twin, -1); stats.KS(own, flipped) < stats.KS(own, twins[i]) {
			twins[i] = flipped
		}
	}
	pooled := slices.Concat(twins...)
	slices.Sort(pooled)
	half, count := stats.DKW(n), float64(len(twins))
	for _, twin := range twins {
		// A twin is count/(count − 1) times as far from the rest as from the pool that holds it.
		half = max(half, stats.KS(twin, pooled)*count/(count-1))
	}
	f := estimateFinding(stats.Around(stats.KS(own, pooled), half).Clip(0, 1), n)
	low, high := min(own[n/500], pooled[len(pooled)/500]), max(own[n-1-n/500], pooled[len(pooled)-1-len(pooled)/500])
	f.Plot = &Plot{
		Title: "The kernel's second eigenvector", XLabel: "entry × √n", YLabel: "density",
		Series: []Series{histogramSeries("set", Bars, own, low, high), histogramSeries("Gaussian twin", Dashed, pooled, low, high)},
	}
	return reportAdvised(ctx, p, f, notGaussian)
}
