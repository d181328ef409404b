package checks

import (
	"context"
	"math/rand/v2"

	"pgregory.net/rapid"

	"example.com/embedverify/internal/lssvm"
)

var _ = register(Check{
	ID: "lssvm/threshold", Needs: NeedsNothing, Unit: Allowance, Tolerance: 1,
	Doc: Doc{
		Claim: "On unbalanced classes at γ = 1, the threshold c2 − c1 beats the threshold 0 in balanced accuracy.",
		Method: "The scores gather around c2 − c1, the gap between the classes' shares, so the threshold 0 gives every row to the " +
			"larger class. Both thresholds are applied to leave-one-out scores. The gain in balanced accuracy must reach what the " +
			"closed form predicts, and a case counts only if that is larger than its allowance. The control claims the same gain for 0.",
		Tolerance: "That of the accuracy in lssvm/score-law, with the two classes weighted equally.",
		Failure: "The solver's bias term or the threshold is wrong. A PASS is for balanced accuracy and small γ: " +
			"in plain accuracy, or at γ = 1000, the threshold 0 can win.",
	},
	Run: proveAll(
		theorem[sketch]{
			name: "unbalanced", cases: unbalancedSketches(), count: 8,
			premise: "the premise of a gain beyond the noise", try: thresholdGain(1),
		},
		theorem[sketch]{name: "threshold 0", control: true, cases: unbalancedSketches(), count: 10, shrinks: 4, try: thresholdGain(-1)},
	),
})

func unbalancedSketches() *rapid.Generator[sketch] {
	return rapid.Custom(func(t *rapid.T) sketch {
		s := sketch{n: 384, p: drawFrom(t, "p", 128, 256), share: drawFrom(t, "c1", 0.25, 0.75, 0.125, 0.375), gamma: 1}
		s.bandwidth = drawFrom(t, "σ²", 1, 0.5, 2)
		drawMeanGap(t, &s)
		return s
	})
}

// thresholdGain claims the gain for c2 − c1 if sign is 1, and for 0 if it is −1.
func thresholdGain(sign float64) sketchTrial {
	return func(_ context.Context, s sketch, rng *rand.Rand) (trial, error) {
		m, err := s.machine()
		if err != nil {
			return trial{}, err
		}
		gain := 0.0
		for range m.sets {
			set, err := s.sample(rng)
			if err != nil {
				return trial{}, err
			}
			scored, err := s.scoreRBF(set.squaredDistances(), set.class)
			if err != nil {
				return trial{}, err
			}
			_, shifted := lssvm.Accuracy(scored.scores, scored.thresholds, scored.y)
			_, zero := lssvm.Accuracy(scored.scores, nil, scored.y)
			gain += sign * (shifted - zero) / float64(m.sets)
		}
		laws := m.Scores()
		balanced := func(threshold float64) float64 { return (laws[0].CDF(threshold) + laws[1].Survival(threshold)) / 2 }
		return trialGain("the gain in balanced accuracy", gain, balanced(m.Threshold())-balanced(0), m.accuracyAllowance(0.5)), nil
	}
}
