package diagnose

import (
	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/rowcheck/outlier"
	"example.com/embedverify/internal/stats"
)

const (
	// Any model may have a dead column or two. Fewer than manyDead of them explain only rows that are otherwise as they were.
	manyDead = 0.1
	// It takes fewestFree coordinates of a sketch to show a direction.
	fewestFree = 4
)

// deadDims blames the rows that lost columns: all of them together, or each its own last ones.
func (m moves) deadDims() {
	rows, dead := m.open(), m.diagnosis.set.DeadColumns()
	if died := m.Now.Dead - m.Was.Dead; died > 0 && len(rows) >= fewestShaped && (float64(died) > manyDead*float64(m.Now.Dims) || m.keptBut(dead, rows)) {
		m.diagnosis.Add(Finding{Cause: DeadDims, Rows: m.Now.Directed(), What: Dead(dead)})
	}
	if usual := outlier.FitReferenceRange(m.Was, m.Was.FiniteNonZero); !m.Now.Sparse {
		cut := Cut(m.Now, filter(m.open(), func(i int) bool { now, was := m.Pair(i); return usual.EndsEarly(now) && !usual.EndsEarly(was) }))
		m.add(cut.Cause, cut.Rows, cut.What, cut.Detail)
	}
}

// keptBut reports whether some rows are as they were, but for some columns. Those touch
// only their own coordinates of a sketch; in the others, it must point as it did.
func (m moves) keptBut(columns, rows []int) bool {
	var touched [sketch.Width]bool
	free := sketch.Width
	for _, j := range columns {
		if !touched[j%sketch.Width] {
			touched[j%sketch.Width], free = true, free-1
		}
	}
	if free < fewestFree {
		return m.shapeOf(rows).related()
	}
	excess := func(i int) float64 {
		now, was := m.Pair(i)
		var uu, uv, vv float64
		for k, skip := range touched {
			if u, v := now.Sketch.At(k), was.Sketch.At(k); !skip {
				uu, uv, vv = uu+u*u, uv+u*v, vv+v*v
			}
		}
		return 1 - uv*uv/(uu*vv) - m.AllowedDistance(now, was)
	}
	return stats.MedianOf(rows, excess) < 0
}
