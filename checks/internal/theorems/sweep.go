package theorems

import (
	"context"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/generators"
)

var _ = check.Register(prove.Theorem("lssvm/sweep",
	check.Doc{
		Claim: "On Gaussian classes, the closed form follows the LS-SVM's accuracy as the ratio f′(τ)/f″(τ) goes from −2 to 1.",
		Method: "This is Figure 5 of Couillet et al., with its mixture and its quadratic kernel. Leave-one-out accuracy at γ = 1 is " +
			"compared at five ratios, on the same sets. The control expects the accuracy at −2 everywhere. In few dimensions the closed " +
			"form puts the ratio at which the classes' mean scores swap in the wrong place; an exact formula gives it, and is " +
			"compared with the ratio at which the kernel's means within and between classes agree. The control is the closed form's.",
		Tolerance: "3 points, for a bias of order 1/√p that is largest where the curve is steep. The formula for the swap is exact, and gets 2.4%.",
		Failure: "The closed form or the quadratic kernel is wrong. A PASS is for flat spectra and ratios away from 0. On real vectors, the paper claims a fit only " +
			"below −1 and above 0.5, and reports the gap between: see docs/findings.md.",
	},
	prove.Claim[mixtureCase]{Name: "gaussian", Cases: sweepCases(), Count: 32, Try: sweepRatios},
	prove.Claim[mixtureCase]{Name: "reversal", Cases: reversalCases(), Count: 128, Try: reversal},
))

func sweepCases() *rapid.Generator[mixtureCase] {
	return rapid.Custom(func(t *rapid.T) mixtureCase {
		s := paperCase(300, drawFrom(t, "p", 300, 400), drawFrom(t, "‖μ‖", 1.2, 1))
		s.bandwidth, s.gamma = 0, 1
		return s
	})
}

func sweepRatios(_ context.Context, s mixtureCase, rng *rand.Rand) (figures []prove.Figure, err error) {
	set, err := s.sample(rng)
	if err != nil {
		return nil, err
	}
	t, k := set.squaredDistances(), mat.NewDense(s.n, s.n, nil)
	s.slope = -2
	first := s.closedForm().Accuracy()
	for _, s.slope = range []float64{-2, -1, -0.5, 0.5, 1} {
		s.fillKernel(k, t)
		scored, err := s.score(k, set.class)
		if err != nil {
			return nil, err
		}
		f := prove.Near(fmt.Sprintf("the accuracy at %g", s.slope), scored.accuracy(), s.closedForm().Accuracy(), 0.03).Pooled()
		figures = append(figures, f, f.Control("one accuracy for all ratios", first))
	}
	return figures, nil
}

// reversalCases have a large variance along Δμ, and unequal traces.
func reversalCases() *rapid.Generator[mixtureCase] {
	return rapid.Custom(func(t *rapid.T) mixtureCase {
		s := mixtureCase{n: 4 * lawPairs, p: drawFrom(t, "p", 4, 6), norm: drawFrom(t, "‖μ‖", 1.5, 2), gamma: 1}
		s.covariance[1] = generators.Covariance{Shape: generators.Spiked, Param: drawFrom(t, "spike", 0.5, 1), Scale: 1.5}
		return s
	})
}

// reversal finds the slope at which a quadratic kernel's mean is the same within
// and between classes. With f″ = 1, their gap is f′ times that in t, plus half that in (t − τ)².
func reversal(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
	set, err := s.sample(rng)
	if err != nil {
		return nil, err
	}
	pop := s.population()
	var linear, quadratic float64
	for i, pair := range classPairs() {
		weight := [3]float64{1, 1, -2}[i]
		for _, t := range disjointSquares(set.x, pair) {
			linear += weight * t
			quadratic += weight * (t - pop.tau) * (t - pop.tau) / 2
		}
	}
	// The closed form's gap is linear in f′ too.
	gap := func(slope float64) float64 {
		s.slope = slope
		laws := s.closedForm().Scores()
		return laws[1].Mu - laws[0].Mu
	}
	f := prove.Ratio("the ratio", -quadratic/linear, pop.Reversal(pop.tau), detects5).Pooled()
	return []prove.Figure{f, f.Control("reversal of the closed form", gap(0)/(gap(0)-gap(1)))}, nil
}
