package drift

import (
	"cmp"
	"slices"

	"example.com/embedverify/checks/internal/check"
)

// worst returns the comparison with the largest metric; of equal ones, the reference's. It is false if there is none.
func worst[T any](list []T, metric func(T) float64) (T, bool) {
	if len(list) == 0 {
		return *new(T), false
	}
	return slices.MaxFunc(list, func(a, b T) int { return cmp.Compare(metric(a), metric(b)) }), true
}

// reportShare reports a share of the earlier rows. Only more of those can narrow
// its interval, so an inconclusive one is not told how many rows would.
func reportShare(p *check.Pass, f check.Finding) {
	if f.Measured = new(f.Error); !f.Certain && f.Low <= p.Tolerance && f.High > p.Tolerance {
		f.Rows, f.Advice = 0, "the baseline holds too few of these rows to settle it; a --history holds them all"
	}
	p.Report(f)
}
