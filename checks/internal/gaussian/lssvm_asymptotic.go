package gaussian

import (
	"context"
	"fmt"
	"math"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
)

var _ = check.Register(check.Check{
	ID:     "lssvm/asymptotic",
	Method: 1,
	Gate:   check.Gate{Topic: check.Theory, Error: check.Rule{Rows: check.EqualRows, TwoClasses: true}},
	Doc: check.Doc{
		Claim: "The LS-SVM's accuracy is what the closed form predicts from the class means and covariances.",
		Method: "The error is the gap between the leave-one-out accuracy on two classes (RBF kernel, γ = 1, threshold c2 − c1) and Liao and " +
			"Couillet's formula, fed with unbiased estimates of the moments. The interval is that of lssvm/twin. " +
			"The measures mean-gap, ‖Δμ‖², and trace-gap, tr(C1 − C2)/√p, are of order 1 in the non-trivial regime that the paper assumes. " +
			"Classes that the formula separates at over 99% are outside it. The paper also assumes the premise of concentration/tau, and claims a fit " +
			"only where f′/f″ is below −1 or above 0.5; here it is −2.",
		Tolerance: "5 points is twice what 1,000 rows can resolve, and more than dense embeddings show.",
		Failure: "If lssvm/twin passes, the rows are Gaussian enough, but are outside the limit's premise, and the note says how. " +
			"The formula ignores γ, so even a PASS says nothing of a well-tuned classifier: use verify predict.",
	},
	Unit:      check.Share,
	Tolerance: 0.05,
	Run:       runAsymptotic,
	Reads:     readAccuracy | readLaw,
})

func runAsymptotic(ctx context.Context, p *check.Pass) error {
	classifier, err := prepared.ClosedForm.Get(ctx, p)
	if err != nil {
		return err
	}
	pair, err := prepared.Pair.Get(ctx, p)
	if err != nil {
		return err
	}
	m, dims, n := classifier.Moments, float64(pair.Dims), len(pair.Rows)
	note := fmt.Sprintf("classes %q and %q, at τ = 2", pair.Names[0], pair.Names[1])
	p.Measure(check.Measure{ID: "mean-gap", Value: dims * m.MeanGap, Rows: n, Note: "‖Δμ‖² of " + note})
	p.Measure(check.Measure{ID: "trace-gap", Value: math.Sqrt(dims) * (m.Trace[0] - m.Trace[1]), Rows: n, Note: "tr(C1 − C2)/√p of " + note})

	a, err := compareAccuracy(ctx, p, lssvmAccuracy)
	if err != nil {
		return err
	}
	return reportLimit(ctx, p, a.finding(classifier.Accuracy()), true)
}
