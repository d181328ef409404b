package outlier

import (
	"cmp"
	"math"
	"slices"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/stats"
)

// minRows is the fewest rows that are evidence of a pattern, such as one vector or one norm.
const minRows = 10

const (
	// FewestInClump rows of a sample make a clump, since two equal texts are common. Only the mostClumps commonest are returned.
	FewestInClump, mostClumps = 3, 100
	// Two rows are one vector within a squared distance, relative to their norm, of up to widestClump: another processor puts them 4e-5 apart, and
	// bfloat16 6e-6. Where all rows point nearly one way, it shrinks to clumpShare of their spread, down to narrowestClump.
	widestClump, narrowestClump, clumpShare = 3e-4, 1e-5, 1e-3
	// That spread is a high quantile, so that a clump of most rows does not set it.
	spreadQuantile = 0.95
)

// A Clump is one vector, up to rounding.
type Clump struct {
	Centre *sketch.Entry
	Radius float64
}

// Holds reports whether a row is the clump's vector.
func (c Clump) Holds(e *sketch.Entry) bool {
	ratio := e.Norm / c.Centre.Norm
	first := e.Sketch.At(0) - c.Centre.Sketch.At(0) // most rows differ already here
	return first*first <= 2*c.Radius && sketch.Gap(e, c.Centre, ratio, 1) <= c.Radius
}

// In lists the rows that are the clump's vector.
func (c Clump) In(l *sketch.Table) []int { return inClump(l, c) }

var inClump = sketch.Filter("one vector", Clump.Holds)

// About returns the clump of the same size about another row.
func (c Clump) About(e *sketch.Entry) Clump { return Clump{e, c.Radius} }

// Scaled returns the clump as it was before every row became scale times as long.
func (c Clump) Scaled(scale float64) Clump {
	centre := *c.Centre
	centre.Norm /= scale
	return c.About(&centre)
}

// Clumps returns the vectors that recur among some rising rows, the
// commonest first. They are sought in a sample, which holds a vector of 1% of
// the rows twenty times, and under three times once in two million.
func Clumps(l *sketch.Table, among []int) []Clump {
	var rows []*sketch.Entry
	for k := 0; k < len(among) && len(rows) < fitRows; k++ {
		if e := l.At(among[k]); e.FiniteNonZero() {
			rows = append(rows, new(*e))
		}
	}
	type counted struct {
		Clump
		rows int
	}
	var found []counted
	radius, taken := sameVector(l), make([]bool, len(rows))
	slices.SortStableFunc(rows, func(a, b *sketch.Entry) int { return cmp.Compare(a.Sketch[0], b.Sketch[0]) })
	for k, centre := range rows {
		c := counted{Clump: Clump{centre, radius}}
		reach := centre.Sketch.At(0) + math.Sqrt(2*radius)
		for m, free := k, !taken[k]; free && m < len(rows) && rows[m].Sketch.At(0) <= reach; m++ {
			if !taken[m] && c.Holds(rows[m]) {
				taken[m], c.rows = true, c.rows+1
			}
		}
		if c.rows >= FewestInClump {
			found = append(found, c)
		}
	}
	slices.SortStableFunc(found, func(a, b counted) int { return cmp.Compare(b.rows, a.rows) })
	clumps := make([]Clump, min(mostClumps, len(found)))
	for k := range clumps {
		clumps[k] = found[k].Clump
	}
	return clumps
}

// sameVector returns the squared distance, relative to their norm, within which two rows are one vector.
func sameVector(l *sketch.Table) float64 {
	var distances []float64
	rows := l.Sample(fitRows, l.FiniteNonZero)
	for k := 1; k < len(rows); k++ {
		distances = append(distances, l.At(rows[k-1]).Sketch.SquaredDistance(&l.At(rows[k]).Sketch))
	}
	return max(narrowestClump, min(widestClump, clumpShare*stats.Quantile(distances, spreadQuantile)))
}

// Commonest returns the rows of each vector that at least ten hold, the commonest
// first. The sample's order may be a little off, so ask for a few more than are wanted.
func Commonest(l *sketch.Table, most int) (shared [][]int) {
	clumps := Clumps(l, l.Sample(fitRows, l.FiniteNonZero))
	for _, c := range clumps[:min(most, len(clumps))] {
		if held := c.In(l); len(held) >= minRows {
			shared = append(shared, held)
		}
	}
	slices.SortStableFunc(shared, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })
	return shared
}

// RepeatRadius returns the radius of a clump that holds the repeats of a row, up to rounding.
func RepeatRadius(l *sketch.Table) float64 {
	// Two embeddings of one text each have their noise, and a sketch may show it as half as large again.
	const room = 3
	return room * sameVector(l)
}
