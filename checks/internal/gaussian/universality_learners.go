package gaussian

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/kernelml/learners"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID:   "universality/learners",
	Gate: check.Gate{Topic: check.Theory, Error: check.Rule{Rows: check.EqualRows, TwoClasses: true}},
	Doc: check.Doc{
		Claim: "Common learners are as accurate on these rows as on Gaussian rows with the same moments.",
		Method: "Couillet et al. claim this for a host of algorithms, on concentrated rows. Four are tried on two classes, at a total variance of 1:\n\n" +
			"\tlogistic    logistic regression with C = 10, in two folds\n" +
			"\tsvm         the margin SVM with C = 1 and the kernel exp(−t), in the same folds\n" +
			"\tk-means     two centres, started from the first principal component\n" +
			"\tneighbours  the vote of the five nearest other rows\n\n" +
			"The error is the gap between an accuracy and its mean over half of the twins, and at least ten if there are so many. The interval is that of lssvm/twin. " +
			"For k-means it widens by half of the gap, since a few rows can tip a clustering.",
		Tolerance: "10 points is twice what 1,000 rows can resolve. Dense embeddings show up to 4, and tf-idf vectors up to 15.",
		Failure: "The classes hold clusters, outliers or sparse rows, which that learner uses or suffers from. The vectors may be good ones, " +
			"but a Gaussian theory will not predict that learner: measure it.",
	},
	Unit:      check.Share,
	Tolerance: 0.10,
	Run:       runLearners,
	Reads:     readLearners | readLaw,
})

func runLearners(ctx context.Context, p *check.Pass) error {
	for l := range learners.Count {
		accuracy := func(o observation) float64 { return o.learners[l] }
		a, err := compareAccuracy(ctx, p, accuracy)
		if err != nil {
			return err
		}
		a = a.of(a.with.twins[:learnerTwins(p.Settings)], accuracy)
		if l == learners.KMeans { // as in universality/clustering, the gap's size varies by a fifth between samples
			a.measured = stats.Around(a.measured.Value, math.Hypot(a.measured.High-a.measured.Value, stats.Z99*(a.measured.Value-a.twins)/5))
		}
		f := a.finding(a.twins)
		f.Case = l.String()
		if err := reportAdvised(ctx, p, f, notGaussian); err != nil {
			return err
		}
	}
	return nil
}

// learnerTwins returns how many twins the learners are trained on. By default
// that is ten, whose interval is a seventh wider than that of all nineteen.
func learnerTwins(s check.Settings) int { return max(min(s.Twins, 10), (s.Twins+1)/2) }

// learn returns the learners' accuracies on the pair among the rows x, whose squared distances fill t.
func (o *observer) learn(ctx context.Context, x, t *mat.Dense) ([learners.Count]float64, error) {
	return learners.Task{X: x, Distances: t, Rows: o.pairRows, Class: o.pair.Class}.Accuracies(ctx)
}
