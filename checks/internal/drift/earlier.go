package drift

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/dataset/sketch"
)

// An earlier is the set's rows, matched with those of its reference or its baseline.
type earlier struct {
	*sketch.Matching
	// name is "the reference" or "the baseline".
	name string
}

// matchings holds an earlier for the reference and one for the baseline, where the input has them.
var matchings = &check.Shared[[]earlier]{Compute: func(ctx context.Context, p *check.Pass) (list []earlier, err error) {
	set, err := prepared.Counted.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	now := set.Census.Ledger
	if ref := p.Input.Reference; ref != nil {
		if _, err := aligned.Get(ctx, p); err != nil {
			return nil, err
		}
		was, err := prepared.LedgerOf(ctx, ref, p.Settings)
		if err != nil {
			return nil, fmt.Errorf("the reference %s: %w", ref.Name, err)
		}
		list = append(list, earlier{sketch.Match(now, was), "the reference"})
	}
	if p.Input.Earlier != nil && now.Named {
		was, err := p.Input.Earlier.Open()
		if err != nil {
			return nil, check.BadInput(err)
		}
		list = append(list, earlier{sketch.Match(now, was), "the baseline"})
	}
	return list, nil
}}

// worst returns the matching with the largest figure; of equal ones, the reference's. It is false if there is none.
func worst[T any](list []T, figure func(T) float64) (T, bool) {
	if len(list) == 0 {
		return *new(T), false
	}
	return slices.MaxFunc(list, func(a, b T) int { return cmp.Compare(figure(a), figure(b)) }), true
}

// reportShare reports a share of the earlier rows. Only a reference can narrow
// its interval, so an inconclusive one is not told how many rows would.
func reportShare(p *check.Pass, f check.Finding) {
	if f.Measured = new(f.Error); f.Low <= p.Tolerance && f.High > p.Tolerance {
		f.Rows, f.Advice = 0, "the baseline holds too few of these rows to settle it; give --reference"
	}
	p.Report(f)
}
