package gaussian

import (
	"context"
	"math"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID: "universality/clustering", Method: 1,
	Gate: check.Gate{Topic: check.Theory, Error: check.Rule{Rows: check.EqualRows, TwoClasses: true}},
	Doc: check.Doc{
		Claim: "Spectral clustering finds the two classes as well as it does in Gaussian rows with the same moments.",
		Method: "The rows of the two classes are split by the sign of K's second eigenvector. The error is the gap between " +
			"the accuracy of that split and its mean over the twins. The interval is that of lssvm/twin; for rows that are " +
			"plainly not Gaussian, by their distances or by this gap, it widens by the twins' own binomial error, by half of the gap, and by how far another sample would turn " +
			"the eigenvector away from theirs. " + nearTie,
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
	// In a few hundred rows, hidden clusters can show in this gap before they do in the distances.
	if e := a.with.own.pairEigen; a.unlikeTwins || a.measured.Minus(a.twins).Abs().Low > 0 {
		// Such rows move the twins' eigenvector in ways that the set's does not share.
		theirs := stats.Z99 * math.Sqrt(a.twins*(1-a.twins)/float64(len(a.pair.Rows)))
		// With heavy tails, a few rows make the gap, and its size varies by a fifth or more between samples.
		theirs = math.Hypot(theirs, stats.Z99*(a.measured.Value-a.twins)/5)
		a.measured = stats.Around(a.measured.Value, math.Hypot(a.measured.High-a.measured.Value, theirs))
		a.measured = widenedByTurns(a.measured, e.turns(e.linear(a.pair.X)), func(t turn) float64 {
			return kernel.Cluster(e.second(t), a.pair.Class)
		})
		// What moves the covariance turns both, but by different angles if their eigenvalues are spaced differently.
		a.measured = widenedByTurns(a.measured, e.turns(nil), func(t turn) float64 { return clusteringGap(a, t) })
	}
	return reportAdvised(ctx, p, a.finding(a.twins), notGaussian)
}

// clusteringGap returns the set's accuracy less the twins' mean, after a turn that each twin follows in the nearer sense.
func clusteringGap(a accuracyComparison, t turn) (mean float64) {
	own := kernel.Cluster(a.with.own.pairEigen.second(t), a.pair.Class)
	for _, twin := range a.with.twins {
		both := twin.pairEigen.following(t)
		gap, other := own-kernel.Cluster(both[0], a.pair.Class), own-kernel.Cluster(both[1], a.pair.Class)
		if math.Abs(other) < math.Abs(gap) {
			gap = other
		}
		mean += gap / float64(len(a.with.twins))
	}
	return mean
}
