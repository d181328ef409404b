package health

import (
	"context"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/rowcheck/diagnose"
	"example.com/embedverify/internal/rowcheck/outlier"
)

var _ = check.Register(check.Check{
	ID: "health/one-vector", Unit: check.Share, Tolerance: 0.01,
	Gate: check.Gate{Topic: check.Soundness, Error: check.Rule{Rows: check.Counted, Drift: 1}},
	Doc: check.Doc{
		Claim: "No one vector stands for many rows.",
		Method: "The share of rows, over the whole input, that hold the commonest vector up to rounding: within 1.7% of its norm, or less if " +
			"all the rows point nearly one way. The vector is sought among 2,000 rows, which misses one of 1% less than once in a million. " +
			"Under ten rows do not count, and zero rows have their own check.",
		Tolerance: "1%: a real corpus repeats some boilerplate, but the commonest text of a public set has at most eight rows.",
		Failure: "A fallback or a cached vector was stored for many inputs, or the inputs arrived empty. " +
			"Unlike health/duplicates, this sees copies that differ in their last digits.",
	},
	Run: checkOneVector,
}, check.Detector{Stage: check.Repeated, Detect: blameOneVector})

func checkOneVector(ctx context.Context, p *check.Pass) error {
	s, err := usableSummary(ctx, p)
	if err != nil {
		return err
	}
	var commonest []int
	if shared := outlier.Commonest(s.Sketches, 5); len(shared) > 0 {
		commonest = shared[0]
	}
	f := counted(s, "one vector", commonest)
	f.Advice = diagnose.OneVector.Advice()
	p.Report(f)
	return nil
}

// blameOneVector blames the commonest vector, and any other that is past the tolerance.
func blameOneVector(ctx context.Context, p *check.Pass, d *diagnose.Diagnosis) error {
	s, err := usableSummary(ctx, p)
	if err != nil {
		return err
	}
	for k, rows := range outlier.Commonest(s.Sketches, 100) {
		if k == 0 || float64(len(rows)) > p.Tolerance*float64(s.Records()) {
			d.Add(diagnose.Shared(rows))
		}
	}
	return nil
}
