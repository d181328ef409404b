package sensing

import (
	"context"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/generators"
	"example.com/embedverify/theory"
)

const trainedID = "recovery/trained-vectors"

var _ = check.Register(check.Check{
	ID: trainedID, Needs: check.NeedsNothing, Unit: check.Allowance, Tolerance: 1, Run: proveTrainedVectors,
	Doc: check.Doc{
		Claim: "Trained word vectors are too far from an isometry for the guarantee of recovery to cover even one word.",
		Method: `Each case takes between a quarter and a half of the bundled GloVe words. Their largest absolute cosine is δ2 exactly, and no other lengths for the vectors would give a smaller one. It must be at least 1/√2. Since δk rises with k, recovery/rip-guarantee then says nothing at any k.

The control is Rademacher vectors of the same size, which do meet the premise at k = 1.`,
		Tolerance: "The limit itself: δ2 is exact.",
		Failure:   "The bundled table has changed. A PASS does not mean that recovery fails: see recovery/documents. For your own table, recovery/coherence gives δ2.",
	},
})

// An excerpt is a number of words from a table.
type excerpt int

func (e excerpt) String() string { return fmt.Sprintf("%d words", int(e)) }

func proveTrainedVectors(ctx context.Context, p *check.Pass) error {
	const fewest = 8 // so that a quarter is a pair
	table := p.Input.Theorems.Words
	if table == nil || table.Vectors == nil || table.Vectors.RawMatrix().Rows < fewest {
		return check.Inapplicable("needs trained word vectors: set Theorems.Words")
	}
	v, d := table.Vectors.Dims()
	claim := func(name string, draw func(rng *rand.Rand, words, dims int) *mat.Dense) prove.Claim[excerpt] {
		try := func(ctx context.Context, words excerpt, rng *rand.Rand) ([]prove.Figure, error) {
			closest, err := coherence(ctx, draw(rng, int(words), d))
			return []prove.Figure{prove.Below("1/√2, against δ2", theory.RecoveryLimit, closest.Product)}, err
		}
		cases := rapid.Map(rapid.IntRange(v/4, v/2), func(n int) excerpt { return excerpt(n) })
		return prove.Claim[excerpt]{Name: name, Cases: cases, Count: 4, Shrinks: 2, Try: try}
	}
	trained := func(rng *rand.Rand, words, dims int) *mat.Dense {
		columns := mat.NewDense(words, dims, nil)
		for j, row := range rng.Perm(v)[:words] {
			columns.SetRow(j, table.Vectors.RawRowView(row))
		}
		return toUnitLength(columns)
	}
	return prove.Theorem(trainedID, check.Doc{}, claim("trained words", trained), control(claim("Rademacher", generators.RademacherVectors))).Run(ctx, p)
}
