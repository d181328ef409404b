package drift

import (
	"context"
	"fmt"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/rowcheck/diagnose"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID: "drift/stale", Needs: check.NeedsEarlier, Unit: check.Share, Tolerance: 0.10,
	Gate: check.Gate{Topic: check.Soundness, SameModel: true, Error: check.Rule{Absolute: true}},
	Doc: check.Doc{
		Claim: "A row whose text was edited has a new vector.",
		Method: "The share of the edited rows whose vectors are as they were, within the noise of the rows that were not edited. Texts are compared " +
			"after case, spacing and Unicode form are folded. A row or two are no pattern, so the share is taken of 25 rows at the least.",
		Tolerance: "10%: a job that skips edits skips most of them, and a few edits touch only what a model does not read.",
		Failure: "The edited texts were not embedded again, or were edited past the length that the model reads. " +
			"A PASS does not show that the new vector is that of the new text: health/texts looks at that.",
	},
	Run: checkStale,
}, check.Detector{Stage: check.Compared, Certain: true, Detect: blameStale})

func checkStale(ctx context.Context, p *check.Pass) error {
	m, err := prepared.Moves.Get(ctx, p)
	if err != nil {
		return err
	}
	if !m.ByText() {
		return check.Inapplicable("needs texts, in this run and in " + m.Name)
	}
	stale := len(m.Stale())
	f := finding.Of(stats.Around(float64(stale)/float64(max(fewestInBatch, m.Edits)), 0), m.Edits)
	if !m.Was.Whole() && stale > 0 {
		f = finding.Of(stats.SampledShare(stale, m.Edits, m.Now.Records), m.Edits)
	}
	f.Note = fmt.Sprintf("%d of the %d rows edited since %s have their earlier vectors", stale, m.Edits, m.Name)
	reportShare(p, f)
	return nil
}

func blameStale(ctx context.Context, p *check.Pass, d *diagnose.Diagnosis) error {
	m, err := prepared.Moves.Get(ctx, p)
	if err == nil && m.ByText() && !p.Settings.NewModel {
		d.Add(diagnose.Finding{Cause: diagnose.Stale, Rows: m.Stale(), What: "the text was edited, and the vector is as it was"}.AmongMatched(m.Matching))
	}
	return err
}
