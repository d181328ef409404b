package drift

import (
	"context"

	"example.com/embedverify/checks/internal/causes"
	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/rowcheck/diagnose"
)

// The checks of the whole geometry name no row. When one fails, the rows that moved may explain it.
var geometry = []string{"drift/neighbours", "drift/distances", "drift/accuracy", "drift/index"}

var (
	_ = causes.Register(causes.Certain, blameDims, geometry...)
	_ = causes.Register(causes.Compared, blameMoves(manyMoves, (*diagnose.Docket).Moved), geometry...)
	_ = causes.Register(causes.Last, blameMoves(manyMoves, (*diagnose.Docket).Changed), geometry...)
)

// manyMoves counts every move, with ids or without, if there are enough to change the geometry.
var manyMoves = &check.Shared[moved]{Compute: func(ctx context.Context, p *check.Pass) (moved, error) {
	m, err := compare(ctx, p, false)
	if err == nil && (p.Settings.NewModel || 100*len(m.Moved) < m.Judged) {
		err = check.Inapplicable("the moves explain nothing")
	}
	return m, err
}}
