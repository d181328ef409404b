package checks

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/rip"
	"example.com/embedverify/theory"
)

var _ = register(Check{
	ID: "recovery/distortion", Needs: NeedsNothing, Unit: Allowance, Tolerance: 1,
	Doc: Doc{
		Claim: "Rademacher vectors, and the n-gram vectors made from them, distort sparse signals by about √(k log V / d).",
		Method: `A search finds k columns that are distorted much, which gives a lower bound on δk, never the constant itself. At 16d dimensions, that bound must be within what a Gaussian matrix allows:

    δ ≤ 2ε + ε²,  ε = (√k + √(2 ln(2·sets/chance))) / √(16d)

with sets the number of ways to choose k of the V columns. It must also have fallen from d dimensions as 1/√d. N-grams are composed by the element-wise product, and by circular convolution. The inner products of convolutions vary up to 2^(n−1) times as much, so their dimension is divided by that.

The controls break the two assumptions: n-grams that repeat a word, and n-grams that keep their order.`,
		Tolerance: "Half of the distortion may be left, where 1/√d leaves a quarter. It may fall faster, as terms in 1/d add to it at small d. Each figure is the median of five matrices, because convolutions have heavy tails.",
		Failure:   "The n-gram vectors are not as near to an isometry as independent ones. A PASS does not certify any matrix, as the search can miss the worst columns.",
	},
	Run: proveAll(
		distortionTheorem("words", 1, 1, distinctGrams, byProduct),
		distortionTheorem("n-gram products", 2, 3, distinctGrams, byProduct),
		distortionTheorem("n-gram convolutions", 2, 3, distinctGrams, byConvolution),
		asControl(distortionTheorem("a word repeated", 2, 3, repeatingGrams, byProduct)),
		asControl(distortionTheorem("order kept", 2, 2, combin.Permutations, byProduct)),
	),
})

var _ = register(Check{
	ID: "recovery/orthonormal", Needs: NeedsNothing, Unit: Allowance, Tolerance: 1,
	Doc: Doc{
		Claim: "The n-gram vectors are samples of a bounded orthonormal system.",
		Method: `Each row of √d·A is the n-grams' monomials, at one random choice of a sign for each word. With a row for every one of the 2^V choices, the mean over rows is the expectation. The Gram matrix of all n-grams of up to n words must then be the identity, and no entry of √d·A may exceed 1.

The controls are n-grams that repeat a word, and n-grams that keep their order.`,
		Tolerance: "1e-9, which allows only for rounding.",
		Failure:   "Two n-grams share a monomial, or the scaling by d^((n−1)/2) is wrong.",
	},
	Run: proveAll(
		orthonormalTheorem("n-gram products", distinctGrams),
		asControl(orthonormalTheorem("a word repeated", repeatingGrams)),
		asControl(orthonormalTheorem("order kept", combin.Permutations)),
	),
})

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
}

var (
	byProduct     = composition{generators.ProductVectors, [3]int{1, 1, 1}}
	byConvolution = composition{generators.ConvolutionVectors, [3]int{1, 2, 4}}
)

type gramCase struct{ words, n, k, dims int }

func (c gramCase) String() string {
	s := fmt.Sprintf("%d words, n = %d", c.words, c.n)
	if c.k > 0 {
		s += fmt.Sprintf(", k = %d, d = %d", c.k, c.dims)
	}
	return s
}

func distortionTheorem(name string, leastN, mostN int, rule gramRule, how composition) theorem[gramCase] {
	const growth, draws = 16, 5
	cases := rapid.Custom(func(t *rapid.T) gramCase {
		n := rapid.IntRange(leastN, mostN).Draw(t, "n")
		least := []int{1: 60, 2: 12, 3: 9}[n] // for 60 columns or more
		return gramCase{
			words: rapid.IntRange(least, least+least/n/n).Draw(t, "words"), n: n,
			k: rapid.IntRange(2, 6).Draw(t, "k"), dims: 32 * rapid.IntRange(3, 6).Draw(t, "dims/32"),
		}
	})
	try := func(ctx context.Context, c gramCase, rng *rand.Rand) (trial, error) {
		grams := rule(c.words, c.n)
		var found [2][]float64
		for i := range 2 * draws {
			columns := how.compose(generators.RademacherVectors(rng, c.words, c.dims*[]int{1, growth}[i%2]), grams)
			pairs, err := rip.Closest(ctx, columns, nil)
			if err != nil {
				return trial{}, err
			}
			closest := rip.Coherence(pairs)
			bound, _, err := rip.LowerBound(columns, c.k, closest.First, closest.Second)
			if err != nil {
				return trial{}, err
			}
			found[i%2] = append(found[i%2], bound)
		}
		median := func(x []float64) float64 { return slices.Sorted(slices.Values(x))[draws/2] }
		before, after := median(found[0]), median(found[1])
		allowed := theory.SquaredDistortion(theory.RandomDistortion(c.k, len(grams), growth*c.dims/how.spread[c.n-1], theoremChance))
		return worstTrial(
			trialBelow("the lower bound on δk", after, allowed),
			trialBelow("the share of it that is left at 16d", after/before, 0.5),
		), nil
	}
	return theorem[gramCase]{name: name, cases: cases, count: 4, try: try}
}

func orthonormalTheorem(name string, rule gramRule) theorem[gramCase] {
	const rounding = 1e-9
	cases := rapid.Custom(func(t *rapid.T) gramCase {
		n := rapid.IntRange(2, 3).Draw(t, "n")
		return gramCase{words: rapid.IntRange(n, 9).Draw(t, "words"), n: n}
	})
	try := func(_ context.Context, c gramCase, _ *rand.Rand) (trial, error) {
		d := 1 << c.words
		words := mat.NewDense(c.words, d, nil)
		words.Apply(func(w, choice int, _ float64) float64 {
			return float64(1-2*(choice>>w&1)) / math.Sqrt(float64(d))
		}, words)
		var grams [][]int
		for n := 1; n <= c.n; n++ {
			grams = append(grams, rule(c.words, n)...)
		}
		columns, gram := generators.ProductVectors(words, grams), mat.NewDense(len(grams), len(grams), nil)
		linalg.Gram(gram, columns)
		for i := range grams {
			gram.Set(i, i, gram.At(i, i)-1)
		}
		return worstTrial(
			trialBelow("the largest entry of AᵀA − I", max(mat.Max(gram), -mat.Min(gram)), rounding),
			trialNear("the largest entry of √d·A", math.Sqrt(float64(d))*max(mat.Max(columns), -mat.Min(columns)), 1, rounding),
		), nil
	}
	return theorem[gramCase]{name: name, cases: cases, count: 12, try: try}
}
