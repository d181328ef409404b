package sparse

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// A candidate is a column, with the sign that gives it the higher correlation
// with some vector, and that correlation.
type candidate struct {
	index       int
	sign, score float64
}

func newCandidate(index int, product float64, nonNegative bool) candidate {
	if nonNegative {
		return candidate{index, 1, product}
	}
	return candidate{index, math.Copysign(1, product), math.Abs(product)}
}

// A pricer correlates candidates with a vector, reusing its buffers.
type pricer struct {
	rows [][]float64
	dots []float64
}

// correlate returns the product of each candidate's column with y. It is valid until the next call.
func (p *pricer) correlate(list []candidate, columns *mat.Dense, y []float64) []float64 {
	raw := columns.RawMatrix()
	p.rows, p.dots = slices.Grow(p.rows[:0], len(list))[:len(list)], slices.Grow(p.dots[:0], len(list))[:len(list)]
	for i, c := range list {
		p.rows[i] = raw.Data[c.index*raw.Stride:]
	}
	linalg.Dots(p.dots, p.rows, y)
	return p.dots
}

// price sets the candidates' signs and scores.
func (p *pricer) price(list []candidate, columns *mat.Dense, y []float64, nonNegative bool) {
	for i, product := range p.correlate(list, columns, y) {
		list[i] = newCandidate(list[i].index, product, nonNegative)
	}
}

func (c candidate) beats(other candidate) bool {
	return c.score > other.score || c.score == other.score && c.index < other.index
}

// highest returns the highest score, or 0 if none is above that.
func highest(list []candidate) (top float64) {
	for _, c := range list {
		top = max(top, c.score)
	}
	return top
}

// best cuts the list to its n best, by Hoare's selection. If it was longer, the
// last of them is the worst.
func best(list []candidate, n int) []candidate {
	if len(list) <= n {
		return list
	}
	for low, high := 0, len(list)-1; low < high; {
		pivot, i, j := list[(low+high)/2], low, high
		for i <= j {
			for list[i].beats(pivot) {
				i++
			}
			for pivot.beats(list[j]) {
				j--
			}
			if i <= j {
				list[i], list[j] = list[j], list[i]
				i, j = i+1, j-1
			}
		}
		if j < n-1 {
			low = i
		}
		if n-1 < i {
			high = j
		}
	}
	return list[:n]
}
