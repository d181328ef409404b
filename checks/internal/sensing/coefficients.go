package sensing

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/kernelml/logistic"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/theory"
)

var _ = check.Register(prove.Theorem("recovery/coefficients",
	check.Doc{
		Claim: "The regularised classifier is a sum of its examples, with no coefficient over λC/m.",
		Method: `This is the first fact in the proof of compressed learning. If ŵ minimises the mean over m examples of a convex loss with Lipschitz constant λ, plus ‖w‖²/2C, then

    ŵ = Σ αi·yi·xi,  |αi| ≤ λC/m

The loss is λ times the logistic one. It is minimised over w by Newton's method, which knows nothing of α. The examples are independent, so least squares then finds the only α that there is, and must leave nothing of ŵ.

The bound is tight: among 100 nearly equal examples, one with the other label must come close to it. The control is the squared loss, whose slope has no bound.`,
		Tolerance: "The bound itself. The odd example gets a chance of about 1/m for its label, and so falls short by 1%; the penalty and the examples' differences add under 1% to that. It may be 2.4% short.",
		Failure:   "The bound is wrong, and with it that of recovery/learning. For examples that depend on each other, a PASS says only that some such α exists.",
	},
	prove.Claim[fitCase]{Name: "random examples", Cases: fitCases, Count: 24, Try: tryCoefficients},
	prove.Claim[fitCase]{Name: "one odd label", Cases: fitCases, Count: 3, Try: tryOddLabel},
))

// A fitCase has m examples, a loss of Lipschitz constant λ, and the bound λC/m.
type fitCase struct {
	m         int
	lambda, c float64
}

func (c fitCase) String() string { return fmt.Sprintf("m = %d, λ = %g, C = %g", c.m, c.lambda, c.c) }

var fitCases = rapid.Custom(func(t *rapid.T) fitCase {
	return fitCase{
		m:      rapid.IntRange(2, 16).Draw(t, "m"),
		lambda: rapid.SampledFrom([]float64{2, 0.5, 3}).Draw(t, "λ"),
		c:      rapid.SampledFrom([]float64{4, 0.25, 32}).Draw(t, "C"),
	}
})

// A loss gives its first two derivatives at a margin.
type loss func(margin float64) (slope, curve float64)

func logisticLoss(margin float64) (slope, curve float64) {
	wrong := logistic.Sigmoid(-margin)
	return -wrong, wrong * (1 - wrong)
}

// squaredLoss is (1 − margin)²/2, whose slope at 0 is −1.
func squaredLoss(margin float64) (slope, curve float64) { return margin - 1, 1 }

// minimise returns ŵ for λ times a loss. Each row of signed is yi·xi.
func (c fitCase) minimise(signed *mat.Dense, l loss) (*mat.VecDense, error) {
	const steps = 50
	_, d := signed.Dims()
	w, share := mat.NewVecDense(d, nil), c.lambda/float64(c.m)
	for range steps {
		gradient, curved := mat.NewVecDense(d, nil), mat.NewDense(c.m, d, nil)
		gradient.ScaleVec(1/c.c, w)
		for i := range c.m {
			slope, curve := l(mat.Dot(signed.RowView(i), w))
			gradient.AddScaledVec(gradient, share*slope, signed.RowView(i))
			floats.ScaleTo(curved.RawRowView(i), share*curve, signed.RawRowView(i))
		}
		hessian := linalg.Mul(signed.T(), curved)
		for j := range d {
			hessian.Set(j, j, hessian.At(j, j)+1/c.c)
		}
		var step mat.VecDense
		if err := step.SolveVec(hessian, gradient); err != nil {
			return nil, err
		}
		if w.SubVec(w, &step); step.Norm(2) <= rounding*w.Norm(2) {
			return w, nil
		}
	}
	return nil, fmt.Errorf("the loss is not least after %d steps", steps)
}

// largestCoefficient returns the largest |αi|, and the share of ŵ that the examples leave unexplained.
func (c fitCase) largestCoefficient(signed *mat.Dense, l loss) (largest, rest float64, err error) {
	w, err := c.minimise(signed, l)
	if err != nil {
		return 0, 0, err
	}
	var alpha, gap mat.VecDense
	if err := alpha.SolveVec(signed.T(), w); err != nil {
		return 0, 0, err
	}
	gap.MulVec(signed.T(), &alpha)
	gap.SubVec(&gap, w)
	return alpha.Norm(math.Inf(1)), gap.Norm(2) / w.Norm(2), nil
}

func tryCoefficients(_ context.Context, c fitCase, rng *rand.Rand) ([]prove.Figure, error) {
	largest, rest, err := c.largestCoefficient(generators.GaussianVectors(rng, c.m, c.m+4), logisticLoss)
	return []prove.Figure{
		prove.Below("|αi|", largest, theory.CoefficientBound(c.lambda, c.c, c.m)),
		prove.Near("the part of ŵ outside the examples' span", rest, 0, rounding),
	}, err
}

// tryOddLabel makes the examples so long that the penalty hardly shrinks their margin.
func tryOddLabel(_ context.Context, c fitCase, _ *rand.Rand) ([]prove.Figure, error) {
	const shared, own = 10, 1e-2
	c.m = 100
	unit := math.Sqrt(float64(c.m) / (c.lambda * c.c))
	signed := mat.NewDense(c.m, c.m+1, nil)
	for i := range c.m {
		signed.Set(i, i, own*unit)
		signed.Set(i, c.m, shared*unit)
	}
	floats.Scale(-1, signed.RawRowView(0))
	largest, _, err := c.largestCoefficient(signed, logisticLoss)
	if err != nil {
		return nil, err
	}
	unbounded, _, err := c.largestCoefficient(signed, squaredLoss)
	bound := theory.CoefficientBound(c.lambda, c.c, c.m)
	return []prove.Figure{
		prove.Below("|αi|", largest, bound),
		prove.Ratio("the odd example's α", largest, bound, 0.024),
		prove.Below("|αi|", unbounded, bound).Control("squared loss", bound),
	}, err
}
