package summary

import (
	"cmp"
	"context"
	"errors"

	"gonum.org/v1/gonum/mat"
)

// A Spread source lies on several machines, and sees to each pass over its shards itself.
// Origin is what it learns of a shard's file.
type Spread[Origin any] interface {
	Shards[Origin]
	// Sift is [Sift] over all the shards.
	Sift(ctx context.Context, s Sieve) ([]int, error)
}

// Shards are the passes that it takes to make a summary. Rows are listed by shard, and numbered within it.
type Shards[Origin any] interface {
	// Len returns the number of shards.
	Len() int
	// Count gives check the shape of each shard, in order, and returns their builders, merged.
	Count(ctx context.Context, o Options, check func(Shape, Origin) error) (*Builder, error)
	// TakeBack takes some rows out of a builder, by one or more withdrawals.
	TakeBack(ctx context.Context, rows [][]int, from *Builder) error
	// Pick gives take some rows, in order: see [Pick].
	Pick(ctx context.Context, rows [][]int, take func(Row)) error
}

// A Scan yields every record of an input, in order.
type Scan = func(ctx context.Context, yield func(Row) error) error

// A Shape says what a builder has counted so far. Dims is 0 until there is a vector.
type Shape struct {
	Rows, Dims int
	Sparse     bool
}

// Shape returns that of the rows so far.
func (c *Builder) Shape() Shape { return Shape{c.sum.Records(), c.sum.Dims, c.sparse} }

// Pick gives take the rows with some numbers, which rise. It reads no further than the last.
func Pick(ctx context.Context, scan Scan, rows []int, take func(Row)) error {
	if len(rows) == 0 {
		return nil
	}
	at, done := 0, errors.New("done")
	err := scan(ctx, func(r Row) error {
		if at++; at-1 == rows[0] {
			take(r)
			if rows = rows[1:]; len(rows) == 0 {
				return done
			}
		}
		return nil
	})
	if len(rows) == 0 {
		return nil
	}
	return cmp.Or(err, errors.New("a shard has changed since it was read"))
}

// A Sieve judges each row on its own.
type Sieve interface {
	// Among lists the rows that it picks out. All are dense, finite and not zero.
	Among(x mat.Matrix) []int
}

// Sift returns the numbers of the dense rows that a sieve picks out.
func Sift(ctx context.Context, scan Scan, s Sieve) (picked []int, err error) {
	const side = 256
	var values []float64
	var held []int
	flush := func() {
		if len(held) > 0 {
			for _, k := range s.Among(mat.NewDense(len(held), len(values)/len(held), values)) {
				picked = append(picked, held[k])
			}
		}
		values, held = values[:0], held[:0]
	}
	at := 0
	err = scan(ctx, func(r Row) error {
		if at++; !r.Sparse && r.Norm() > 0 {
			if values, held = append(values, r.Values...), append(held, at-1); len(held) == side {
				flush()
			}
		}
		return nil
	})
	flush()
	return picked, err
}
