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

const (
	realVectorsID = "universality/real-vectors"
	realMisfit    = 0.05
)

var _ = check.Register(check.Check{
	ID: realVectorsID, Needs: check.NeedsNothing, Unit: check.Allowance, Tolerance: 1, Method: 1,
	Doc: check.Doc{
		Claim: "To a kernel, subsets and projections of real document vectors look like Gaussian sets with the same moments.",
		Method: "Rapid draws half or more of the bundled GloVe documents, a random projection and a bandwidth. Each such set is " +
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
		excerpts := rapid.Custom(func(t *rapid.T) excerpt {
			return excerpt{generators.Subsets(dense).Draw(t, "subset"), drawFrom(t, "σ²", 1, 0.5, 2, 4)}
		})
		rows, dims := sparse.X.Dims()
		return prove.Theorem(realVectorsID, check.Doc{},
			prove.Claim[excerpt]{Name: "real", Cases: excerpts, Count: 12, Try: func(_ context.Context, e excerpt, rng *rand.Rand) ([]prove.Figure, error) {
				l, err := compareWithTwin(e.set.X, e.set.Labels, e.bandwidth, realMisfit, rng)
				return append(l.universal(), l.law), err
			}},
			prove.Claim[int]{Name: "tf-idf", Control: true, Count: 8, Cases: rapid.Just(min(rows, 120)), Try: func(_ context.Context, n int, rng *rand.Rand) ([]prove.Figure, error) {
				set, err := generators.Subset(rng, sparse, n, dims)
				if err != nil {
					return nil, err
				}
				l, err := compareWithTwin(set.X, set.Labels, 1, realMisfit, rng)
				return []prove.Figure{l.law}, err
			}},
		).Run(ctx, p)
	},
})

// An excerpt is some rows of a real set in a random subspace, and a kernel's bandwidth.
type excerpt struct {
	set       *generators.Set
	bandwidth float64
}

func (e excerpt) String() string { return fmt.Sprintf("%v σ²=%g", e.set, e.bandwidth) }
