package sparse

import (
	"context"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/parallel"
)

// A problem is a solver that looks at all the columns only through queries, so
// that one matrix product can answer those of many solvers.
type problem interface {
	query() query
	// advance takes the answer to the query, and works until it needs another.
	advance([]candidate) (done bool)
}

// A query asks for the count columns most correlated with y, of those whose
// correlation is above floor, which is not negative. It may get a quarter more.
type query struct {
	y           []float64
	count       int
	floor       float64
	nonNegative bool
}

const (
	// batchSize problems share each pass over A, which is then bound by arithmetic and not by memory.
	batchSize = 3 * f32.TileRows
	// batchEntries bounds the factors that a batch holds, to 256 MB.
	batchEntries = 1 << 25
)

// A seat in a batch holds a problem, and the storage that it leaves to the next.
type seat struct {
	problem
	*storage
}

// sweep runs n problems to their ends. Each processor keeps a batch of them,
// which share each pass over A, and starts another as soon as one ends. The
// answer to a query does not depend on the rest of its batch, so no result
// depends on the number of processors.
func sweep(ctx context.Context, columns *mat.Dense, n int, progress func(), start func(i int, room *storage) problem) error {
	_, d := columns.Dims()
	rounded, workers := round(columns), parallel.Workers(n/f32.TileRows)
	size := min(batchSize, max(f32.TileRows, batchEntries/(2*d*d)), (n+workers-1)/workers)
	var started atomic.Int64
	return parallel.For(ctx, workers, func(_, _ int) error {
		screen, seats := newScreen(rounded, size), make([]seat, size)
		for i := range seats {
			seats[i].storage = new(storage)
		}
		for {
			for k, s := range seats {
				if s.problem != nil {
					continue
				}
				if i := int(started.Add(1)) - 1; i < n {
					seats[k].problem = start(i, s.storage)
				}
			}
			if seats = slices.DeleteFunc(seats, func(s seat) bool { return s.problem == nil }); len(seats) == 0 {
				return nil
			}
			if err := advanceAll(ctx, screen, seats, progress); err != nil {
				return err
			}
		}
	})
}

// advanceAll answers a query of each problem, and empties the seats of those that end.
func advanceAll(ctx context.Context, screen *screen, seats []seat, progress func()) error {
	queries := make([]query, len(seats))
	for k, s := range seats {
		queries[k] = s.query()
	}
	screen.pass(queries)
	for k, s := range seats {
		if err := ctx.Err(); err != nil {
			return err
		}
		if !s.advance(screen.answer(k)) {
			continue
		}
		if seats[k].problem = nil; progress != nil {
			progress()
		}
	}
	return nil
}
