package gaussian

import (
	"context"
	"fmt"
	"math"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/kernelml/prep"
	"example.com/embedverify/internal/stats"
)

// An accuracyComparison is an accuracy on two classes, beside the twins'.
type accuracyComparison struct {
	with *comparison
	pair *prep.Set
	// measured has the interval of its gap from whatever the class moments
	// predict, which is narrower than its own. twins is the twins' mean.
	measured stats.Estimate
	twins    float64
	// unlikeTwins is set if the rows' distances are plainly not Gaussian.
	unlikeTwins bool
}

// compareAccuracy takes the interval from the twins, which show how far the gap
// moves in Gaussian data. They say nothing of other data, for which the
// interval is at least the binomial one.
func compareAccuracy(ctx context.Context, p *check.Pass, accuracy func(observation) float64) (a accuracyComparison, err error) {
	if a.pair, err = prepared.Pair.Get(ctx, p); err != nil {
		return a, err
	}
	if a.with, err = compared.Get(ctx, p); err != nil {
		return a, err
	}
	a.unlikeTwins = a.with.lawGap().Low > 0
	return a.of(a.with.twins, accuracy), nil
}

// of compares another accuracy of the same pair, with some of the twins.
func (a accuracyComparison) of(twins []observation, accuracy func(observation) float64) accuracyComparison {
	n, measured := len(a.pair.Rows), accuracy(a.with.own)
	mean, half := overTwins(twins, accuracy)
	half = math.Hypot(half, unseenShare(n))
	if a.unlikeTwins {
		half = max(half, stats.Z99*math.Sqrt(measured*(1-measured)/float64(n)))
	}
	a.measured, a.twins = stats.Around(measured, half), mean
	return a
}

// finding returns the gap between the measured accuracy and an expected one.
func (a accuracyComparison) finding(expected float64) check.Finding {
	measured := a.measured.Value
	f := finding.Of(a.measured.Minus(expected).Abs().Clip(0, 1), len(a.pair.Rows))
	f.Measured, f.Expected = &measured, &expected
	switch {
	case min(measured, expected) > 0.99:
		f.Note = "agreement at 100% shows little"
	case min(measured, expected) > 0.45 && max(measured, expected) < 0.55:
		f.Note = "agreement at 50% shows little"
	}
	if a.pair != a.with.set {
		f.Note = display.Join("; ", fmt.Sprintf("classes %q and %q", a.pair.Names[0], a.pair.Names[1]), f.Note)
	}
	return f
}
