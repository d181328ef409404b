package outlier

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/retrieval/topk"
	"example.com/embedverify/internal/rowcheck/nearcopy"
	"example.com/embedverify/internal/stats"
)

// Copies is what a search for the near-copies of some rows, among all the rows, found.
type Copies struct {
	// Probed lists the rows that were looked up, and Of gives the lowest row that
	// is a near-copy of each, or [sketch.None].
	Probed, Of []int
	// Close lists the probed rows whose nearest copy is as close as a second embedding of one text would be.
	Close []int
	// Chance is the share of rows that would have one if they were strewn at random,
	// in as many dimensions as these rows fill near each other.
	Chance float64
}

// Count returns how many of the probed rows have a near-copy.
func (c Copies) Count() int {
	return len(slices.DeleteFunc(slices.Clone(c.Of), func(j int) bool { return j == sketch.None }))
}

// FindCopies looks up as many rows as make about the given number of pairs, but
// at least fewestProbes. Rows are near-copies as in package nearcopy, by the directions
// of their sketches and the neighbours of the row that is looked up.
func FindCopies(ctx context.Context, l *sketch.Table, pairs int) (Copies, error) {
	c := Copies{Probed: l.Sample(max(fewestProbes, pairs/max(1, l.Len())), l.FiniteNonZero)}
	var probes []sketch.Entry
	for _, i := range c.Probed {
		probes = append(probes, *l.At(i))
	}
	near := slices.Repeat([]neighbours{{K: nearcopy.Neighbour}}, len(probes))
	for some := range nearest(l, probes) {
		for k := range some {
			near[k] = near[k].Merged(&some[k])
		}
	}
	if err := ctx.Err(); err != nil {
		return c, err
	}
	limit := nearcopy.TauShare * meanDistance(l, c.Probed)
	var growth, ratios []float64
	for k, n := range near {
		var farthest float64 // stays 0 in a set too small to have that neighbour
		if len(n.Entries) == n.K {
			farthest = -n.Floor()
		}
		reach := min(nearcopy.Ratio*farthest, limit)
		c.Of = append(c.Of, firstWithin(n, reach))
		if firstWithin(n, min(nearcopy.CloseRatio*farthest, limit)) != sketch.None {
			c.Close = append(c.Close, c.Probed[k])
		}
		if farthest > 0 && -n.Entries[n.K/2-1].Score > sameDistance {
			growth, ratios = append(growth, math.Log(farthest/-n.Entries[n.K/2-1].Score)), append(ratios, reach/farthest)
		}
	}
	// In k dimensions twice the neighbours lie within 2^(2/k) times the squared distance.
	if len(growth) > 0 {
		halfDims := math.Ln2 / stats.Median(growth)
		for _, ratio := range ratios {
			c.Chance += (1 - math.Pow(1-math.Pow(ratio, halfDims), nearcopy.Neighbour-1)) / float64(len(ratios))
		}
	}
	return c, nil
}

// sameDistance is the rounding of a sketch, with room: rows this close are copies however many they are.
const sameDistance = 1e-6

// firstWithin returns the first in the input of the neighbours that are within a squared distance.
func firstWithin(n neighbours, reach float64) int {
	first := topk.Entry[uint32]{Row: sketch.None, Value: math.MaxUint32}
	for _, other := range n.Entries {
		if -other.Score < max(reach, sameDistance) && other.Value < first.Value {
			first = other
		}
	}
	return first.Row
}

// meanDistance returns τ, the mean squared distance between the sketches of some rows.
func meanDistance(l *sketch.Table, rows []int) float64 {
	var squares float64
	mean, row := make([]float64, sketch.Width), make([]float64, sketch.Width)
	for _, i := range rows {
		squares += spell(row, l.At(i), 1/float64(len(rows))) / float64(len(rows))
		floats.Add(mean, row)
	}
	return 2 * (squares - floats.Dot(mean, mean))
}

// spell writes a multiple of an entry's sketch to dst, and returns the sketch's squared norm.
func spell(dst []float64, e *sketch.Entry, times float64) (square float64) {
	for k := range sketch.Width {
		v := e.Sketch.At(k)
		dst[k], square = times*v, square+v*v
	}
	return square
}
