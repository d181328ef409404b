package sensing

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/internal/sensing/sparse"
	"example.com/embedverify/theory"
)

var _ = check.Register(prove.Theorem("recovery/transition",
	check.Doc{
		Claim: "Basis pursuit on a random matrix turns from failure to success at a dimension that a formula gives.",
		Method: `Half of the signals with k of V entries are recovered at the dimension

    D = min over τ of k(1 + τ²) + 2(V − k)((1 + τ²)Q(τ) − τφ(τ))

with φ the normal density and Q its upper tail; drop the 2 for non-negative signals. Around it, the share follows a normal curve whose width has a formula too. There are two witnesses.

The solver is run on Gaussian and Rademacher matrices one width to either side of D, where the curve's skewness has no effect. The two shares give the place and the width.

The cone of directions in which ‖x‖₁ falls needs no solver. A normal vector is projected on it, and lands in a face. By Crofton's formula, the mean and variance of that face's dimension are the place and the squared width for Gaussian matrices.

The controls put the transition at d = 2k, and use the signed formula for non-negative signals.`,
		Tolerance: `The true place is under D for two reasons. D takes the least of a mean, and the place is the mean of a least. To second order they differ by Var J′/2E J″, for J the sum that is minimised, and that is under 1. And Rademacher columns all have length 1, so their correlations have a kurtosis of −6/d. By Edgeworth's series, that takes off at most (1 + τ²)/2 more, which is under D/2k.

The place is compared with the middle of that range. The sizes make half of the range less than the allowance: 2.4% for the solver, and 1% for the cone. The width's next term is of order 1/k, which is 5% for the solver and 2.5% for the cone. The solver's width may be 18% off, where a factor of 1.5 shows as 38%, and the cone's squared width 9%.`,
		Failure: "The formula or the solver is wrong, and so is the dimension that 'verify words' advises.",
	},
	solverTransition("signed", basisPursuit),
	solverTransition("non-negative", nonNegativeBasisPursuit),
	coneTransition("signed, by the cone", false),
	coneTransition("non-negative, by the cone", true),
	prove.Claim[sensingCase]{Name: "square matrix", Cases: squareCases, Count: 4, Try: trySquare},
))

// overshoot returns the most by which the formula exceeds the true place.
func (c sensingCase) overshoot(t theory.Transition) float64 {
	if c.family == rademacherFamily {
		return 1 + t.Dimension/float64(2*c.k)
	}
	return 1
}

// recoveredShare draws a matrix and some signals, and returns the share that come back.
func (c sensingCase) recoveredShare(ctx context.Context, rng *rand.Rand, m sparse.Method) (float64, error) {
	const signals = 12
	distances, err := recoveryErrors(ctx, c.draw(rng), c.signals(rng, signals, !m.NonNegative), m)
	return float64(floats.Count(func(d float64) bool { return d <= exactRecovery }, distances)) / signals, err
}

// solverTransition leaves the dimension out of its cases, since the formula sets it.
func solverTransition(name string, m sparse.Method) prove.Claim[sensingCase] {
	cases := rapid.Custom(func(t *rapid.T) sensingCase {
		k := rapid.IntRange(20, 22).Draw(t, "k")
		return sensingCase{
			family: rapid.SampledFrom([]sensingFamily{gaussianFamily, rademacherFamily}).Draw(t, "family"),
			words:  k * rapid.IntRange(6, 8).Draw(t, "words/k"), k: k,
		}
	})
	try := func(ctx context.Context, c sensingCase, rng *rand.Rand) ([]prove.Figure, error) {
		t := theory.RecoveryTransition(c.k, c.words, m.NonNegative)
		place := t.Dimension - c.overshoot(t)/2
		// A curve that is later by a and wider by b has, to first order, a share at
		// z widths that is lower by φ(z)(a + bz)/width. Two shares give a and b.
		var z, late [2]float64
		for i, side := range []float64{-1, 1} {
			c.dims = min(max(1, int(math.Round(place+side*t.Width))), c.words)
			share, err := c.recoveredShare(ctx, rng, m)
			if err != nil {
				return nil, err
			}
			z[i] = (float64(c.dims) - t.Dimension) / t.Width
			late[i] = t.Width * (t.Chance(c.dims) - share) / distuv.UnitNormal.Prob(z[i])
		}
		wider := (late[1] - late[0]) / (z[1] - z[0])
		return []prove.Figure{
			prove.Ratio("the place", t.Dimension+late[0]-wider*z[0], place, 0.024).Pooled(),
			prove.Ratio("the width", t.Width+wider, t.Width, 0.18).Pooled(),
		}, nil
	}
	return prove.Claim[sensingCase]{Name: name, Cases: cases, Count: 48, Try: try}
}

// coneTransition pools sparse and dense signals apart, since different terms lead in each.
func coneTransition(name string, nonNegative bool) prove.Claim[int] {
	const projections = 48
	try := func(_ context.Context, k int, rng *rand.Rand) (figures []prove.Figure, _ error) {
		for _, regime := range []struct {
			name string
			k, v int
		}{{" of sparse signals", k, 16 * k}, {" of dense signals", 2 * k, 5 * k}} {
			faces := make([]float64, projections)
			for i := range faces {
				faces[i] = faceDimension(rng, regime.k, regime.v, nonNegative)
			}
			mean, variance := stat.MeanVariance(faces, nil)
			t := theory.RecoveryTransition(regime.k, regime.v, nonNegative)
			place := prove.Ratio("the place"+regime.name, mean, t.Dimension-0.5, 0.01).Pooled()
			wrong := place.Control("d = 2k", float64(2*regime.k))
			if nonNegative {
				wrong = place.Control("signed formula for x ≥ 0", theory.RecoveryTransition(regime.k, regime.v, false).Dimension)
			}
			figures = append(figures, place, wrong, prove.Ratio("the squared width"+regime.name, variance, t.Width*t.Width, 0.09).Pooled())
		}
		return figures, nil
	}
	return prove.Claim[int]{Name: name, Cases: rapid.IntRange(40, 50), Count: 128, Try: try}
}

// faceDimension projects a normal vector g on the descent cone of ‖x‖₁ at an x
// with k of v entries positive, and returns the dimension of the face that it
// lands in. The projection is g − τ on those entries and g shrunk by τ on the
// others, with the one τ that leaves ‖x‖₁ level.
func faceDimension(rng *rand.Rand, k, v int, nonNegative bool) float64 {
	on, off := math.Sqrt(float64(k))*rng.NormFloat64(), make([]float64, v-k)
	for j := range off {
		if off[j] = rng.NormFloat64(); !nonNegative {
			off[j] = math.Abs(off[j])
		}
	}
	// Each τ is under the true one, so an entry that it shrinks to 0 stays there.
	for before := v; len(off) < before; {
		before = len(off)
		tau := (on + floats.Sum(off)) / float64(k+len(off))
		off = slices.DeleteFunc(off, func(g float64) bool { return g <= tau })
	}
	return float64(k + len(off) - 1)
}

var squareCases = rapid.Custom(func(t *rapid.T) sensingCase {
	v := rapid.IntRange(2, 12).Draw(t, "words")
	return sensingCase{gaussianFamily, v, v, v - 1}
})

// trySquare is the end of the curve: an invertible matrix gives back every signal.
func trySquare(ctx context.Context, c sensingCase, rng *rand.Rand) ([]prove.Figure, error) {
	share, err := c.recoveredShare(ctx, rng, basisPursuit)
	return []prove.Figure{prove.Near("the share recovered", share, theory.RecoveryTransition(c.k, c.words, false).Chance(c.dims), rounding)}, err
}
