package theorems

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/internal/kernelml/lssvm"
)

var _ = check.Register(prove.Theorem("lssvm/threshold",
	check.Doc{
		Claim: "On unbalanced classes at γ = 1, the threshold c2 − c1 beats the threshold 0 in balanced accuracy.",
		Method: "The scores gather around c2 − c1, the gap between the classes' shares, so the threshold 0 gives every row to the " +
			"larger class. Both thresholds are applied to leave-one-out scores. The mean score must be c2 − c1, and the gain in " +
			"balanced accuracy what the closed form predicts. The control claims the same gain for 0.",
		Tolerance: "2.4% of the mean score, and 2.5 points of a gain of 20 or more. The closed form's bias is of order 1/p, about a point here.",
		Failure: "The solver's bias term or the threshold is wrong. A PASS is for balanced accuracy and small γ: " +
			"in plain accuracy, or at γ = 1000, the threshold 0 can win.",
	},
	prove.Claim[mixtureCase]{Name: "unbalanced", Cases: unbalancedCases(), Count: 48, Try: thresholdGain},
))

func unbalancedCases() *rapid.Generator[mixtureCase] {
	return rapid.Custom(func(t *rapid.T) mixtureCase {
		s := mixtureCase{n: 320, p: drawFrom(t, "p", 256, 320), share: drawFrom(t, "c1", 0.25, 0.75, 0.375), gamma: 1}
		s.bandwidth = drawFrom(t, "σ²", 1, 2.0)
		drawMeanGap(t, &s, 1.25, 1.5)
		return s
	})
}

func thresholdGain(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
	scored, err := s.heldOut(rng)
	if err != nil {
		return nil, err
	}
	_, shifted := lssvm.Accuracy(scored.scores, scored.thresholds, scored.y)
	_, zero := lssvm.Accuracy(scored.scores, nil, scored.y)
	model := s.closedForm()
	laws := model.Scores()
	balanced := func(threshold float64) float64 { return (laws[0].CDF(threshold) + laws[1].Survival(threshold)) / 2 }
	gain := balanced(model.Threshold()) - balanced(0)
	f := prove.Near("the gain in balanced accuracy", shifted-zero, gain, 0.025).Pooled()
	return []prove.Figure{
		f, f.Control("threshold 0", -gain),
		prove.Ratio("the mean score", stat.Mean(scored.scores, nil), model.Threshold(), detects5).Pooled(),
	}, nil
}
