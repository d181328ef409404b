package generators

import (
	"cmp"
	"context"

	"example.com/embedverify/internal/parallel"
)

const (
	// A batch fits in a core's own cache, and is large enough that handing it over costs little.
	batchValues, batchRows = 1 << 15, 1 << 10
	relayBatches           = 6
)

// A batch holds copies of some rows, and what has been measured of the first few. Its memory is used again.
type batch[T any] struct {
	rows          []Row
	metrics       []T
	count, values int
}

func (b *batch[T]) add(r *Row) {
	if b.count == len(b.rows) {
		b.rows = append(b.rows, Row{})
	}
	own := &b.rows[b.count]
	values, index := append(own.Values[:0], r.Values...), append(own.Index[:0], r.Index...)
	*own = *r
	own.Values, own.Index = values, index
	b.count, b.values = b.count+1, b.values+len(values)
}

func (b *batch[T]) full() bool { return b.values >= batchValues || b.count == batchRows }

func (b *batch[T]) drain(measure func(*Row) T, take func(*Row, T) error) error {
	for i := range b.count {
		if i == len(b.metrics) {
			b.metrics = append(b.metrics, measure(&b.rows[i]))
		}
		if err := take(&b.rows[i], b.metrics[i]); err != nil {
			return err
		}
	}
	b.count, b.values, b.metrics = 0, 0, b.metrics[:0]
	return nil
}

// inline scans a part, and gives each row to take with its measure.
func inline[T any](ctx context.Context, part Source, measure func(*Row) T, take func(*Row, T) error) (scanned, error) {
	return scanPart(ctx, part, func(r *Row) error { return take(r, measure(r)) })
}

// relay is inline, but take runs on another goroutine, a few batches behind the
// reading. The reader measures rows only while it is well ahead, so that neither waits for the other.
func relay[T any](ctx context.Context, part Source, measure func(*Row) T, take func(*Row, T) error) (scanned, error) {
	empty, full, stopped := make(chan *batch[T], relayBatches), make(chan *batch[T], relayBatches), make(chan struct{})
	for range relayBatches {
		empty <- &batch[T]{}
	}
	var takeErr error
	go func() {
		defer close(stopped)
		takeErr = parallel.For(ctx, 1, func(_, _ int) error { // which turns a panic into an error
			for b := range full {
				if err := b.drain(measure, take); err != nil {
					return err
				}
				empty <- b
			}
			return nil
		})
	}()
	read, err := func() (scanned, error) {
		b := <-empty
		defer func() {
			full <- b
			close(full)
		}()
		return scanPart(ctx, part, func(r *Row) error {
			if b.add(r); !b.full() {
				return nil
			}
			for len(full) > 1 && len(b.metrics) < b.count {
				b.metrics = append(b.metrics, measure(&b.rows[len(b.metrics)]))
			}
			select {
			case next := <-empty:
				full <- b
				b = next
				return nil
			case <-stopped:
				return takeErr
			}
		})
	}()
	<-stopped
	return read, cmp.Or(err, takeErr)
}
