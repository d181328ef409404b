package drift

import (
	"context"
	"fmt"
	"math"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/rowcheck/diagnose"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID:        "drift/dims",
	Needs:     check.NeedsIDs,
	Tolerance: 0,
	Gate:      check.Gate{Topic: check.Soundness, SameModel: true, Error: check.Rule{Absolute: true}},
	Doc: check.Doc{
		Claim:     "The vectors have as many dimensions as they had.",
		Method:    "The number of dimensions gained or lost since the earlier run.",
		Tolerance: "None is allowed: an index has one width.",
		Failure:   "The vectors were cut or padded, or come from another model. If that was meant, give --new-model.",
	},
	Run: checkDims,
}, check.Detector{Stage: check.Evident, Detect: blameDims})

func resized(e prepared.Match) float64 { return math.Abs(float64(e.Now.Dims - e.Was.Dims)) }

func checkDims(ctx context.Context, p *check.Pass) error {
	list, err := prepared.Matches.Get(ctx, p)
	if err != nil {
		return err
	}
	e, _ := worst(list, resized)
	f := finding.Of(stats.Around(resized(e), 0), e.Now.Records)
	f.Measured, f.Expected = new(float64(e.Now.Dims)), new(float64(e.Was.Dims))
	f.Advice = fmt.Sprintf("%d dimensions, where %s has %d; %s", e.Now.Dims, e.Name, e.Was.Dims, diagnose.DimsChanged.Advice())
	p.Report(f)
	return nil
}

func blameDims(ctx context.Context, p *check.Pass, d *diagnose.Diagnosis) error {
	list, err := prepared.Matches.Get(ctx, p)
	if e, ok := worst(list, resized); ok && resized(e) > 0 && !p.Settings.NewModel {
		d.Resized(e.Matching)
	}
	return err
}
