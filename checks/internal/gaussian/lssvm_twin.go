package gaussian

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/lssvm"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID: "lssvm/twin", Method: 2,
	Gate: check.Gate{Topic: check.Theory, Error: check.Rule{Rows: check.EqualRows, TwoClasses: true}},
	Doc: check.Doc{
		Claim: "An LS-SVM is as accurate on these rows as on Gaussian rows with the same moments.",
		Method: "The error is the gap between the leave-one-out accuracy on two classes (RBF kernel, γ = 1, threshold c2 − c1) and its mean " +
			"over the twins. The interval is Student's, from the twins' spread, with 5.3/n added for kinds of row that the sample missed. " +
			"For rows whose distances are plainly not Gaussian it is at least the binomial one.\n\n" +
			"The case gamma=… does the same for the classifier of --gamma and --bandwidth, with threshold 0, unless both are 1. " +
			"For rows that are plainly not Gaussian, its interval is at least that of lssvm/accuracy. " +
			"Rows are left out singly, as twins have no near-copies. That classifier costs a factorisation a twin, so past 1,000 rows it is trained on fewer of the twins, down to five.",
		Tolerance: "5 points is twice what 1,000 rows can resolve, and more than dense embeddings show at γ = 1. At γ = 1000 they show up to 6, most of them under 2.",
		Failure:   "Accuracy depends on more than the class means and covariances, so no Gaussian theory will predict it. Measure it.",
	},
	Unit:      check.Share,
	Tolerance: 0.05,
	Run:       runTwinAccuracy,
	Reads:     readAccuracy | readTuned | readLaw,
})

func runTwinAccuracy(ctx context.Context, p *check.Pass) error {
	a, err := compareAccuracy(ctx, p, lssvmAccuracy)
	if err != nil {
		return err
	}
	if err := reportAdvised(ctx, p, a.finding(a.twins), notGaussian); err != nil || len(a.with.tuned) == 0 {
		return err
	}
	a = a.of(a.with.tuned, func(o observation) float64 { return o.tuned })
	if a.unlikeTwins {
		// At a large γ single rows steer the classifier, so its accuracy varies by more than a binomial share.
		own := stats.LeaveOneOutShare(a.measured.Value, float64(len(a.pair.Rows)))
		a.measured.Low, a.measured.High = min(a.measured.Low, own.Low), max(a.measured.High, own.High)
	}
	f := a.finding(a.twins)
	f.Case = fmt.Sprint("gamma=", p.Settings.Gamma)
	return reportAdvised(ctx, p, f, notGaussian)
}

func lssvmAccuracy(o observation) float64 { return o.accuracy }

// tunedTwins returns how many twins the user's classifier is trained on. Their cost
// grows as n³ and their variance falls as 1/n, so five of 2,000 rows give about
// the interval that nineteen of 1,000 do. With fewer, Student's factor soars.
func (o *observer) tunedTwins(s check.Settings) int {
	if o.reads&readTuned == 0 || s.Gamma == 1 && s.Bandwidth == 1 {
		return 0
	}
	thousands := float64(len(o.pair.Rows)) / 1000
	return min(s.Twins, max(5, int(math.Ceil(float64(s.Twins)/(thousands*thousands)))))
}

// tunedAccuracy returns the leave-one-out accuracy of the user's classifier on the pair among the rows x,
// which are those that were last observed.
func (o *observer) tunedAccuracy(x *mat.Dense, s check.Settings) (float64, error) {
	k := lssvm.Scratch{Dense: cmp.Or(o.block, o.k)}
	k.Refill = func() {
		if kernel.LowerDistances(o.k, x); o.block != nil {
			kernel.LowerBlock(o.block, o.k, o.pairRows)
		}
		kernel.LowerRBF(k.Dense, k.Dense, s.Bandwidth*o.pair.Scale/o.set.Scale)
	}
	if !o.intact || s.Bandwidth != 1 {
		k.Refill()
	}
	given, _, err := lssvm.LeaveGroupsOut(k, o.pair.Class, 2, s.Gamma, nil)
	if err != nil {
		return 0, check.BadInput(fmt.Errorf("%w; try a smaller --gamma", err))
	}
	plain, _ := classAccuracies(given, o.pair.Class, o.pair.Sizes, nil)
	return plain.Value, nil
}
