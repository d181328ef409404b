package recovery

import (
	"context"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/stats/seed"
)

var _ = check.Register(check.Check{
	ID: "recovery/random-signals", Needs: check.NeedsWords, Unit: check.Share, Tolerance: 0.10, Run: checkRandomSignals,
	Gate: check.Gate{Topic: check.Theory},
	Doc: check.Doc{
		Claim: "On random sparse vectors the table has no lead over random vectors: what it gains on documents comes from the language.",
		Method: `Each sampled document's counts are moved to words drawn uniformly, and given random signs (none for a non-negative solver). These are recovered as in recovery/documents, without clipping. The error is any lead of the table over Rademacher vectors.

For rademacher:DIM, expected is what the phase transition predicts, and the error is two-sided.`,
		Tolerance: "10 points: equal shares are the usual outcome, and 500 signals must be enough to pass them.",
		Failure:   "The table is a better sensing matrix than a random one for any signal, as a designed code can be, so a lead on documents says little about language. Arora et al. report that trained vectors do poorly here, and well only on documents. Compare recovery/signals-exact with recovery/exact to see whether yours do.",
	},
})

func checkRandomSignals(ctx context.Context, p *check.Pass) error {
	s, err := sampledBags.Get(ctx, p)
	if err != nil {
		return err
	}
	s = s.RandomSignals(p)
	t, err := newPairedScores(ctx, p, s, Solver(p.Settings.Solver).NonNegative, func(words Vectors, measureCase string) (Scores, error) {
		r, err := s.Read(ctx, p, display.Join(", ", "random signals", measureCase), words, false)
		if err == nil {
			r.measure(p, "recovery/signals-", measureCase)
		}
		return r.Exact, err
	})
	if err != nil {
		return err
	}
	f, err := t.finding()
	if err != nil {
		return err
	}
	if !t.predicted {
		lead := documentLead(t.expected, t.measured).Shortfall(0)
		f.Error, f.Low, f.High = lead.Value, lead.Low, lead.High
	}
	f.Plot = s.plotByLength("Random signals recovered exactly", t)
	p.Report(f)
	return nil
}

func (s Bags) RandomSignals(p *check.Pass) Bags {
	return s.scrambled(seed.Rand(p.Settings.Seed, "recovery/signals"), !Solver(p.Settings.Solver).NonNegative)
}
