package drift

import (
	"context"
	"fmt"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/rowcheck/diagnose"
	"example.com/embedverify/internal/rowcheck/movement"
	"example.com/embedverify/internal/stats"
)

// A migration is what can go wrong when every row is embedded by a new model.
type migration struct {
	prepared.Match
	left, emptied, unordered []int
	// ordered says that there were rows enough to test their order.
	ordered bool
}

var migrated = &check.Shared[migration]{Compute: func(ctx context.Context, p *check.Pass) (m migration, err error) {
	list, err := prepared.Matches.Get(ctx, p)
	if err != nil {
		return m, err
	}
	m.Match, _ = worst(list, func(e prepared.Match) float64 { return float64(e.Pairs) })
	if m.Now.Dims == m.Was.Dims {
		moves, err := prepared.Moves.Get(ctx, p)
		if err != nil {
			return m, err
		}
		m.left = moves.Left()
	}
	m.emptied = newlyEmpty(m.Matching)
	m.unordered, m.ordered = movement.Unordered(m.Matching)
	return m, nil
}}

func checkMigration(ctx context.Context, p *check.Pass) error {
	m, err := migrated.Get(ctx, p)
	if err != nil {
		return err
	}
	bad := slices.Compact(slices.Sorted(slices.Values(slices.Concat(m.left, m.emptied, m.unordered))))
	f := finding.Of(stats.Around(min(1, float64(len(bad))/float64(max(1, m.Pairs))), 0), m.Pairs)
	f.Measured, f.Certain = new(f.Error), len(bad) > 0
	f.Note = fmt.Sprintf("of the %d rows shared with %s, %d are left in the old space", m.Pairs, m.Name, len(m.left))
	switch {
	case len(m.unordered) > 0:
		f.Note += fmt.Sprintf(", and %d seem to have lost their order", len(m.unordered))
	case !m.ordered:
		f.Note += "; they are too few to show whether their order was kept"
	}
	p.Report(f)
	return nil
}

func blameMigration(ctx context.Context, p *check.Pass, d *diagnose.Diagnosis) error {
	m, err := migrated.Get(ctx, p)
	if err != nil {
		return err
	}
	d.Emptied(m.emptied)
	left := diagnose.Finding{Cause: diagnose.MixedModels, Rows: m.left, What: "the vector is still the old model's"}
	d.Add(left.AmongMatched(m.Matching))
	unordered := diagnose.Finding{
		Cause: diagnose.WrongIDs, Rows: m.unordered,
		What: "rows that were alike under the old model are no more alike under the new than any others, as if the order was lost",
	}
	d.Add(unordered.AmongMatched(m.Matching))
	return nil
}
