package movement

import (
	"math"

	"example.com/embedverify/internal/dataset/sketch"
)

// sameScale is the rounding of a stored norm, with room. A smaller change of scale is none.
const sameScale = 1e-4

// Accepted returns what a history is to keep of a run: its traits, and the entry of each row.
//
// A row keeps the sketch that was first accepted for its text, so that small moves add up. Afresh takes every row as it is now.
func Accepted(m *sketch.Matching, o Options, afresh bool) (sketch.Traits, func(row int) sketch.Entry) {
	traits := m.Now.Traits
	if m.Pairs == 0 || m.Now.Dims != m.Was.Dims {
		return traits, func(i int) sketch.Entry { return *m.Now.At(i) }
	}
	c := &Comparison{Matching: m, Rule: Fit(m, o)}
	scale := c.Scale
	if math.Abs(scale-1) < sameScale {
		scale = 1
	}
	if !afresh {
		traits.Step = max(traits.Step, m.Was.Step*scale) // The rows that are kept have the earlier rounding.
	}
	return traits, func(i int) sketch.Entry {
		e, j := *m.Now.At(i), m.Earlier(i)
		if j == sketch.None || !m.Was.FiniteNonZero(j) {
			return e
		}
		was := m.Was.At(j)
		moved := c.HasMoved(&e, was)
		if m.ByText() && !moved && (m.Edited(i) || was.Text == was.Text.Unsettled()) {
			e.Text = e.Text.Unsettled() // To embed this text at last is no damage.
		}
		// Without texts, a move that was tolerated is taken for an edit.
		if afresh || !c.IsJudged(i) || moved && !m.ByText() && e.FiniteNonZero() {
			return e
		}
		e.Norm, e.Peak, e.Filled, e.Sketch = was.Norm*scale, was.Peak, was.Filled, was.Sketch
		return e
	}
}
