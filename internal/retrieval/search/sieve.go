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
	panels []f32.FixedPanel
	// nibbles is set for a stage whose rows lie on a grid, if the processor can make use of that.
	nibbles []f32.NibblePanel
	centre  []float32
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
	q.panels = fixed.Pack()
	return q
}

// onGrid returns the queries for a stage that rounds the rows to a grid.
func (q packedQueries) onGrid(view *codec.View, grid f32.Grid) packedQueries {
	centred := f32.New(view.Rows.Rows, view.Rows.Cols)
	for i := range centred.Rows {
		f32.Subtract(centred.Row(i), view.Rows.Row(i), q.centre)
	}
	q.nibbles = grid.Pack(centred, q.centre)
	return q
}

// A sieve holds a block of rows as one stage sees them, their products with one panel, and what bounds their scores.
type sieve struct {
	// codecs lists those that end at the stage.
	codecs []int
	// binary is set for Hamming distances, which are exact. Parent is the sieve of the rows that this stage rounds, if there is one.
	binary bool
	parent *sieve

	fixed    f32.Fixed
	nibbles  f32.Nibbles
	centred  []float32
	products []float32
	// own is set if products is filled, and not left to the parent's.
	own bool
	// bias is the row's own plus cᵀ(x − c), rounded up. Times the query's norm, slack bounds
	// the error of the stage's own product, and borrowed that of its parent's.
	bias, slack, borrowed []float32
	// coarse is the slack of the product of nibbles, if there is one.
	coarse []float32
}

func (v *sieve) allocate(rows, dims int) {
	v.products = make([]float32, rows*f32.Lanes)
	v.bias, v.slack, v.borrowed = make([]float32, rows), make([]float32, rows), make([]float32, rows)
	if !v.binary {
		v.fixed, v.centred = f32.NewFixed(rows, dims), make([]float32, dims)
	}
}

// epsilon is four times the relative error of one rounding to float32.
const epsilon = 0x1p-22

// load takes a block. By Cauchy–Schwarz, a row that rounding moves from x to z changes its product by at most ‖q − c‖·‖z − x‖.
func (v *sieve) load(view, unrounded *codec.View, centre []float32, short bool) {
	if v.binary {
		return
	}
	v.fixed.Rows, v.nibbles.Rows = view.Rows.Rows, view.Rows.Rows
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
		if v.coarse != nil {
			v.coarse[i] = v.nibbles.Set(i, view.Rows.Row(i))
		}
		if v.parent != nil {
			v.borrowed[i] = v.parent.slack[i] + float32((1+epsilon)*f32.Distance(view.Rows.Row(i), unrounded.Rows.Row(i)))
		}
	}
}

// threshold returns the least bound that could reach a list's floor, for a query of the given bias.
func threshold(floor, bias float64) float32 {
	const underflow = 0x1p-120
	return -narrowed(bias - floor + epsilon*(math.Abs(floor)+math.Abs(bias)) + underflow)
}

// narrowed keeps an upper bound from overflowing to −∞.
func narrowed(x float64) float32 { return float32(max(x, -math.MaxFloat32)) }
