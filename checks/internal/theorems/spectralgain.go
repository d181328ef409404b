package theorems

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
)

var _ = check.Register(prove.Theorem("universality/spectral-gain",
	check.Doc{
		Claim: "Where single distances say almost nothing about the classes, the kernel's spectrum still tells them apart.",
		Method: "On classes N(±μ, I), spectral clustering, which sees no labels, is compared with the nearest neighbour, which " +
			"sees all the others. The first should reach the accuracy of universality/alignment. The second is right at odds of about\n\n" +
			"\texp(4θz/√(6p)),  z = Φ⁻¹(1 − 1/2n)\n\n" +
			"which tend to 1. The gain, and the neighbour's accuracy, must be as predicted. In the control every 20th row is an " +
			"outlier, and the eigenvector follows those.",
		Tolerance: "3 points of the gain, which is over 20, and 2.5 of the neighbour's accuracy. The odds leave out terms of relative " +
			"order z/√p and θ/√p, and the neighbour's lead over chance is about 15 points.",
		Failure: "The eigenvector or the neighbour search is wrong. As the control shows, the gain is lost " +
			"when something other than the classes leads the spectrum. Real embeddings seldom meet the premise: see universality/learners.",
	},
	prove.Claim[mixtureCase]{Name: "gaussian", Cases: spikeCases(320, 2.5, 3, 4), Count: 64, Try: spectralGain(func(mixtureSample) {})},
	prove.Claim[mixtureCase]{
		Name: "shifted outliers", Control: true, Count: 8,
		Cases: rapid.Just(mixtureCase{n: 200, p: 200, norm: 1.6, bandwidth: 1}), Try: spectralGain(mixtureSample.shiftOutliers),
	},
))

func spectralGain(alter func(mixtureSample)) trial {
	return func(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
		set, err := s.sample(rng)
		if err != nil {
			return nil, err
		}
		alter(set)
		t, neighbour := set.squaredDistances(), 0.0
		for i, a := range set.class {
			t.Set(i, i, math.Inf(1))
			if set.class[floats.MinIdx(t.RawRowView(i))] == a {
				neighbour += 1 / float64(s.n)
			}
			t.Set(i, i, 0)
		}
		_, accuracy, err := s.clustering(t, set.class)
		model := s.spike()
		return []prove.Figure{
			prove.Near("the gain in accuracy", accuracy-neighbour, model.Accuracy()-model.NeighbourAccuracy(), 0.03).Pooled(),
			prove.Near("the neighbour's accuracy", neighbour, model.NeighbourAccuracy(), 0.025).Pooled(),
		}, err
	}
}
