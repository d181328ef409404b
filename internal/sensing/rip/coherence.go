package rip

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/parallel"
)

// A Pair is two columns, and the absolute value of their inner product.
type Pair struct {
	First, Second int
	Product       float64
}

// Closest returns, for each column after the first, the earlier column with
// which its inner product is largest in absolute value. Progress may be nil.
func Closest(ctx context.Context, columns *mat.Dense, progress func(done, total int)) ([]Pair, error) {
	const side = 384
	v, d := columns.Dims()
	blocks := (v + side - 1) / side
	pairs := make([]Pair, v)
	for j := range pairs {
		pairs[j].Second = j
	}
	scratch := make([]*mat.Dense, parallel.Workers(blocks))
	for i := range scratch {
		scratch[i] = mat.NewDense(min(v, side), min(v, side), nil)
	}
	for first := 0; first < v; first += side {
		width := min(side, v-first)
		earlier := linalg.Pack(columns.Slice(first, first+width, 0, d).T())
		err := parallel.For(ctx, blocks-first/side, func(worker, block int) error {
			from := first + block*side
			height := min(side, v-from)
			products := scratch[worker].Slice(0, height, 0, width).(*mat.Dense)
			earlier.Mul(products, columns.Slice(from, from+height, 0, d).(*mat.Dense))
			for i := range height {
				pair := &pairs[from+i]
				for j, c := range products.RawRowView(i)[:min(width, from+i-first)] {
					if c = math.Abs(c); c > pair.Product {
						pair.First, pair.Product = first+j, c
					}
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if progress != nil {
			progress(first+width, v)
		}
	}
	return pairs[1:], nil
}

// Coherence returns the first pair with the largest product. For unit columns,
// that product is the coherence, and is δ2 exactly.
func Coherence(pairs []Pair) Pair {
	worst := pairs[0]
	for _, p := range pairs {
		if p.Product > worst.Product {
			worst = p
		}
	}
	return worst
}
