package gaussian

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID:     "concentration/law",
	Method: 1,
	Gate:   check.Gate{Topic: check.Theory, Rejects: "tf-idf"},
	Doc: check.Doc{
		Claim: "The distances between rows follow the law that Gaussian rows with the same moments would give.",
		Method: "The error is the Kolmogorov–Smirnov distance between the set's pairwise distances and its twins'. " +
			"At each of 128 thresholds, the gap between the two distribution functions has a variance from the rows " +
			"(the row is the unit, not the pair) and one from the twins; the interval takes ± 3 standard errors at each. " +
			"The measures largest-deviation and largest-deviation-twin are the left side of the paper's Equation 1, at τ = 2.",
		Tolerance: "At 0.10, the twin misplaces at most one pair in ten at any threshold. Most dense embeddings are under 0.08, and tf-idf is over 0.15.",
		Failure: "The rows hold clusters that the labels do not name, outliers, heavy tails or sparsity, so Gaussian predictions of their " +
			"distances are off. Some sound embeddings fail. Pure noise passes.",
	},
	Tolerance: 0.10,
	Run:       runLaw,
	Reads:     readLaw,
})

func runLaw(ctx context.Context, p *check.Pass) error {
	c, err := compared.Get(ctx, p)
	if err != nil {
		return err
	}
	usable, err := prepared.Sample.Get(ctx, p)
	if err != nil {
		return err
	}
	n, worst := len(c.set.Rows), c.own.deviation
	locate := func(i int) string { return usable.Summary.Locate(usable.Summary.Index[c.set.Rows[i]]) }
	p.Measure(check.Measure{
		ID: "largest-deviation", Value: worst.Size, Rows: n,
		Note: "rows " + locate(worst.I) + " and " + locate(worst.J),
	})
	twins, _ := overTwins(c.twins, func(o observation) float64 { return o.deviation.Size })
	p.Measure(check.Measure{ID: "largest-deviation-twin", Value: twins, Rows: n})

	f := finding.Of(c.lawGap(), n)
	f.Plot = lawPlot(c.own.law, c.twinLaw())
	return reportAdvised(ctx, p, f, notGaussian)
}

// twinLaw returns the twins' mean law.
func (c *comparison) twinLaw() kernel.Law {
	mean := make(kernel.Law, kernel.Bins)
	for b := range mean {
		var sum float64
		for _, twin := range c.twins {
			sum += float64(twin.law[b])
		}
		mean[b] = float32(sum / float64(len(c.twins)))
	}
	return mean
}

// lawGap returns the KS distance between the set's law and its twins'.
func (c *comparison) lawGap() stats.Estimate {
	if c.gap != nil {
		return *c.gap
	}
	own, twins := c.own.law, c.twinLaw()
	thresholds := lawThresholds(own, twins)
	fromRows := lawRowVariances(c.distances, prepared.Members(c.set), thresholds)
	c.gap = &stats.Estimate{}
	values := make([]float64, len(c.twins))
	for k, b := range thresholds {
		for i, twin := range c.twins {
			values[i] = float64(twin.law[b])
		}
		half := math.Hypot(3*math.Sqrt(fromRows[k]+stat.Variance(values, nil)), unseenShare(len(c.set.Rows)))
		*c.gap = c.gap.Max(stats.Around(float64(own[b]-twins[b]), half).Abs().Clip(0, 1))
	}
	return *c.gap
}

// lawThresholds returns the bins at 128 quantiles of the two laws together, and
// the bin at which they are furthest apart.
func lawThresholds(f, g kernel.Law) []int {
	const count = 128
	var bins []int
	widest, next := 0, 0.5
	for b := range f {
		if math.Abs(float64(f[b]-g[b])) > math.Abs(float64(f[widest]-g[widest])) {
			widest = b
		}
		for ; next < count && float64(f[b]+g[b])/2 >= next/count; next++ {
			bins = append(bins, b)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(append(bins, widest))))
}

// lawRowVariances returns the variance of the law at each threshold, by the
// Hoeffding projection: (4/n²) Σ (hi − its class's mean)², where hi is the
// share of row i's distances up to the threshold.
func lawRowVariances(t *mat.Dense, members [][]int, thresholds []int) []float64 {
	n, _ := t.Dims()
	slot := make([]uint8, kernel.Bins)
	for b := range slot {
		k, _ := slices.BinarySearch(thresholds, b)
		slot[b] = uint8(k)
	}
	variances := make([]float64, len(thresholds))
	for _, rows := range members {
		sums, squares := make([]float64, len(thresholds)), make([]float64, len(thresholds))
		for _, i := range rows {
			var counts [256]int32
			for _, v := range t.RawRowView(i) {
				counts[slot[kernel.Bin(v)]]++
			}
			below := int32(-1) // the row's distance from itself
			for k := range thresholds {
				below += counts[k]
				h := float64(below) / float64(n-1)
				sums[k], squares[k] = sums[k]+h, squares[k]+h*h
			}
		}
		for k, sum := range sums {
			variances[k] += 4 * max(0, squares[k]-sum*sum/float64(len(rows))) / float64(n*n)
		}
	}
	return variances
}

func lawPlot(own, twins kernel.Law) *check.Plot {
	quantile := func(law kernel.Law, share float32) float64 {
		b, _ := slices.BinarySearch(law, share)
		return math.Sqrt(kernel.Edge(b))
	}
	low, high := min(quantile(own, 0.001), quantile(twins, 0.001)), max(quantile(own, 0.999), quantile(twins, 0.999))
	density := func(name string, mark check.Mark, law kernel.Law) check.Series {
		return finding.Density(name, mark, low, high, func(d float64) float64 { return law.At(d * d) })
	}
	return &check.Plot{
		Title: "Distances between rows", XLabel: "distance, at τ = 2", YLabel: "density",
		Series: []check.Series{density("set", check.Bars, own), density("Gaussian twin", check.Dashed, twins)},
	}
}
