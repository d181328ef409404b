package sensing

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/sensing/rip"
	"example.com/embedverify/theory"
)

var _ = check.Register(prove.Theorem("recovery/distortion",
	check.Doc{
		Claim: "Rademacher vectors, and the n-gram vectors made from them, distort sparse signals by about √(k log V / d).",
		Method: `A search finds k columns that are distorted much, which gives a lower bound on δk, never the constant itself. At 16d dimensions, that bound must be within what a Gaussian matrix allows:

    δ ≤ 2ε + ε²,  ε = (√k + √(2 ln(2·sets/chance))) / √(16d)

with sets the number of ways to choose k of the V columns. It must also have fallen from d dimensions as d to the power −½. N-grams are composed by the element-wise product, and by circular convolution. The inner products of convolutions vary up to 2^(n−1) times as much, so they get that many times the dimensions.

The controls break the two assumptions: n-grams that repeat a word, and n-grams that keep their order. The formula for ε is itself tested in recovery/isometry.`,
		Tolerance: "0.15 in the power, on average. The term ε² adds ε/2 to δ at the smaller size, where ε is at most about ⅔, and that moves the power by up to ln(1 + ε/2)/ln 16 = 0.1. Convolutions get 0.25, halfway to the power −1 of a further term: the peak of their heavy-tailed spectrum.",
		Failure:   "The n-gram vectors are not as near to an isometry as independent ones. A PASS does not certify any matrix, as the search can miss the worst columns.",
	},
	distortionClaim("words", 1, 1, distinctGrams, byProduct),
	distortionClaim("n-gram products", 2, 3, distinctGrams, byProduct),
	distortionClaim("n-gram convolutions", 2, 3, distinctGrams, byConvolution),
	control(distortionClaim("a word repeated", 2, 3, repeatingGrams, byProduct)),
	control(distortionClaim("order kept", 2, 2, combin.Permutations, byProduct)),
))

// A gramRule lists the n-grams of a vocabulary.
type gramRule func(words, n int) [][]int

// distinctGrams keeps both assumptions: order is ignored, and no word is repeated.
func distinctGrams(words, n int) [][]int { return combin.Combinations(words, n) }

// repeatingGrams adds n-grams that begin with a word twice.
func repeatingGrams(words, n int) [][]int {
	grams := distinctGrams(words, n)
	for w := 0; n > 1 && w < words; w++ {
		grams = append(grams, append([]int{w, w}, make([]int, n-2)...))
	}
	return grams
}

// A composition makes the vectors of n-grams.
type composition struct {
	compose func(*mat.Dense, [][]int) *mat.Dense
	// spread is, for each n, d times the largest variance of an inner product.
	// Each word that two convolutions share doubles it.
	spread [3]int
	// allowance is that of the power of d.
	allowance float64
}

var (
	byProduct     = composition{generators.ProductVectors, [3]int{1, 1, 1}, 0.15}
	byConvolution = composition{generators.ConvolutionVectors, [3]int{1, 2, 4}, 0.25}
)

type gramCase struct{ words, n, k, dims int }

func (c gramCase) String() string {
	s := fmt.Sprintf("%d words, n = %d", c.words, c.n)
	if c.k > 0 {
		s += fmt.Sprintf(", k = %d, d = %d", c.k, c.dims)
	}
	return s
}

func distortionClaim(name string, leastN, mostN int, rule gramRule, how composition) prove.Claim[gramCase] {
	const growth = 16
	cases := rapid.Custom(func(t *rapid.T) gramCase {
		n := rapid.IntRange(leastN, mostN).Draw(t, "n")
		least := []int{1: 60, 2: 12, 3: 9}[n] // for 60 columns or more
		return gramCase{
			words: rapid.IntRange(least, least+least/n/n).Draw(t, "words"), n: n,
			k: rapid.IntRange(2, 6).Draw(t, "k"), dims: 32 * rapid.IntRange(3, 6).Draw(t, "dims/32"),
		}
	})
	try := func(ctx context.Context, c gramCase, rng *rand.Rand) ([]prove.Figure, error) {
		grams := rule(c.words, c.n)
		var found [2]float64
		for i, dims := range []int{c.dims, growth * c.dims} {
			columns := how.compose(generators.RademacherVectors(rng, c.words, dims*how.spread[c.n-1]), grams)
			closest, err := coherence(ctx, columns)
			if err != nil {
				return nil, err
			}
			if found[i], _, err = rip.LowerBound(columns, c.k, closest.First, closest.Second); err != nil {
				return nil, err
			}
		}
		allowed := theory.SquaredDistortion(theory.RandomDistortion(c.k, len(grams), growth*c.dims, prove.Chance))
		return []prove.Figure{
			prove.Below("the δk that is found", found[1], allowed),
			prove.Near("the power of d", math.Log(found[1]/found[0])/math.Log(growth), -0.5, how.allowance).Pooled(),
		}, nil
	}
	return prove.Claim[gramCase]{Name: name, Cases: cases, Count: 16, Try: try}
}
