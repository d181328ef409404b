package sensing

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/sensing/lstm"
	"example.com/embedverify/internal/sensing/ngram"
)

var _ = check.Register(prove.Theorem("recovery/order",
	check.Doc{
		Claim: "N-gram vectors ignore the order of the words within an n-gram.",
		Method: `Every order of n Gaussian word vectors must give the same n-gram vector, by the element-wise product and by circular convolution. A document read backwards has the same n-grams, each reversed, so the LSTM of recovery/lstm must end on the same sums for it.

One control turns each word's vector by its place in the n-gram before the product, which keeps order. The other swaps a document's first two words, which changes its n-grams: order beyond an n-gram is not ignored.`,
		Tolerance: "1e-9 in each entry, which allows only for rounding.",
		Failure:   "A composition is not symmetric, so the bags that 'verify words' counts are not what the vectors sum. Whether order matters to a task is another question, which 'verify words --ngrams 2' answers with recovery/order-cost.",
	},
	orderClaim("product", generators.ProductVectors),
	orderClaim("convolution", generators.ConvolutionVectors),
	control(orderClaim("words turned by their place", turnedProducts)),
	rereadClaim("document reversed", slices.Reverse[[][]float64]),
	control(rereadClaim("two words swapped", func(words [][]float64) { words[0], words[1] = words[1], words[0] })),
))

// orderCases are documents in which no word comes twice.
var orderCases = rapid.Custom(func(t *rapid.T) lstmCase {
	length := rapid.IntRange(ngram.Longest+1, 30).Draw(t, "length")
	return lstmCase{n: rapid.IntRange(2, ngram.Longest).Draw(t, "n"), dims: rapid.IntRange(2, 24).Draw(t, "dims"), words: length, length: length}
})

func turnedProducts(words *mat.Dense, grams [][]int) *mat.Dense {
	_, d := words.Dims()
	out := mat.NewDense(len(grams), d, nil)
	out.Apply(func(i, j int, _ float64) float64 {
		product := 1.0
		for place, w := range grams[i] {
			product *= words.At(w, (j+place)%d)
		}
		return product
	}, out)
	return out
}

func orderClaim(name string, compose func(*mat.Dense, [][]int) *mat.Dense) prove.Claim[lstmCase] {
	try := func(_ context.Context, c lstmCase, rng *rand.Rand) (figures []prove.Figure, _ error) {
		orders := combin.Permutations(c.n, c.n)
		vectors := compose(generators.GaussianVectors(rng, c.n, c.dims), orders)
		for i := 1; i < len(orders); i++ {
			moved := floats.Distance(vectors.RawRowView(i), vectors.RawRowView(0), math.Inf(1))
			figures = append(figures, prove.Near("the change in an entry", moved, 0, rounding))
		}
		return figures, nil
	}
	return prove.Claim[lstmCase]{Name: name, Cases: orderCases, Count: 32, Try: try}
}

func rereadClaim(name string, reorder func([][]float64)) prove.Claim[lstmCase] {
	try := func(_ context.Context, c lstmCase, rng *rand.Rand) ([]prove.Figure, error) {
		words, document := generators.GaussianVectors(rng, c.length, c.dims), make([][]float64, c.length)
		for i := range document {
			document[i] = words.RawRowView(i)
		}
		cell, sums := lstm.Summing(c.n, c.dims), c.n*c.dims
		before := cell.Run(document)[:sums]
		reorder(document)
		return []prove.Figure{prove.Near("the change in a sum", floats.Distance(cell.Run(document)[:sums], before, math.Inf(1)), 0, rounding)}, nil
	}
	return prove.Claim[lstmCase]{Name: name, Cases: orderCases, Count: 32, Try: try}
}
