package checks

import (
	"context"

	"example.com/embedverify/checks/internal/causes"
	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
)

// Diagnose names the causes of a failed run on a set, and lists its bad rows.
// Failed holds the ids of the checks that fail the run, alone or against a
// baseline; with none, there are no causes.
func Diagnose(ctx context.Context, in Input, s Settings, failed []string) (Diagnosis, error) {
	return causes.Diagnose(ctx, in, s, failed)
}

// Summarize returns what a later run needs, as its [Input.Earlier], to compare
// its rows with those of this input's set. It is nil if the set has no ids.
func Summarize(ctx context.Context, in Input) (*RowSummary, error) {
	if in.Set == nil || in.Set.IDs == nil {
		return nil, nil
	}
	l, err := prepared.LedgerOf(ctx, in.Set, check.Settings{})
	if err != nil {
		return nil, err
	}
	return new(l.Store()), nil
}
