package theorems

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/theory"
)

var _ = check.Register(prove.Theorem("compress/rotated-bits",
	check.Doc{
		Claim: "Rotated bits estimate an inner product without bias, and with a variance that falls as 1/p.",
		Method: "This is RaBitQ (Gao and Long, 2024). For unit x and q with ρ = ⟨x, q⟩, and x̄ the unit vector of the signs of x after a random rotation,\n\n" +
			"\t⟨x̄, q⟩/⟨x̄, x⟩ has mean ρ and variance (1 − ρ²)(π/2 − 1)/(p − 1)\n\n" +
			"The codec rotated-bits scores pairs that lie along the axes. Near pairs isolate the factor 1 − ρ², and far ones the constant. " +
			"The controls drop the divisor ⟨x̄, x⟩, and that factor.",
		Tolerance: "2.4% for the variance, whose constant is a limit: it is high by 0.8/p of itself, and p is at least 96. " +
			"The mean is exact, and gets 0.005.",
		Failure: "The formula or the codec is wrong. The variance is over rotations; an index has one, so the errors of similar rows are not independent.",
	},
	prove.Claim[angleCase]{Name: "near pairs", Cases: angleCases([]int{96, 128}, 20, 45), Count: 32, Try: rotatedBits},
	prove.Claim[angleCase]{Name: "far pairs", Cases: angleCases([]int{96, 128}, 90, 110), Count: 32, Try: rotatedBits},
))

func rotatedBits(ctx context.Context, c angleCase, rng *rand.Rand) ([]prove.Figure, error) {
	scores, err := c.scores(ctx, "rotated-bits", 4, rng)
	if err != nil {
		return nil, err
	}
	rho := math.Cos(c.angle())
	mean := prove.Near("the mean", stat.Mean(scores, nil), rho, 0.005).Pooled()
	variance := prove.Ratio("the variance", stat.MomentAbout(2, scores, rho, nil), theory.RotatedBitsVariance(rho, c.p), detects5).Pooled()
	if c.degrees >= 90 {
		return []prove.Figure{mean, variance}, nil
	}
	return []prove.Figure{
		mean, mean.Control("no correction", rho*math.Sqrt(2/math.Pi)),
		variance, variance.Control("variance without 1 − ρ²", theory.RotatedBitsVariance(0, c.p)),
	}, nil
}
