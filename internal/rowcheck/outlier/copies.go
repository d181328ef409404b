package outlier

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/parallel"
	"example.com/embedverify/internal/rowcheck/nearcopy"
	"example.com/embedverify/internal/stats"
)

// Copies is what a search for the near-copies of some rows, among all the rows, found.
type Copies struct {
	// Probed lists the rows that were looked up, and Of gives the lowest row that
	// is a near-copy of each, or [ledger.None].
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
// at least 256. Rows are near-copies as in package nearcopy, by the directions
// of their sketches and the neighbours of the row that is looked up.
func FindCopies(ctx context.Context, l *sketch.Ledger, pairs int) (Copies, error) {
	const batch = 128
	c := Copies{Probed: l.Sample(max(256, pairs/max(1, l.Len())), l.Directed)}
	near := make([]neighbours, len(c.Probed))
	err := parallel.For(ctx, (len(near)+batch-1)/batch, func(_, b int) error {
		from, to := b*batch, min(len(near), (b+1)*batch)
		return findNeighbours(ctx, l, c.Probed[from:to], near[from:to])
	})
	if err != nil {
		return c, err
	}
	var growth []float64
	for k, n := range near {
		c.Of = append(c.Of, n.firstCopy(nearcopy.Ratio))
		if n.firstCopy(closeRatio) != sketch.None {
			c.Close = append(c.Close, c.Probed[k])
		}
		if len(n) == farthest && n[farthest/2-1].turn > sameTurn {
			growth = append(growth, math.Log(n[farthest-1].turn/n[farthest/2-1].turn))
		}
	}
	// In k dimensions twice the neighbours lie within 2^(2/k) times the squared distance.
	if len(growth) > 0 {
		halfDims := math.Ln2 / stats.Median(growth)
		c.Chance = 1 - math.Pow(1-math.Pow(nearcopy.Ratio, halfDims), nearcopy.Neighbour-1)
	}
	return c, nil
}

const (
	farthest = nearcopy.Neighbour
	// sameTurn is the rounding of a sketch, with room: rows this close are copies however many they are.
	sameTurn = 1e-6
	// closeRatio parts another processor's noise from a paraphrase, which mostly lies between it and nearcopy.Ratio.
	closeRatio = nearcopy.Ratio / 10
)

type neighbour struct {
	row  int
	turn float64
}

// neighbours holds a row's nearest, the nearest first; of equal ones, the lowest rows.
type neighbours []neighbour

// offer adds a neighbour, in place of the farthest if the list is full, and returns the distance that the next must be under.
func (n *neighbours) offer(next neighbour) float64 {
	if len(*n) < farthest {
		*n = append(*n, next)
	}
	list, at := *n, len(*n)-1
	for ; at > 0 && next.turn < list[at-1].turn; at-- {
		list[at] = list[at-1]
	}
	if list[at] = next; len(list) < farthest {
		return math.Inf(1)
	}
	return list[farthest-1].turn
}

// firstCopy returns the lowest row within a share of the squared distance to the farthest.
func (n neighbours) firstCopy(ratio float64) int {
	reach, first := sameTurn, sketch.None
	if len(n) >= nearcopy.Neighbour {
		reach = max(reach, ratio*n[nearcopy.Neighbour-1].turn)
	}
	for _, other := range n {
		if other.turn < reach && (first == sketch.None || other.row < first) {
			first = other.row
		}
	}
	return first
}

// findNeighbours finds the nearest of some rows among all, a block at a time.
// With a last column for the squared lengths, one product gives ‖y‖² − 2xᵀy. It is
// exact, since sketches are small integers, so ties fall alike on every processor.
func findNeighbours(ctx context.Context, l *sketch.Ledger, rows []int, near []neighbours) error {
	const side = 256
	probes, own := mat.NewDense(len(rows), sketch.Width+1, nil), make([]float64, len(rows))
	for k, i := range rows {
		own[k] = spell(probes.RawRowView(k), l.At(i), -2)
		probes.Set(k, sketch.Width, 1)
	}
	block, products := mat.NewDense(side, sketch.Width+1, nil), mat.NewDense(len(rows), side, nil)
	limits := slices.Repeat([]float64{math.Inf(1)}, len(rows))
	for from := 0; from < l.Len() && ctx.Err() == nil; from += side {
		var held []int
		for j := from; j < min(from+side, l.Len()); j++ {
			if l.Directed(j) {
				block.Set(len(held), sketch.Width, spell(block.RawRowView(len(held)), l.At(j), 1))
				held = append(held, j)
			}
		}
		linalg.Gemm(1, probes, block.T(), 0, products)
		for k, i := range rows {
			limit := limits[k]
			for m, v := range products.RawRowView(k)[:len(held)] {
				if v < limit && held[m] != i {
					limit = near[k].offer(neighbour{held[m], v + own[k]}) - own[k]
				}
			}
			limits[k] = limit
		}
	}
	return ctx.Err()
}

// spell writes a multiple of an entry's sketch to dst, and returns the sketch's squared length.
func spell(dst []float64, e *sketch.Entry, times float64) (square float64) {
	for k := range sketch.Width {
		v := e.Sketch.At(k)
		dst[k], square = times*v, square+v*v
	}
	return square
}
