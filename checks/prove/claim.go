package prove

import (
	"context"
	"math/rand/v2"

	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/focus"
)

// Chance is how often noise alone may fail a figure of a true claim. Set the
// allowance of a noisy figure that is not pooled by it.
const Chance = 1e-6

// growth is how many times its count a claim may draw, to settle its pools.
const growth = 64

// A Claim is one part of a theorem, or a control for it. It yields one result,
// and one more for each wrong formula that its figures name.
//
// A case C is a small value of sizes and parameters, which %+v prints well.
// Cases are spread over the ranges of those, and pools are split by them.
// Rapid leans to small numbers, so let it draw no data: those come from the
// stream that Try is given, which stays the same while a counterexample shrinks.
type Claim[C any] struct {
	// Name is the result's case.
	Name string
	// Control marks an input or a formula that must be rejected.
	Control bool
	// Cases draws the cases. A fixed one is rapid.Just.
	Cases *rapid.Generator[C]
	// Count is how many cases are judged, unless the settings give another number.
	// By default it is from 32 to 1,024: more, the fewer random numbers a case takes.
	// Up to 64 times as many are drawn to settle a pooled figure, which then fails.
	// A control ignores the settings, and stops once it is rejected.
	Count int
	// Premise, if the claim has one, completes "12 of 20 cases met …". A case
	// that misses it is replaced, and the claim fails if too few meet it.
	Premise string
	// Shrinks is the most cases that are tried to shrink a counterexample
	// (default 24, or 6 for a control). For a pooled figure, it is a sixth of that.
	Shrinks int
	// Try simulates one case, and is called from several goroutines. It returns
	// no figure if the case misses the premise, and an error only if it broke.
	Try func(context.Context, C, *rand.Rand) ([]Figure, error)
}

// A Provable is a [Claim] with any type of case.
type Provable interface {
	// prove reports the claim's results, and whether a control is among them.
	prove(context.Context, *check.Pass) (controlled bool, err error)
}

// Theorem returns the check that tests the claims. It runs on an input that has
// Theorems set. Its error is the largest share of an allowance that a figure
// takes, so its tolerance is 1. A theorem with no control gets a warning.
func Theorem(id string, doc check.Doc, claims ...Provable) check.Check {
	return check.Check{
		ID: id, Doc: doc, Needs: check.NeedsNothing, Unit: check.Allowance, Tolerance: 1, Method: 1,
		Run: func(ctx context.Context, p *check.Pass) error {
			done, controlled := p.Counter(id, len(claims)), false
			only, focused := focus.Claim(ctx)
			for i, c := range claims {
				if focused && only != i {
					continue
				}
				control, err := c.prove(ctx, p)
				if err != nil {
					return err
				}
				controlled = controlled || control
				done()
			}
			if !controlled && !focused {
				p.Warn(id + " has no control, so nothing shows that it can fail; add a wrong formula with Figure.Control, or a claim with Control set")
			}
			return nil
		},
	}
}
