// Package movement says which rows of a set have moved since an earlier
// embedding by more than rounding explains.
//
// A [Rule] is fitted on a sample of the matched rows. It then judges each pair
// from its two entries alone, so the pairs can be judged in any order, or anywhere.
package movement

import (
	"math"
	"slices"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/stats"
)

// A Comparison is the verdict on every matched row of two sets of one dimension.
type Comparison struct {
	*sketch.Matching
	Rule
	// Judged counts the matched rows that had a finite vector before, and the same text. The others cannot move.
	Judged int
	// Moved lists the rows of Now that moved, rising.
	Moved []int
	// Mended counts those of them that were all zeros, and now have a direction. On its own, that is a repair.
	Mended int
	// Batch lists the rows that are known to be new or edited, rising.
	Batch []int
}

// Compare fits a rule to the matched rows, and applies it to them all.
func Compare(m *sketch.Matching, o Options) *Comparison {
	c := &Comparison{Matching: m, Rule: Fit(m, o)}
	for i := range m.Now.Len() {
		if now, was := c.Pair(i); was != nil {
			if c.Judged++; c.HasMoved(now, was) {
				if c.Moved = append(c.Moved, i); !was.FiniteNonZero() && now.FiniteNonZero() {
					c.Mended++
				}
			}
		} else if m.IsNew(i) || m.Respelt(i) {
			c.Batch = append(c.Batch, i)
		}
	}
	return c
}

// Pair returns the entries of a row of Now. The earlier one is nil if the row is not judged.
// A change of case or spacing is an edit if the vector has moved, since only some models see it.
func (c *Comparison) Pair(i int) (now, was *sketch.Entry) {
	now, j := c.Now.At(i), c.Earlier(i)
	if j == sketch.None || !c.Was.At(j).Finite() || c.Respelt(i) && (c.Edited(i) || c.HasMoved(now, c.Was.At(j))) {
		return now, nil
	}
	return now, c.Was.At(j)
}

// Share returns the share of the judged rows that moved, repairs aside.
func (c *Comparison) Share() stats.Estimate { return c.ShareOf(len(c.Moved) - c.Mended) }

// ShareOf returns a count as a share of the judged rows. It is exact, unless the earlier rows are a sample.
func (c *Comparison) ShareOf(count int) stats.Estimate {
	population := c.Judged
	if !c.Was.Whole() {
		population = math.MaxInt
	}
	return stats.SampledShare(count, max(1, c.Judged), max(1, population))
}

// InBatch reports whether a row of Now is in Batch.
func (c *Comparison) InBatch(i int) bool {
	_, found := slices.BinarySearch(c.Batch, i)
	return found
}

// UsualDistance returns the change of direction, as 2 − 2·cosine, that the median row may make.
func (c *Comparison) UsualDistance() float64 {
	return stats.MedianOf(samplePairs(c.Matching), func(p pair) float64 { return c.AllowedDistance(p.now, p.was) })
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
