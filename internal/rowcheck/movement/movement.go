// Package movement says which rows of a set have moved since an earlier
// embedding by more than rounding explains.
//
// A [Rule] is fitted on a sample of the matched rows. It then judges each pair
// from its two entries alone, so the pairs can be judged in any order, or anywhere.
package movement

import (
	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/stats"
)

// A Comparison is the verdict on every matched row of two sets of one dimension.
type Comparison struct {
	*sketch.Matching
	Rule
	// Judged counts the matched rows that had a finite vector before. One that had none cannot move.
	Judged int
	// Moved lists the rows of Now that moved, rising.
	Moved []int
	// Mended counts those of them that were all zeros, and now have a direction. On its own, that is a repair.
	Mended int
}

// Compare fits a rule to the matched rows, and applies it to them all.
func Compare(m *sketch.Matching, o Options) *Comparison {
	c := &Comparison{Matching: m, Rule: Fit(m, o)}
	for i := range m.Now.Len() {
		if now, was := c.Pair(i); was != nil {
			if c.Judged++; c.HasMoved(now, was) {
				if c.Moved = append(c.Moved, i); !was.Directed() && now.Directed() {
					c.Mended++
				}
			}
		}
	}
	return c
}

// Pair returns the entries of a row of Now. The earlier one is nil if the row is not judged.
func (c *Comparison) Pair(i int) (now, was *sketch.Entry) {
	if j := c.Earlier(i); j != sketch.None && c.Was.At(j).Finite() {
		was = c.Was.At(j)
	}
	return c.Now.At(i), was
}

// UsualTurn returns the change of direction, as 2 − 2·cosine, that the median row may make.
func (c *Comparison) UsualTurn() float64 {
	return stats.MedianOf(samplePairs(c.Matching), func(p pair) float64 { return c.AllowedTurn(p.now, p.was) })
}

// IsJudged reports whether a row of Now has an earlier vector to be compared with.
func (c *Comparison) IsJudged(i int) bool {
	_, was := c.Pair(i)
	return was != nil
}

// IsStill reports whether a row of Now is known to be where it was.
func (c *Comparison) IsStill(i int) bool { return c.IsJudged(i) && !c.IsMoved(i) }

// IsMoved reports whether a row of Now is in Moved.
func (c *Comparison) IsMoved(i int) bool {
	now, was := c.Pair(i)
	return was != nil && c.HasMoved(now, was)
}
