// Package lstm is the gated cell of Arora et al. (2018), and the weights that
// make it sum the vectors of a document's n-grams.
package lstm

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// A Gate is W·v + U·h + Bias, for an input v and the state h before it.
type Gate struct {
	W, U *mat.Dense
	Bias []float64
}

func newGate(state, input int) Gate {
	return Gate{mat.NewDense(state, input, nil), mat.NewDense(state, state, nil), make([]float64, state)}
}

func (g Gate) apply(v, h []float64) []float64 {
	out := make([]float64, len(h))
	for i := range out {
		out[i] = linalg.Dot(g.W.RawRowView(i), v) + linalg.Dot(g.U.RawRowView(i), h) + g.Bias[i]
	}
	return out
}

// A Cell updates its state by h = f∘h + i∘g. It knows nothing of n-grams.
type Cell struct{ Forget, Input, Candidate Gate }

// Run returns the state after the inputs, starting from zero.
func (c Cell) Run(inputs [][]float64) []float64 {
	h := make([]float64, len(c.Forget.Bias))
	for _, v := range inputs {
		f, i, g := c.Forget.apply(v, h), c.Input.apply(v, h), c.Candidate.apply(v, h)
		for j := range h {
			h[j] = f[j]*h[j] + i[j]*g[j]
		}
	}
	return h
}

// Summing returns a cell for inputs of d dimensions, with 2n − 1 blocks of d
// in its state. Block m of the first n is the sum of the vectors of the m-grams
// so far. Block m of the others is the vector of the latest m-gram, which the
// next word extends.
func Summing(n, d int) Cell {
	size := (2*n - 1) * d
	c := Cell{newGate(size, d), newGate(size, d), newGate(size, d)}
	for unit := range size {
		block, j := unit/d, unit%d
		if block < n {
			c.Forget.Bias[unit] = 1
		}
		if before := block % n; before == 0 {
			c.Input.Bias[unit] = 1
		} else {
			c.Input.U.Set(unit, (n+before-1)*d+j, math.Sqrt(float64(d)))
		}
		c.Candidate.W.Set(unit, j, 1)
	}
	return c
}
