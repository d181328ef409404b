package movement

import (
	"context"
	"math"

	"example.com/embedverify/internal/dataset/history"
	"example.com/embedverify/internal/dataset/remote"
	"example.com/embedverify/internal/dataset/sketch"
)

// sameScale is the rounding of a stored norm, with room. A smaller change of scale is none.
const sameScale = 1e-4

// Accepted returns what a history is to keep of a run.
//
// A row keeps the sketch that was first accepted for its text, so that small moves add up. Afresh takes every row as it is now.
func Accepted(m *sketch.Matching, o Options, afresh bool) history.Rows {
	return func(ctx context.Context, files remote.Files, prefix string) (sketch.Traits, []sketch.File, error) {
		traits, a := m.Now.Traits, acceptance{Afresh: afresh, Compared: m.Pairs > 0 && m.Now.Dims == m.Was.Dims}
		if a.Compared {
			a.Rule = Fit(m, o)
			if a.Scale = a.Rule.Scale; math.Abs(a.Scale-1) < sameScale {
				a.Scale = 1
			}
			if !afresh {
				traits.Step = max(traits.Step, m.Was.Step*a.Scale) // The rows that are kept have the earlier rounding.
			}
		}
		parts, err := accepting(ctx, files, prefix, m, a)
		return traits, parts, err
	}
}

type acceptance struct {
	Rule             Rule
	Scale            float64
	Afresh, Compared bool
}

var accepting = sketch.Writer("accept rows", func(p *sketch.Part, a acceptance) func(int) sketch.Entry {
	c := Judge{p.Matching, a.Rule}
	return func(i int) sketch.Entry {
		e, j := *c.Now.At(i), c.Earlier(i)
		if !a.Compared || j == sketch.None || !c.Was.FiniteNonZero(j) {
			return e
		}
		was := c.Was.At(j)
		moved := c.HasMoved(&e, was)
		if c.ByText() && !moved && (c.Edited(i) || was.Text == was.Text.Unsettled()) {
			e.Text = e.Text.Unsettled() // To embed this text at last is no damage.
		}
		// Without texts, a move that was tolerated is taken for an edit.
		if a.Afresh || !c.IsJudged(i) || moved && !c.ByText() && e.FiniteNonZero() {
			return e
		}
		e.Norm, e.Peak, e.Filled, e.Sketch = was.Norm*a.Scale, was.Peak, was.Filled, was.Sketch
		return e
	}
})
