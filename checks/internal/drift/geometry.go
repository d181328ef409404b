package drift

import (
	"context"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/rowcheck/diagnose"
	"example.com/embedverify/internal/rowcheck/movement"
)

// geometry are the detectors of a check of the whole geometry, which names no row. The rows that moved may explain its failure.
var geometry = []check.Detector{
	{Stage: check.Evident, Detect: blameDims},
	{Stage: check.Compared, Detect: blameManyMoves((*diagnose.Diagnosis).Moved)},
	{Stage: check.Last, Detect: blameManyMoves((*diagnose.Diagnosis).Changed)},
}

// fewestToReshape is the share of the rows that must move to change the geometry by a tolerance.
const fewestToReshape = 0.01

// manyMoves counts every move, with ids or without, if there are enough to change the geometry.
var manyMoves = &check.Shared[prepared.Comparison]{Compute: func(ctx context.Context, p *check.Pass) (prepared.Comparison, error) {
	m, err := prepared.Compare(ctx, p, false)
	if err == nil && (p.Settings.NewModel || m.Share().Value < fewestToReshape) {
		err = check.Inapplicable("the moves explain nothing")
	}
	return m, err
}}

func blameManyMoves(blame func(*diagnose.Diagnosis, *movement.Comparison)) func(context.Context, *check.Pass, *diagnose.Diagnosis) error {
	return func(ctx context.Context, p *check.Pass, d *diagnose.Diagnosis) error {
		m, err := manyMoves.Get(ctx, p)
		if err == nil {
			blame(d, m.Comparison)
		}
		return err
	}
}
