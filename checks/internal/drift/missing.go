package drift

import (
	"context"
	"fmt"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/rowcheck/diagnose"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID:        "drift/missing",
	Needs:     check.NeedsIDs,
	Unit:      check.Share,
	Tolerance: 0.10,
	Gate:      check.Gate{Topic: check.Soundness, Error: check.Rule{Absolute: true}},
	Doc: check.Doc{
		Claim: "Nearly all the earlier ids are still there.",
		Method: "The share of the earlier ids that no row has now. New ids are growth, and do not make up for them. " +
			"Against a history or a reference the share is exact. A baseline holds 7,000 ids, and gives a binomial interval.",
		Tolerance: "10%: a live corpus deletes a few documents in a hundred, and a job that stopped, or a lost shard of eight, takes more.",
		Failure:   "The job stopped early, a shard was left out, or ids are now written another way. A PASS does not rule out the loss of one shard in twenty.",
	},
	Run: checkMissing,
}, check.Detector{Stage: check.Evident, Detect: blameMissing})

func gone(e prepared.Match) stats.Estimate {
	return stats.SampledShare(e.Gone(), e.Was.Len(), e.Was.Records)
}

func mostGone(ctx context.Context, p *check.Pass) (prepared.Match, error) {
	list, err := prepared.Matches.Get(ctx, p)
	if err != nil {
		return prepared.Match{}, err
	}
	byID := slices.DeleteFunc(slices.Clone(list), func(e prepared.Match) bool { return !e.ByID() })
	e, ok := worst(byID, func(e prepared.Match) float64 { return gone(e).Low })
	if !ok {
		return e, check.Inapplicable("the reference has no ids; give --reference-ids")
	}
	return e, nil
}

func checkMissing(ctx context.Context, p *check.Pass) error {
	e, err := mostGone(ctx, p)
	if err != nil {
		return err
	}
	f := finding.Of(gone(e), e.Was.Len())
	f.Note = fmt.Sprintf("%d of the %d ids in %s are gone; there were %d rows, and there are %d", e.Gone(), e.Was.Len(), e.Name, e.Was.Records, e.Now.Records)
	f.Advice = diagnose.RowsMissing.Advice()
	reportShare(p, f)
	return nil
}

func blameMissing(ctx context.Context, p *check.Pass, d *diagnose.Diagnosis) error {
	e, err := mostGone(ctx, p)
	if err == nil {
		d.Missing(e.Matching)
	}
	return err
}
