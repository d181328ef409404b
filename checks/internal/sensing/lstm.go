package sensing

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/sensing/lstm"
	"example.com/embedverify/internal/sensing/ngram"
	"example.com/embedverify/internal/sensing/sparse"
)

var _ = check.Register(prove.Theorem("recovery/lstm",
	check.Doc{
		Claim: "An LSTM with O(nd) memory can end on exactly Ax, the compressed bag of n-grams.",
		Method: `A general gated cell,

    h = f∘h + i∘g

with f, i and g each affine in the word's vector and the state, is given constructed weights and (2n − 1)d units. It reads a Zipf document, less any word that would repeat within an n-gram. Its first nd units are compared with Ax, which is worked out from the document's counts and the n-gram vectors.

The controls alter one weight of the forget gate, or of the input gate.`,
		Tolerance: "1e-9 in each unit, which allows only for rounding.",
		Failure:   "The constructed weights do not compute the bag of n-grams. A PASS does not say that training finds such weights.",
	},
	lstmClaim("constructed weights", func(lstm.Cell) {}),
	control(lstmClaim("forget gate altered", func(c lstm.Cell) { c.Forget.Bias[0] = 0.9 })),
	control(lstmClaim("input gate altered", func(c lstm.Cell) { c.Input.U.Set(0, 0, 0.1) })),
))

type lstmCase struct{ n, dims, words, length int }

func (c lstmCase) String() string {
	return fmt.Sprintf("n = %d, d = %d, %d words out of %d", c.n, c.dims, c.length, c.words)
}

func lstmClaim(name string, alter func(lstm.Cell)) prove.Claim[lstmCase] {
	cases := rapid.Custom(func(t *rapid.T) lstmCase {
		return lstmCase{
			n: rapid.IntRange(1, ngram.Longest).Draw(t, "n"), dims: rapid.IntRange(1, 24).Draw(t, "dims"),
			words: rapid.IntRange(4, 200).Draw(t, "words"), length: rapid.IntRange(1, 60).Draw(t, "length"),
		}
	})
	try := func(_ context.Context, c lstmCase, rng *rand.Rand) ([]prove.Figure, error) {
		words := generators.RademacherVectors(rng, c.words, c.dims)
		document := ngram.Clean(generators.Zipf{Words: c.words, Shortest: c.length, Longest: c.length}.Sample(rng, 1)[0], c.n)
		want := make([]float64, c.n*c.dims)
		for n := 1; n <= min(c.n, len(document)); n++ {
			grams, numbered := ngram.Number([][]int{document}, n)
			copy(want[(n-1)*c.dims:], sparse.Measure(generators.ProductVectors(words, grams), ngram.Bag(numbered[0])))
		}
		var inputs [][]float64
		for _, w := range document {
			inputs = append(inputs, words.RawRowView(w))
		}
		cell := lstm.Summing(c.n, c.dims)
		alter(cell)
		return []prove.Figure{prove.Near("an entry of h − Ax", floats.Distance(cell.Run(inputs)[:len(want)], want, math.Inf(1)), 0, rounding)}, nil
	}
	return prove.Claim[lstmCase]{Name: name, Cases: cases, Count: 60, Try: try}
}
