package diagnose

import (
	"slices"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/stats"
)

// Resized blames every vector of a set whose dimension has changed.
func (d *Diagnosis) Resized(m *sketch.Matching) {
	what := sprintf("the vector has %d dimensions, and had %d", m.Now.Dims, m.Was.Dims)
	// A column has one weight at any width, so the sketch of a row's first
	// part has a cosine of √(share kept) with that of the whole; another model's has 0.
	both := m.Now.Sample(shapeRows, func(i int) bool {
		return m.Now.FiniteNonZero(i) && m.Earlier(i) != sketch.None && m.Was.FiniteNonZero(m.Earlier(i))
	})
	turn := stats.MedianOf(both, func(i int) float64 { return m.Now.At(i).Sketch.SquaredDistance(&m.Was.At(m.Earlier(i)).Sketch) })
	if len(both) >= fewestShaped && turn < Unrelated {
		what += "; the first ones are as they were"
	}
	rows := append(m.Now.Directed(), m.Now.Empties((*sketch.Entry).Finite)...)
	slices.Sort(rows)
	d.Add(Finding{Cause: DimsChanged, Rows: rows, What: what})
}
