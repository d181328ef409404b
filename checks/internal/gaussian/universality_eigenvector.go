package gaussian

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID: "universality/eigenvector", Method: 2,
	Gate: check.Gate{Topic: check.Theory, Error: check.Rule{Rows: check.EqualRows}},
	Doc: check.Doc{
		Claim: "The kernel matrix's second eigenvector, which spectral clustering uses, looks like that of Gaussian rows with the same moments.",
		Method: "K is exp(−‖xi − xj‖²/2p) at τ = 2. The error is the Kolmogorov–Smirnov distance between the entries of its second " +
			"eigenvector and those of all the twins, each given the sign that brings it closest. The interval is ± the larger of " +
			"1.63/√n and the furthest that one twin is from the rest. Where the next eigenvalues are close, another sample would turn " +
			"the eigenvector towards theirs, and the interval widens by what that does to the distance. It widens too where a few rows " +
			"have most of the eigenvector's length, since their number then sets the size of the other entries. If the next eigenvalues " +
			"are close and plainly not the twins', the upper limit also allows for the first principal component.",
		Tolerance: "Dense embeddings give 0.03 to 0.09. With 1,000 rows, sampling alone gives about 0.03 and the interval adds 0.05, " +
			"so a tolerance much under 0.12 would leave Gaussian sets undecided.",
		Failure: "The leading structure of the kernel comes from a small group of rows or an unnamed cluster, not from the class means " +
			"and covariances. Spectral methods will find that group first.",
	},
	Tolerance: 0.12,
	Run:       runEigenvector,
	Reads:     readEigen,
})

func runEigenvector(ctx context.Context, p *check.Pass) error {
	c, err := compared.Get(ctx, p)
	if err != nil {
		return err
	}
	n := len(c.set.Rows)
	own, twins := alignedEntries(c.own, c.twins, turn{})
	pooled := pool(twins)
	half, count := stats.DKW(n), float64(len(twins))
	for _, twin := range twins {
		// A twin is count/(count − 1) times as far from the rest as from the pool that holds it.
		half = max(half, stats.KS(twin, pooled)*count/(count-1))
	}
	e := widenedByTurns(stats.Around(stats.KS(own, pooled), half), c.own.eigen.turns(nil), func(t turn) float64 {
		own, twins := alignedEntries(c.own, c.twins[:check.MinTwins], t)
		return stats.KS(own, pool(twins))
	})
	stretch := stats.Z99 * scaleError(own)
	e = widenedBy(e, []float64{-stretch, stretch}, func(by float64) float64 {
		return stats.KS(floats.ScaleTo(make([]float64, n), math.Exp(by), own), pooled)
	})
	// A few far rows make the first principal component, which the twins' eigenvector follows. Where the kernel all but
	// loses them to the classes, they are mixed into many of the set's eigenvectors, and no turn shows what a few more would do.
	if len(c.own.eigen.ties()) > 0 && c.unlikeSpectrum(func(o observation) eigenpairs { return o.eigen }) {
		principal, err := principalPairs(c.set.X)
		if err != nil {
			return err
		}
		scores := entries(principal.second(turn{}))
		e.High = max(e.High, min(stats.KS(scores, pooled), stats.KS(mirrored(scores), pooled))+half)
	}
	f := finding.Of(e.Clip(0, 1), n)
	low, high := min(own[n/500], pooled[len(pooled)/500]), max(own[n-1-n/500], pooled[len(pooled)-1-len(pooled)/500])
	f.Plot = &check.Plot{
		Title: "The kernel's second eigenvector", XLabel: "entry × √n", YLabel: "density",
		Series: []check.Series{finding.Histogram("set", check.Bars, own, low, high), finding.Histogram("Gaussian twin", check.Dashed, pooled, low, high)},
	}
	return reportAdvised(ctx, p, f, notGaussian)
}

// scaleError returns the standard error of the logarithm of the entries' scale, beyond that of normal
// ones. Their mean square is held at 1, so if a few rows make most of it, their number sets the size of all the rest.
func scaleError(entries []float64) float64 {
	return math.Sqrt(max(0, stat.MomentAbout(4, entries, 0, nil)-3)/float64(len(entries))) / 2
}

// alignedEntries returns the sorted entries, times √n, of the set's second
// eigenvector after a turn, and those of each twin's. An eigenvector has no
// sign of its own, so each twin takes the signs that bring it closest.
func alignedEntries(set observation, twins []observation, t turn) (own []float64, others [][]float64) {
	own = entries(set.eigen.second(t))
	for _, twin := range twins {
		var closest []float64
		least := math.Inf(1)
		for _, second := range twin.eigen.following(t) {
			sorted := entries(second)
			for _, v := range [][]float64{sorted, mirrored(sorted)} {
				if d := stats.KS(own, v); d < least {
					closest, least = v, d
				}
			}
		}
		others = append(others, closest)
	}
	return own, others
}

// entries returns those of a unit vector, times √n, in order.
func entries(v []float64) []float64 {
	v = floats.ScaleTo(make([]float64, len(v)), math.Sqrt(float64(len(v))), v)
	slices.Sort(v)
	return v
}

// mirrored returns the negatives of sorted values, in order.
func mirrored(sorted []float64) []float64 {
	v := floats.ScaleTo(make([]float64, len(sorted)), -1, sorted)
	slices.Reverse(v)
	return v
}

func pool(samples [][]float64) []float64 {
	all := slices.Concat(samples...)
	slices.Sort(all)
	return all
}
