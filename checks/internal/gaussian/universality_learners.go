package gaussian

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/learners"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID:     "universality/learners",
	Method: 1,
	Gate:   check.Gate{Topic: check.Theory, Error: check.Rule{Rows: check.EqualRows, TwoClasses: true}},
	Doc: check.Doc{
		Claim: "Common learners are as accurate on these rows as on Gaussian rows with the same moments.",
		Method: "Couillet et al. claim this for a host of algorithms, on concentrated rows. Four are tried on two classes, at a total variance of 1:\n\n" +
			"\tlogistic    logistic regression with C = 10, in two folds\n" +
			"\tsvm         the margin SVM with C = 1 and the kernel exp(−t), in the same folds\n" +
			"\tk-means     two centres, started from the first principal component\n" +
			"\tneighbours  the vote of the five nearest other rows\n\n" +
			"The error is the gap between an accuracy and its mean over half of the twins, and at least ten if there are so many. The interval is that of lssvm/twin. " +
			"For k-means it widens by half of the gap, since a few rows can tip a clustering. If the rows are plainly not Gaussian, and the first " +
			"principal component all but ties with the next, it also widens to the accuracy of any split in the plane of the two.",
		Tolerance: "10 points is twice what 1,000 rows can resolve. Dense embeddings show up to 4, and tf-idf vectors up to 15.",
		Failure: "The classes hold clusters, outliers or sparse rows, which that learner uses or suffers from. The vectors may be good ones, " +
			"but a Gaussian theory will not predict that learner: measure it.",
	},
	Unit:      check.Share,
	Tolerance: 0.10,
	Run:       runLearners,
	Reads:     readLearners | readLaw | readClustering,
})

func runLearners(ctx context.Context, p *check.Pass) error {
	for l := range learners.Count {
		accuracy := func(o observation) float64 { return o.learners[l] }
		a, err := compareAccuracy(ctx, p, accuracy)
		if err != nil {
			return err
		}
		a = a.of(a.with.twins[:learnerTwins(p.Settings)], accuracy)
		if l == learners.KMeans {
			if a.measured, err = kMeansInterval(a); err != nil {
				return err
			}
		}
		f := a.finding(a.twins)
		f.Case = l.String()
		if err := reportAdvised(ctx, p, f, notGaussian); err != nil {
			return err
		}
	}
	return nil
}

// planeSteps directions are tried in a plane, so that each of its lines is within 6° of one.
const planeSteps = 16

// kMeansInterval widens the interval of k-means, which starts from the first principal component. Where that all but ties
// with the next, a start between the classes and a hidden cluster may end at either, and the twins have no such cluster.
func kMeansInterval(a accuracyComparison) (stats.Estimate, error) {
	half := math.Hypot(a.measured.High-a.measured.Value, stats.Z99*gapScatter*(a.measured.Value-a.twins))
	if a.mayHideClusters() {
		principal, err := principalPairs(a.pair.X)
		if err != nil {
			return a.measured, err
		}
		// Lloyd's algorithm carries on where a turn leaves off, so it may end at any direction in the plane of the two.
		var move float64
		for _, k := range principal.ties() {
			for step := range planeSteps {
				end := principal.second(turn{k, math.Pi * float64(step) / planeSteps})
				move = max(move, math.Abs(kernel.Cluster(end, a.pair.Class)-a.measured.Value))
			}
		}
		half = widen(half, move)
	}
	return stats.Around(a.measured.Value, half), nil
}

// learnerTwins returns how many twins the learners are trained on. By default
// that is ten, whose interval is a seventh wider than that of all nineteen.
func learnerTwins(s check.Settings) int { return max(min(s.Twins, 10), (s.Twins+1)/2) }

// learn returns the learners' accuracies on the pair among the rows x, whose squared distances fill t.
func (o *observer) learn(ctx context.Context, x, t *mat.Dense) ([learners.Count]float64, error) {
	return learners.Task{X: x, Distances: t, Rows: o.pairRows, Class: o.pair.Class}.Accuracies(ctx)
}
