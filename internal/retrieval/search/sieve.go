package search

import (
	"math"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
)

// packedQueries are a stage's queries as the sieve takes them.
//
// The error of a product in fixed point grows with the two norms, and embeddings lie in a cone.
// So both sides are taken less the mean query c: qᵀx = (q − c)ᵀ(x − c) + cᵀ(x − c) + qᵀc.
type packedQueries struct {
	bits   []f32.BitPanel
	fixed  f32.Fixed
	panels []f32.FixedPanel
	// coarse is set if the processor can make use of it.
	coarse []f32.CoarsePanel
	centre []float32
	// norms holds ‖q − c‖ by panel and lane, and bias the query's own bias plus qᵀc.
	norms [][f32.Lanes]float32
	bias  []float64
}

func pack(view *codec.View, binary bool) packedQueries {
	n := len(view.Bias)
	q := packedQueries{norms: make([][f32.Lanes]float32, (n+f32.Lanes-1)/f32.Lanes), bias: make([]float64, n)}
	if binary {
		q.bits = f32.PackBits(view.Bits)
		return q
	}
	q.centre = view.Rows.Mean()
	fixed, centred := f32.NewFixed(n, view.Rows.Cols), make([]float32, view.Rows.Cols)
	for i := range n {
		f32.Subtract(centred, view.Rows.Row(i), q.centre)
		q.norms[i/f32.Lanes][i%f32.Lanes] = float32(fixed.Set(i, centred))
		q.bias[i] = view.Bias[i] + f32.Dot(view.Rows.Row(i), q.centre)
	}
	q.fixed, q.panels = fixed, fixed.Pack()
	if f32.CoarsePays(fixed.Cols) {
		q.coarse = fixed.PackCoarse()
	}
	return q
}

// A sieve holds a block of rows as one stage sees them, their products with one panel, and what bounds their scores.
type sieve struct {
	// codecs lists those that end at the stage.
	codecs []int
	// binary is set for Hamming distances, which are exact. Parent is the sieve of the rows that this stage rounds, if there is one.
	binary bool
	parent *sieve

	fixed   f32.Fixed
	centred []float32
	// coarse holds the block once coarsened is set. Rest counts, by panel, the blocks to go before it is tried again.
	coarse    *f32.Coarse
	coarsened bool
	rest      []int
	// products holds those in fixed point, or upper bounds on them.
	products []float32
	// own is set if products is filled, and not left to the parent's.
	own bool
	// bias is the row's own plus cᵀ(x − c), rounded up. Times the query's norm, slack bounds
	// the error of the stage's own product, and borrowed that of its parent's.
	bias, slack, borrowed []float32
}

func (v *sieve) allocate(rows int, q *packedQueries) {
	v.products = make([]float32, rows*f32.Lanes)
	v.bias, v.slack, v.borrowed = make([]float32, rows), make([]float32, rows), make([]float32, rows)
	if !v.binary {
		v.fixed, v.centred = f32.NewFixed(rows, q.fixed.Cols), make([]float32, q.fixed.Cols)
	}
	if q.coarse != nil {
		v.coarse, v.rest = f32.NewCoarse(rows, q.fixed.Cols), make([]int, len(q.coarse))
	}
}

// epsilon is four times the relative error of one rounding to float32.
const epsilon = 0x1p-22

// load takes a block. By Cauchy–Schwarz, a row that rounding moves from x to z changes its product by at most ‖q − c‖·‖z − x‖.
func (v *sieve) load(view, unrounded *codec.View, centre []float32, short bool) {
	if v.binary {
		return
	}
	v.fixed.Rows, v.coarsened = view.Rows.Rows, false
	share, reach := f32.FixedError(len(centre)), f32.Norm(centre)
	summed := 0.0 // the error of a score that is summed in float32, over the norm of the row
	if short {
		summed = float64(len(centre)+8) * epsilon / 4
	}
	for i := range view.Rows.Rows {
		f32.Subtract(v.centred, view.Rows.Row(i), centre)
		norm := v.fixed.Set(i, v.centred)
		bias := view.Bias[i] + f32.Dot(centre, v.centred)
		// The margin covers the rounding of x − c, of the bias, and of the float64 sums of a score.
		v.bias[i] = narrowed(bias + epsilon*(math.Abs(bias)+reach*(norm+epsilon*reach)) + summed*(norm+reach))
		v.slack[i] = float32(share * norm)
		if v.parent != nil {
			v.borrowed[i] = v.parent.slack[i] + float32((1+epsilon)*f32.Distance(view.Rows.Row(i), unrounded.Rows.Row(i)))
		}
	}
}

// restingBlocks is how long a panel goes without bytes once they have left too many rows to score. It caps the work that is wasted.
const restingBlocks = 8

// bound fills products with upper bounds from bytes, unless the panel is to go without.
func (v *sieve) bound(q *packedQueries, panel int) bool {
	if v.coarse == nil {
		return false
	}
	if v.rest[panel] > 0 {
		v.rest[panel]--
		return false
	}
	if !v.coarsened {
		v.coarse.Set(v.fixed)
		v.coarsened = true
	}
	q.coarse[panel].Mul(v.products, v.coarse)
	return true
}

// threshold returns the least bound that could reach a list's floor, for a query of the given bias.
func threshold(floor, bias float64) float32 {
	const underflow = 0x1p-120
	return -narrowed(bias - floor + epsilon*(math.Abs(floor)+math.Abs(bias)) + underflow)
}

// narrowed keeps an upper bound from overflowing to −∞.
func narrowed(x float64) float32 { return float32(max(x, -math.MaxFloat32)) }
