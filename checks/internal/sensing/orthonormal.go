package sensing

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg"
)

var _ = check.Register(prove.Theorem("recovery/orthonormal",
	check.Doc{
		Claim: "The n-gram vectors are samples of a bounded orthonormal system.",
		Method: `Each row of √d·A is the n-grams' monomials, at one random choice of a sign for each word. With a row for every one of the 2^V choices, the mean over rows is the expectation. The Gram matrix of all n-grams of up to n words must then be the identity, and no entry of √d·A may exceed 1.

The controls are n-grams that repeat a word, and n-grams that keep their order.`,
		Tolerance: "1e-9, which allows only for rounding.",
		Failure:   "Two n-grams share a monomial, or the scaling by d^((n−1)/2) is wrong.",
	},
	orthonormalClaim("n-gram products", distinctGrams),
	control(orthonormalClaim("a word repeated", repeatingGrams)),
	control(orthonormalClaim("order kept", combin.Permutations)),
))

func orthonormalClaim(name string, rule gramRule) prove.Claim[gramCase] {
	cases := rapid.Custom(func(t *rapid.T) gramCase {
		n := rapid.IntRange(2, 3).Draw(t, "n")
		return gramCase{words: rapid.IntRange(n, 9).Draw(t, "words"), n: n}
	})
	try := func(_ context.Context, c gramCase, _ *rand.Rand) ([]prove.Figure, error) {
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
		return []prove.Figure{
			prove.Near("an entry of AᵀA − I", max(mat.Max(gram), -mat.Min(gram)), 0, rounding),
			prove.Near("the largest entry of √d·A", math.Sqrt(float64(d))*max(mat.Max(columns), -mat.Min(columns)), 1, rounding),
		}, nil
	}
	return prove.Claim[gramCase]{Name: name, Cases: cases, Count: 12, Try: try}
}
