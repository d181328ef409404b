// Package movement says which rows of a set have moved since an earlier
// embedding by more than rounding explains.
//
// A [Rule] is fitted on a sample of the matched rows. It then judges each pair
// from its two entries alone, so the pairs can be judged in any order, or anywhere.
package movement

import (
	"math"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/stats"
)

// A Judge applies a rule to single rows of two sets of one dimension.
type Judge struct {
	*sketch.Matching
	Rule
}

// A Comparison is the verdict on every matched row.
type Comparison struct {
	Judge
	Verdicts
}

// Verdicts are those on some rows.
type Verdicts struct {
	// Judged counts the matched rows that had a finite vector before, and the same text. The others cannot move.
	Judged int
	// Moved lists the rows of Now that moved, rising.
	Moved []int
	// Mended counts those of them that were all zeros, and now have a direction. On its own, that is a repair.
	Mended int
	// Batch lists the rows that are known to be new or edited, rising.
	Batch []int
	// Unfit lists the other matched rows that are not judged: those that had no finite vector.
	Unfit []int
}

// Compare fits a rule to the matched rows, and applies it to them all.
func Compare(m *sketch.Matching, o Options) *Comparison {
	c := &Comparison{Judge: Judge{m, Fit(m, o)}}
	for v := range comparing(m, c.Rule) {
		c.Judged, c.Mended = c.Judged+v.Judged, c.Mended+v.Mended
		c.Moved, c.Batch, c.Unfit = append(c.Moved, v.Moved...), append(c.Batch, v.Batch...), append(c.Unfit, v.Unfit...)
	}
	return c
}

var comparing = sketch.Pass("compare rows", func(p *sketch.Part, r Rule) (v Verdicts) {
	j := Judge{p.Matching, r}
	for i := range p.Entries {
		switch now, was := j.Pair(i); {
		case was != nil:
			if v.Judged++; j.HasMoved(now, was) {
				if v.Moved = append(v.Moved, p.Send(i)); !was.FiniteNonZero() && now.FiniteNonZero() {
					v.Mended++
				}
			}
		case j.InBatch(i):
			v.Batch = append(v.Batch, p.Send(i))
		case j.Earlier(i) != sketch.None:
			v.Unfit = append(v.Unfit, p.Send(i))
		}
	}
	return v
})

// Pair returns the entries of a row of Now. The earlier one is nil if the row is not judged.
// A change of case or spacing is an edit if the vector has moved, since only some models see it.
func (c *Judge) Pair(i int) (now, was *sketch.Entry) {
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

// InBatch reports whether a row of Now is known to be new or edited.
func (c *Judge) InBatch(i int) bool { return c.IsNew(i) || c.Respelt(i) && !c.IsJudged(i) }

// UsualDistance returns the change of direction, as 2 − 2·cosine, that the median row may make.
func (c *Comparison) UsualDistance() float64 {
	return stats.MedianOf(samplePairs(c.Matching), func(p pair) float64 { return c.AllowedDistance(p.now, p.was) })
}

// IsJudged reports whether a row of Now has an earlier vector to be compared with.
func (c *Judge) IsJudged(i int) bool {
	_, was := c.Pair(i)
	return was != nil
}

// IsStill reports whether a row of Now is known to be where it was.
func (c *Judge) IsStill(i int) bool {
	now, was := c.Pair(i)
	return was != nil && !c.HasMoved(now, was)
}

// IsMoved reports whether a row of Now has moved.
func (c *Judge) IsMoved(i int) bool {
	now, was := c.Pair(i)
	return was != nil && c.HasMoved(now, was)
}
