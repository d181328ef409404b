package gaussian

import (
	"context"
	"math"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID: "universality/clustering", Method: 2,
	Gate: check.Gate{Topic: check.Theory, Error: check.Rule{Rows: check.EqualRows, TwoClasses: true}},
	Doc: check.Doc{
		Claim: "Spectral clustering finds the two classes as well as it does in Gaussian rows with the same moments.",
		Method: "The rows of the two classes are split by the sign of K's second eigenvector. The error is the gap between " +
			"the accuracy of that split and its mean over the twins. The interval is that of lssvm/twin; for rows that are " +
			"plainly not Gaussian, by their distances, their leading eigenvalues or this gap, it widens by the twins' own binomial error, by half of the gap, " +
			"and by how far another sample would turn the eigenvector away from theirs.",
		Tolerance: "Twice that of lssvm/twin. With no labels to steer it, the eigenvector turns freely between directions " +
			"of nearly equal variance, and Gaussian twins of one set differ by several points.",
		Failure: "The class means and covariances do not predict what unsupervised methods will find in these rows.",
	},
	Unit:      check.Share,
	Tolerance: 0.10,
	Run:       runClustering,
	Reads:     readClustering | readLaw,
})

func runClustering(ctx context.Context, p *check.Pass) error {
	a, err := compareAccuracy(ctx, p, func(o observation) float64 { return o.clustering })
	if err != nil {
		return err
	}
	if a.mayHideClusters() {
		a.measured = clusteringInterval(a)
	}
	return reportAdvised(ctx, p, a.finding(a.twins), notGaussian)
}

// apart reports whether the measured accuracy is plainly not the twins'.
func (a accuracyComparison) apart() bool { return a.measured.Minus(a.twins).Abs().Low > 0 }

// mayHideClusters reports whether the pair is plainly not Gaussian. In a few hundred
// rows, hidden clusters can show in the eigenvalues or the accuracy before they do in the distances.
func (a accuracyComparison) mayHideClusters() bool {
	return a.unlikeTwins || a.apart() || a.with.unlikeSpectrum(func(o observation) eigenpairs { return o.pairEigen })
}

// gapScatter is the standard deviation of an unsupervised method's gap between samples,
// as a share of the gap. With heavy tails, a few rows make it.
const gapScatter = 0.2

// clusteringInterval returns the interval of spectral clustering's accuracy in rows that are not Gaussian.
func clusteringInterval(a accuracyComparison) stats.Estimate {
	own, value := a.with.own.pairEigen, a.measured.Value
	accuracy := func(t turn) float64 { return kernel.Cluster(own.second(t), a.pair.Class) }
	// Such rows move the twins' eigenvector in ways that the set's does not share.
	theirs := math.Hypot(math.Sqrt(a.twins*(1-a.twins)/float64(len(a.pair.Rows))), gapScatter*(value-a.twins))
	half := math.Hypot(a.measured.High-value, stats.Z99*theirs)
	e := widenedByTurns(stats.Around(value, half), own.turns(own.linear(a.pair.X)), accuracy)
	// What moves the covariance turns both, but by different angles if their eigenvalues are spaced differently.
	e = widenedByTurns(e, own.turns(nil), func(t turn) float64 { return clusteringGap(a, t) })
	// If they are apart already, they may rank two directions differently, and what unmixes those turns them further apart.
	switch alone := widenedByTurns(stats.Around(value, half), own.turns(nil), accuracy); {
	case !a.apart():
	case value < a.twins:
		e.Low = min(e.Low, alone.Low)
	default:
		e.High = max(e.High, alone.High)
	}
	return e
}

// clusteringGap returns the set's accuracy less the twins' mean, after a turn that each twin follows in the nearer sense.
func clusteringGap(a accuracyComparison, t turn) (mean float64) {
	own := kernel.Cluster(a.with.own.pairEigen.second(t), a.pair.Class)
	for _, twin := range a.with.twins {
		gap := math.Inf(1)
		for _, second := range twin.pairEigen.following(t) {
			if other := own - kernel.Cluster(second, a.pair.Class); math.Abs(other) < math.Abs(gap) {
				gap = other
			}
		}
		mean += gap / float64(len(a.with.twins))
	}
	return mean
}
