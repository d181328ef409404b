package sensing

import (
	"context"
	"math"
	"math/rand/v2"

	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/sensing/rip"
	"example.com/embedverify/internal/sensing/sparse"
	"example.com/embedverify/theory"
)

var _ = check.Register(prove.Theorem("recovery/inner-products",
	check.Doc{
		Claim: "A matrix that nearly keeps the norms of sparse signals nearly keeps their inner products.",
		Method: `For k-sparse x and x′ of norm at most R, and δ = δ2k found exactly,

    (1 + δ)xᵀx′ − 2R²δ ≤ (Ax)ᵀAx′ ≤ (1 − δ)xᵀx′ + 2R²δ

Each case tries 50 pairs: independent, opposite or equal. Both bounds are tight: they must be met where x = x′ is the direction that A stretches most, or shrinks most.

The control is the bound as the slides of Arora et al. first print it, with R² for 2R². At x = x′ that leaves no room for any distortion. Their next lines have 2R². A second control has that, with their ε for δ. They define ε by norms, not by squares, so δ = 2ε + ε², and ε alone is too little: A = 1.1 and x = x′ = 1 give 1.21 against 1.1. Only the constants of their theorem change.`,
		Tolerance: "1e-9, which allows only for rounding.",
		Failure:   "The bound, or the enumeration of δ2k, is wrong.",
	},
	prove.Claim[productCase]{Name: "2R²δ", Cases: productCases, Count: 100, Try: tryInnerProducts(1)},
	prove.Claim[sensingCase]{Name: "extreme directions", Cases: tallCases, Count: 128, Try: tryExtremeProducts},
	prove.Claim[productCase]{Name: "R²δ, the misprint", Control: true, Cases: productCases, Count: 100, Shrinks: 200, Try: tryInnerProducts(1 / math.Sqrt2)},
))

type productCase struct {
	sensingCase
	pairing string
}

func (c productCase) String() string { return c.sensingCase.String() + ", " + c.pairing }

const (
	equalPair       = "x′ = x"
	oppositePair    = "x′ = −x"
	independentPair = "x′ independent of x"
)

var productCases = rapid.Custom(func(t *rapid.T) (c productCase) {
	c.pairing = rapid.SampledFrom([]string{equalPair, oppositePair, independentPair}).Draw(t, "pairing")
	c.family = rapid.SampledFrom([]sensingFamily{gaussianFamily, rademacherFamily, hadamardFamily}).Draw(t, "family")
	c.k = rapid.IntRange(1, 3).Draw(t, "k")
	c.words = 2*c.k + rapid.IntRange(0, 8).Draw(t, "spare words")
	c.dims = rapid.IntRange(1, c.words-1).Draw(t, "dims") // so that δ > 0
	return c
})

// tryInnerProducts tries the bounds for R = shrink × the signals' true norm.
func tryInnerProducts(shrink float64) func(context.Context, productCase, *rand.Rand) ([]prove.Figure, error) {
	return func(_ context.Context, c productCase, rng *rand.Rand) ([]prove.Figure, error) {
		columns := c.draw(rng)
		delta, err := rip.Exact(columns, 2*c.k)
		if err != nil {
			return nil, err
		}
		var figures []prove.Figure
		for _, x := range c.signals(rng, 50, true) {
			r, other, sign := 0.5+2*rng.Float64(), x, 1.0
			switch c.pairing {
			case oppositePair:
				sign = -1
			case independentPair:
				other = c.signal(rng, true)
			}
			before := 0.0
			for i, j := range x.Index {
				before += sign * r * r * x.Value[i] * other.At(j)
			}
			after := sign * r * r * linalg.Dot(sparse.Measure(columns, x), sparse.Measure(columns, other))
			low, high := theory.InnerProductBounds(before, shrink*r, delta)
			figures = append(figures, prove.Below("the distance of (Ax)ᵀAx′ from the middle of its range", math.Abs(after-(low+high)/2), max(0, high-low)/2+rounding))
		}
		return figures, nil
	}
}

// tryExtremeProducts scales k columns so that they stretch one direction by δ, and shrink another by δ.
func tryExtremeProducts(_ context.Context, c sensingCase, rng *rand.Rand) ([]prove.Figure, error) {
	columns := c.draw(rng)
	squares, directions, err := singular(columns)
	if err != nil {
		return nil, err
	}
	columns.Scale(math.Sqrt(2/(squares[0]+squares[c.k-1])), columns)
	delta, err := rip.Exact(columns, c.k)
	if err != nil {
		return nil, err
	}
	r := 0.5 + 2*rng.Float64()
	images := linalg.Mul(directions, columns)
	images.Scale(r, images)
	stretched, shrunk := images.RawRowView(0), images.RawRowView(c.k-1)
	low, high := theory.InnerProductBounds(r*r, r, delta)
	_, withEpsilon := theory.InnerProductBounds(r*r, r, 1-math.Sqrt(1-delta)) // norms shrink by more than they stretch
	holds := prove.Below("the stretched product", linalg.Dot(stretched, stretched), high+rounding)
	return []prove.Figure{
		holds, holds.Control("2R²ε, with ε for norms", withEpsilon),
		prove.Near("the upper bound", linalg.Dot(stretched, stretched), high, rounding),
		prove.Near("the lower bound", linalg.Dot(shrunk, shrunk), low, rounding),
	}, nil
}
