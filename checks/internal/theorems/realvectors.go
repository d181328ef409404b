package theorems

import (
	"context"
	"fmt"
	"math/rand/v2"

	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/generators"
)

const realVectorsID = "universality/real-vectors"

var _ = check.Register(check.Check{
	ID: realVectorsID, Needs: check.NeedsNothing, Unit: check.Allowance, Tolerance: 1,
	Doc: check.Doc{
		Claim: "To a kernel, subsets and projections of real document vectors look like Gaussian sets with the same moments.",
		Method: "Rapid draws a number of the bundled GloVe documents, a random projection and a bandwidth. Each such set is " +
			"compared with a rotation twin, as in universality/lipschitz-images, and on the law of its distances too. " +
			"The control is the same documents as tf-idf vectors, on the law of the distances.",
		Tolerance: "Real vectors are not exactly Gaussian at any size, so they get half of what \"verify data\" tolerates in an " +
			"eigenvalue and a law, and the same in accuracy: 10%, 0.05 of KS distance beyond the mean for two samples of one law, and 5 points.",
		Failure: "The twins or the bundled sample have changed. A PASS is for that sample: run \"verify data\" on your own vectors.",
	},
	Run: func(ctx context.Context, p *check.Pass) error {
		dense, sparse := p.Input.Theorems.Real, p.Input.Theorems.Control
		if dense == nil || sparse == nil {
			return check.Inapplicable("needs a real set and its control: set Theorems.Real and Theorems.Control")
		}
		rows, dims := dense.X.Dims()
		excerpts := rapid.Custom(func(t *rapid.T) excerpt {
			return excerpt{
				n:         min(rows, drawFrom(t, "n", 300, 450, 600, 900)),
				p:         dims - dims*drawFrom(t, "quarters dropped", 0, 1, 2)/4,
				bandwidth: drawFrom(t, "σ²", 1, 0.5, 2, 4),
			}
		})
		controlRows, controlDims := sparse.X.Dims()
		return prove.Theorem(realVectorsID, check.Doc{},
			prove.Claim[excerpt]{
				Name: "real", Cases: excerpts,
				Try: excerptLikeness(dense, func(l likeness) []prove.Figure { return append(l.universal(), l.law) }),
			},
			prove.Claim[excerpt]{
				Name: "tf-idf", Control: true, Count: 8,
				Cases: rapid.Just(excerpt{n: min(controlRows, 120), p: controlDims, bandwidth: 1}),
				Try:   excerptLikeness(sparse, func(l likeness) []prove.Figure { return []prove.Figure{l.law} }),
			},
		).Run(ctx, p)
	},
})

// An excerpt is n rows of a real set, projected on p dimensions.
type excerpt struct {
	n, p      int
	bandwidth float64
}

func (e excerpt) String() string { return fmt.Sprintf("n=%d p=%d σ²=%g", e.n, e.p, e.bandwidth) }

func excerptLikeness(whole *generators.Set, pick func(likeness) []prove.Figure) func(context.Context, excerpt, *rand.Rand) ([]prove.Figure, error) {
	const misfit = 0.05
	return func(_ context.Context, e excerpt, rng *rand.Rand) ([]prove.Figure, error) {
		set, err := generators.Subset(rng, whole, e.n, e.p)
		if err != nil {
			return nil, err
		}
		l, err := compareWithTwin(set.X, set.Labels, e.bandwidth, misfit, rng)
		return pick(l), err
	}
}
