package linalg

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// leaf is the size at which the recursive factorisations stop splitting.
	leaf = 48
	// substituted is the size of a triangle that a solve packs whole. It is whole tiles for every kernel.
	substituted = 4 * leaf
)

// InvertLower inverts the lower triangle of l in place.
func InvertLower(l *mat.Dense) { invertLower(viewOf(l)) }

type triangle int

const (
	lower triangle = iota
	unitLower
	upper
)

// solve does b = T⁻¹b. All the work on b is in matrix products.
func solve(t, b view, shape triangle) {
	n := t.rows
	if n <= substituted {
		fastest.substitute(t, b, shape)
		return
	}
	h := half(n)
	first, above, below, second := t.quarters(h)
	top, bottom := b.block(0, h, 0, b.cols), b.block(h, n, 0, b.cols)
	if shape == upper {
		first, below, second, top, bottom = second, above, first, bottom, top
	}
	solve(first, top, shape)
	fastest.multiply(-1, below, top, bottom, add)
	solve(second, bottom, shape)
}

func invertLower(l view) {
	if l.rows > leaf {
		first, _, below, second := l.quarters(half(l.rows))
		solve(second, below, lower)
		solve(first.t(), below.t(), upper)
		for i := range below.rows {
			floats.Scale(-1, below.row(i))
		}
		invertLower(first)
		invertLower(second)
		return
	}
	var sums [leaf]float64
	for i := range l.rows {
		row, sum := l.row(i), sums[:i]
		clear(sum)
		for j := range i {
			Axpy(row[j], l.row(j)[:j+1], sum)
		}
		row[i] = 1 / row[i]
		for j, s := range sum {
			row[j] = -s * row[i]
		}
	}
}
