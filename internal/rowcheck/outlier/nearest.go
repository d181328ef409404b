package outlier

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/parallel"
	"example.com/embedverify/internal/retrieval/topk"
	"example.com/embedverify/internal/rowcheck/nearcopy"
)

// fewestProbes rows are looked up however many there are, and that many at a time.
const fewestProbes = 256

// neighbours holds a row's nearest entries, with their numbers in the input. Their scores are their squared distances, negated.
type neighbours = topk.List[uint32]

// nearest finds the neighbours of some rows.
var nearest = sketch.Pass("nearest rows", func(p *sketch.Part, probes []sketch.Entry) []neighbours {
	near := slices.Repeat([]neighbours{{K: nearcopy.Neighbour}}, len(probes))
	if err := parallel.For(context.Background(), (len(near)+fewestProbes-1)/fewestProbes, func(_, b int) error {
		from, to := b*fewestProbes, min(len(near), (b+1)*fewestProbes)
		findNeighbours(p, probes[from:to], near[from:to])
		return nil
	}); err != nil {
		panic(err) // It was one.
	}
	return near
})

// findNeighbours takes the rows a block at a time. With a last column for the squared norms, one product
// gives ‖y‖² − 2xᵀy. It is exact, since sketches are small integers, so ties fall alike on every processor.
func findNeighbours(p *sketch.Part, rows []sketch.Entry, near []neighbours) {
	const side = 256
	probes, own := mat.NewDense(len(rows), sketch.Width+1, nil), make([]float64, len(rows))
	for k := range rows {
		own[k] = spell(probes.RawRowView(k), &rows[k], -2)
		probes.Set(k, sketch.Width, 1)
	}
	block, products := mat.NewDense(side, sketch.Width+1, nil), mat.NewDense(len(rows), side, nil)
	limits := slices.Repeat([]float64{math.Inf(1)}, len(rows))
	var held []int
	flush := func() {
		linalg.Gemm(1, probes, block.T(), 0, products)
		for k := range rows {
			for m, v := range products.RawRowView(k)[:len(held)] {
				if v < limits[k] && p.Now.At(held[m]).Row != rows[k].Row {
					if row := near[k].Offer(held[m], -v-own[k]); row != nil {
						*row = p.Now.At(held[m]).Row
					}
					limits[k] = -near[k].Floor() - own[k]
				}
			}
		}
		held = held[:0]
	}
	for j, e := range p.Entries {
		if e.FiniteNonZero() {
			block.Set(len(held), sketch.Width, spell(block.RawRowView(len(held)), e, 1))
			if held = append(held, j); len(held) == side {
				flush()
			}
		}
	}
	flush()
}
