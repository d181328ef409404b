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
	centre *sketch.Entry
	radius float64
}

// Holds reports whether a row is the clump's vector.
func (c Clump) Holds(e *sketch.Entry) bool {
	ratio := e.Norm / c.centre.Norm
	first := e.Sketch.At(0) - c.centre.Sketch.At(0) // most rows differ already here
	return first*first <= 2*c.radius && sketch.Gap(e, c.centre, ratio, 1) <= c.radius
}

// About returns the clump of the same size about another row.
func (c Clump) About(e *sketch.Entry) Clump { return Clump{e, c.radius} }

// Scaled returns the clump as it was before every row became scale times as long.
func (c Clump) Scaled(scale float64) Clump {
	centre := *c.centre
	centre.Norm /= scale
	return c.About(&centre)
}

// Clumps returns the vectors that recur among the rows that keep accepts, the
// commonest first. They are sought in a sample, which holds a vector of 1% of
// the rows twenty times, and under three times once in two million.
func Clumps(l *sketch.Table, keep func(i int) bool) []Clump {
	var rows []*sketch.Entry
	for _, i := range l.Sample(fitRows, func(i int) bool { return l.FiniteNonZero(i) && keep(i) }) {
		rows = append(rows, new(*l.At(i)))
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
	clumps := Clumps(l, l.FiniteNonZero)
	for _, c := range clumps[:min(most, len(clumps))] {
		if held := Where(l, c.Holds); len(held) >= minRows {
			shared = append(shared, held)
		}
	}
	slices.SortStableFunc(shared, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })
	return shared
}

// Repeats returns, for each of some rows, another that has its vector up to rounding and that keep accepts, or [sketch.None].
func Repeats(l *sketch.Table, rows []int, keep func(k int, row *sketch.Entry, other int) bool) []int {
	// Two embeddings of one text each have their noise, and a sketch may show it as half as large again.
	const room = 3
	radius := room * sameVector(l)
	return l.Lookup(len(rows), func(k int) sketch.Probe { return sketch.Probe{Entry: *l.At(rows[k]), Within: radius} }, l.FiniteNonZero,
		func(k int, p *sketch.Probe, other int) bool {
			return other != rows[k] && Clump{&p.Entry, radius}.Holds(l.At(other)) && keep(k, &p.Entry, other)
		})
}
