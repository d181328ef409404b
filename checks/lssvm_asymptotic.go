package checks

import (
	"context"
	"fmt"
	"math"

	"example.com/embedverify/internal/moments"
	"example.com/embedverify/internal/prep"
	"example.com/embedverify/theory"
)

var _ = register(Check{
	ID: "lssvm/asymptotic",
	Doc: Doc{
		Claim: "The LS-SVM's accuracy is what the closed form predicts from the class means and covariances.",
		Method: "The error is the gap between the leave-one-out accuracy on two classes (RBF kernel, γ = 1, threshold c2 − c1) and Liao and " +
			"Couillet's formula, fed with unbiased estimates of the moments. The interval is that of lssvm/twin. " +
			"The measures mean-gap, ‖Δμ‖², and trace-gap, tr(C1 − C2)/√p, are of order 1 in the regime that the paper assumes.",
		Tolerance: "5 points is twice what 1,000 rows can resolve, and more than dense embeddings show.",
		Failure: "If lssvm/twin passes, the rows are Gaussian enough, but have too few effective dimensions for the limit to hold. " +
			"The formula ignores γ, so even a PASS says nothing of a well-tuned machine: use verify predict.",
	},
	Unit:      Share,
	Tolerance: 0.05,
	Run:       runAsymptotic,
	reads:     readAccuracy | readLaw,
})

// closedForm is the theory's machine for the two classes, at γ = 1.
var closedForm = shared[theory.LSSVM]{func(ctx context.Context, p *Pass) (theory.LSSVM, error) {
	pair, err := preparedPair.get(ctx, p)
	if err != nil {
		return theory.LSSVM{}, err
	}
	m := theory.Moments(moments.Estimate(pair.X, pair.Class))
	// An unbiased estimate of a square may be negative; a variance may not.
	for a := range 2 {
		m.Along[a], m.Square[a] = max(m.Along[a], 0), max(m.Square[a], 1e-24)
	}
	return theory.LSSVM{Moments: m, Kernel: theory.RBF(prep.Tau, 1), N1: pair.Sizes[0], N2: pair.Sizes[1], Gamma: 1}, nil
}}

func runAsymptotic(ctx context.Context, p *Pass) error {
	machine, err := closedForm.get(ctx, p)
	if err != nil {
		return err
	}
	pair, err := preparedPair.get(ctx, p)
	if err != nil {
		return err
	}
	m, dims, n := machine.Moments, float64(pair.Dims), len(pair.Rows)
	note := fmt.Sprintf("classes %q and %q, at τ = 2", pair.Names[0], pair.Names[1])
	p.Measure(Measure{ID: "mean-gap", Value: dims * m.MeanGap, Rows: n, Note: "‖Δμ‖² of " + note})
	p.Measure(Measure{ID: "trace-gap", Value: math.Sqrt(dims) * (m.Trace[0] - m.Trace[1]), Rows: n, Note: "tr(C1 − C2)/√p of " + note})

	a, err := compareAccuracy(ctx, p, lssvmAccuracy)
	if err != nil {
		return err
	}
	return reportAdvised(ctx, p, a.finding(machine.Accuracy()), fewDirections)
}
