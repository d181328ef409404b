package checks

import (
	"context"
	"fmt"

	"example.com/embedverify/internal/stats"
)

var _ = register(Check{
	ID: "lssvm/twin",
	Doc: Doc{
		Claim: "An LS-SVM is as accurate on these rows as on Gaussian rows with the same moments.",
		Method: "The error is the gap between the leave-one-out accuracy on two classes (RBF kernel, γ = 1, threshold c2 − c1) and its mean " +
			"over the twins. The interval is Student's, from the twins' spread, with 5.3/n added for kinds of row that the sample missed. " +
			"For rows whose distances are plainly not Gaussian it is at least the binomial one.",
		Tolerance: "5 points is twice what 1,000 rows can resolve, and more than dense embeddings show.",
		Failure:   "Accuracy depends on more than the class means and covariances, so no Gaussian theory will predict it. Measure it.",
	},
	Unit:      Share,
	Tolerance: 0.05,
	Run: func(ctx context.Context, p *Pass) error {
		return reportTwinAccuracy(ctx, p, lssvmAccuracy)
	},
	reads: readAccuracy | readLaw,
})

func lssvmAccuracy(o observation) float64 { return o.accuracy }

func reportTwinAccuracy(ctx context.Context, p *Pass, accuracy func(observation) float64) error {
	f, err := accuracyGap(ctx, p, accuracy, func(c *comparison) float64 {
		mean, _ := c.overTwins(accuracy)
		return mean
	})
	if err != nil {
		return err
	}
	return reportAdvised(ctx, p, f, notGaussian)
}

// accuracyGap compares an accuracy on the two classes with the expected one.
func accuracyGap(ctx context.Context, p *Pass, accuracy func(observation) float64, expect func(*comparison) float64) (Finding, error) {
	pair, err := preparedPair.get(ctx, p)
	if err != nil {
		return Finding{}, err
	}
	c, err := compared.get(ctx, p)
	if err != nil {
		return Finding{}, err
	}
	n, measured, expected := len(pair.Rows), accuracy(c.own), expect(c)
	f := estimateFinding(stats.Around(measured-expected, c.accuracyHalfWidth(accuracy, n)).Abs().Clip(0, 1), n)
	f.Measured, f.Expected = &measured, &expected
	switch {
	case min(measured, expected) > 0.99:
		f.Note = "agreement at 100% shows little"
	case min(measured, expected) > 0.45 && max(measured, expected) < 0.55:
		f.Note = "agreement at 50% shows little"
	}
	if pair != c.set {
		f.Note = join("; ", fmt.Sprintf("classes %q and %q", pair.Names[0], pair.Names[1]), f.Note)
	}
	return f, nil
}
