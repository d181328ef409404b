package search

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
)

// A block is some usable rows of one fold, with their keys and ids.
type block struct {
	rows f32.Matrix
	keys []uint64
	ids  []string
	// names stand for the rows in the lists.
	names []int
	fold  int
}

// A stream is one pass over a source: one goroutine reads, and the others take blocks.
type stream struct {
	source generators.Source
	metric codec.Metric
	dims   int
	// folds is how many parts the rows are dealt into, by their keys.
	folds int
	// key gives the usable row at a position its key, or leaves it out.
	key func(hash uint64, position int, id string) (key uint64, keep bool)
	// name, if set, gives a row another name than its key.
	name func(position int, id string) int
	// norms, if set, takes those of the rows that are kept.
	norms    *norms
	progress func(records int)
}

// blockRows is how many rows stay in the second cache while the queries go by.
func (s stream) blockRows() int {
	// Fewer tiles would not repay the fetch of a panel, and more would let in rows under a stale floor.
	const cached, leastTiles, mostTiles = 96 << 10, 4, 20
	return min(max(cached/s.dims/f32.TileRows, leastTiles), mostTiles) * f32.TileRows
}

// run gives each block to a function that newWorker made. No two calls of one such function overlap.
func (s stream) run(ctx context.Context, newWorker func() func(*block)) (Counts, generators.Origin, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	// Spare blocks let the reader run ahead while it has a processor.
	workers := runtime.GOMAXPROCS(0)
	spare := s.folds + 2*workers + 16
	full, free := make(chan *block, spare), make(chan *block, spare)
	for range spare {
		free <- &block{}
	}
	var wg sync.WaitGroup
	for range workers {
		work := newWorker()
		wg.Go(func() {
			for b := range full {
				if ctx.Err() == nil {
					guarded(work, b, stop)
				}
				free <- b
			}
		})
	}
	counts, origin, err := s.read(ctx, full, free)
	close(full)
	wg.Wait()
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return counts, origin, err
}

// guarded turns a panic into an error, since the caller could not recover it.
func guarded(work func(*block), b *block, stop func(error)) {
	defer func() {
		if r := recover(); r != nil {
			stop(fmt.Errorf("internal error: %v", r))
		}
	}()
	work(b)
}

func (s stream) read(ctx context.Context, full chan<- *block, free <-chan *block) (Counts, generators.Origin, error) {
	n, row, size := newNarrower(s.metric, s.dims), make([]float32, s.dims), s.blockRows()
	filling := make([]*block, s.folds)
	origin, err := scan(ctx, s.source, func(r *generators.Row) error {
		if ok, err := n.narrow(row, r); !ok {
			return err
		}
		key, keep := s.key(n.hash, n.Records-1, r.ID)
		if !keep {
			return nil
		}
		if s.norms != nil {
			s.norms.add(n.norm)
		}
		fold := int(key % uint64(s.folds))
		if filling[fold] == nil {
			filling[fold] = (<-free).emptied(fold, size, s.dims)
		}
		b := filling[fold]
		name := int(key)
		if s.name != nil {
			name = s.name(n.Records-1, r.ID)
		}
		if b.add(row, key, r.ID, name); b.rows.Rows == size {
			full <- b
			filling[fold] = nil
			s.progress(n.Records)
		}
		return nil
	})
	for _, b := range filling {
		if b != nil && err == nil {
			full <- b
		}
	}
	return n.Counts, origin, err
}

func (b *block) emptied(fold, size, dims int) *block {
	if b.rows.Data == nil {
		b.rows = f32.New(size, dims)
	}
	b.rows.Rows, b.keys, b.ids, b.names, b.fold = 0, b.keys[:0], b.ids[:0], b.names[:0], fold
	return b
}

func (b *block) add(row []float32, key uint64, id string, name int) {
	copy(b.rows.Row(b.rows.Rows), row)
	b.rows.Rows++
	b.keys, b.ids, b.names = append(b.keys, key), append(b.ids, id), append(b.names, name)
}
