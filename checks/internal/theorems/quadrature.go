package theorems

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/internal/kernelml/lssvm"
)

var _ = check.Register(prove.Theorem("lssvm/quadrature",
	check.Doc{
		Claim: "Where the ridge dominates the kernel, quadrature brackets each leave-one-out score, and the bracket is tight.",
		Method: "At small γ the checks factorise nothing: two Gauss–Radau rules, each with a node just beyond one end of the spectrum, " +
			"bound a row's score from both sides. A real refit must lie between them for every row. A kernel of rank 1 has its " +
			"eigenvalue at an end, so one rule is then nearly exact: quadrature must take such a case, and the refit must lie at the " +
			"bracket's edge. A row whose kernel values are moved to put it on its threshold must be solved exactly. The control is a " +
			"bracket 5% narrower.",
		Tolerance: "1e-9 for rounding. The nodes lie 1% beyond the spectrum's bound. For a row with a share w = 1/4 of the " +
			"eigenvector, that leaves the refit (1 + w)/(1 − w) = 1.7% of the half-width inside the edge, and 2.4% is allowed.",
		Failure: "Scores and accuracies at small γ are wrong.",
	},
	prove.Claim[mixtureCase]{Name: "bracket", Cases: machineCases(1, 0.5, 2), Premise: "quadrature's own conditions", Count: 16, Try: tryBracket},
	prove.Claim[lineCase]{Name: "rank 1", Cases: lineCases, Count: 16, Try: tryRankOne},
))

// tryBracket puts the first row on its threshold. The classifier that lacks a row
// does not depend on it, so its margin is affine in its kernel values.
func tryBracket(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
	set, err := s.sample(rng)
	if err != nil {
		return nil, err
	}
	k, y := set.squaredDistances(), lssvm.Signs(set.class)
	s.fillKernel(k, k)
	var margin [2]float64
	move := func(by float64) {
		floats.AddScaled(k.RawRowView(0)[1:], by, y[1:])
		k.SetCol(0, k.RawRowView(0))
	}
	for i := range margin {
		scores, _, err := refit(k, oneAgainstRest(set.class), float64(s.n)/s.gamma, 0)
		if err != nil {
			return nil, err
		}
		margin[i] = scores[1] - stat.Mean(y[1:], nil)
		move(1)
	}
	move(margin[0]/(margin[0]-margin[1]) - 2)

	scores, doubt, ok := lssvm.ByQuadrature(k, y, s.gamma)
	if !ok {
		return nil, nil
	}
	r, err := s.refitted(k, set.class)
	if err != nil {
		return nil, err
	}
	figures := []prove.Figure{prove.Near("a score on its threshold", scores[0], r.want[0], rounding)}
	for i, score := range scores {
		figures = append(figures, prove.Below("a score's error", math.Abs(score-r.want[i]), doubt[i]+rounding))
	}
	return figures, nil
}

// A lineCase has rows on a line, with the kernel ±xi·xj. The first row is so far out
// that it holds a quarter of the eigenvector, and every term of the rules counts.
type lineCase struct {
	n int
	// side is the outlier's, and eigenvalue is the centred kernel's, as a share of the ridge.
	side, eigenvalue float64
}

func (c lineCase) String() string {
	return fmt.Sprintf("n=%d, an outlier on the side %+g, an eigenvalue of %g ridges", c.n, c.side, c.eigenvalue)
}

var lineCases = rapid.Custom(func(t *rapid.T) lineCase {
	return lineCase{drawFrom(t, "n", 24, 32), drawFrom(t, "side", 1, -1.0), drawFrom(t, "eigenvalue", 0.05, -0.05, 0.1, -0.1)}
})

func tryRankOne(_ context.Context, c lineCase, rng *rand.Rand) ([]prove.Figure, error) {
	class := slices.Repeat([]int{0, 1}, c.n/2)
	y, x, n := lssvm.Signs(class), make([]float64, c.n), float64(c.n) // at γ = 1, n is the ridge too
	for i := range x {
		x[i] = 3 + y[i] + rng.Float64()/2 // off centre, for the intercept to absorb
	}
	mean, sd := stat.PopMeanStdDev(x[1:], nil)
	x[0] = mean + c.side*sd*math.Sqrt(n/3)
	var k mat.Dense
	k.Outer(c.eigenvalue/stat.PopVariance(x, nil), mat.NewVecDense(c.n, x), mat.NewVecDense(c.n, x))

	scores, doubt, ok := lssvm.ByQuadrature(&k, y, 1)
	if !ok {
		return []prove.Figure{prove.Near("the cases declined", 1, 0, 0.5)}, nil
	}
	want, _, err := refit(&k, oneAgainstRest(class), n, 0)
	if err != nil {
		return nil, err
	}
	figures := tight("the outlier's error", math.Abs(scores[0]-want[1]), doubt[0], detects5)
	return append(figures, figures[0].Control("a bracket 5% narrower", 0.95*doubt[0])), nil
}
