package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/topk"
	"example.com/embedverify/internal/stats/seed"
)

// Named are the usable queries of a search, each with its place and its name.
type Named struct {
	Read
	// Vectors are of unit norm under the cosine, and Given are as an application would send them.
	Vectors, Given f32.Matrix
	// Rows holds each one's position in its source, and IDs its id, or else that position.
	Rows []int
	IDs  []string
	// Unusable holds the ids of the other records, and HasIDs is false if they are all positions.
	Unusable []string
	HasIDs   bool
	// HeldOut marks queries that are rows of the corpus.
	HeldOut bool
}

// StoredMetric returns the metric of the store that the rows are from, or "". It reads one row.
func StoredMetric(ctx context.Context, source generators.Source) (string, error) {
	enough := errors.New("enough")
	origin, err := source.Scan(ctx, func(*generators.Row) error { return enough })
	if errors.Is(err, enough) {
		err = nil
	}
	return origin.Metric, err
}

// A sourceFunc is a function that serves as a source.
type sourceFunc func(context.Context, func(*generators.Row) error) (generators.Origin, error)

func (f sourceFunc) Scan(ctx context.Context, yield func(*generators.Row) error) (generators.Origin, error) {
	return f(ctx, yield)
}

// ReadNamed reads queries for a corpus of the given dimension. No two may have one id.
func ReadNamed(ctx context.Context, source generators.Source, metric codec.Metric, dims int) (*Named, error) {
	var (
		ids   []string
		given [][]float32
	)
	q, err := ReadQueries(ctx, sourceFunc(func(ctx context.Context, yield func(*generators.Row) error) (generators.Origin, error) {
		return scan(ctx, source, func(r *generators.Row) error {
			ids, given = append(ids, r.ID), append(given, dense(r, dims))
			return yield(r)
		})
	}), metric, dims)
	if err != nil {
		return nil, err
	}
	n, seen := &Named{Read: q.Read, Vectors: q.Matrix()}, map[string]int{}
	usable := given[:0]
	for row, id := range ids {
		n.HasIDs = n.HasIDs || id != ""
		id = cmp.Or(id, strconv.Itoa(row))
		if first, again := seen[id]; again {
			return nil, fmt.Errorf("queries %d and %d have the same id, %q", first, row, id)
		}
		if seen[id] = row; q.rows[row] == nil {
			n.Unusable = append(n.Unusable, id)
		} else {
			n.Rows, n.IDs, usable = append(n.Rows, row), append(n.IDs, id), append(usable, given[row])
		}
	}
	n.Given = f32.FromRows(usable)
	return n, nil
}

// dense returns a row's values, or zeros if it has another width.
func dense(r *generators.Row, dims int) []float32 {
	x := make([]float32, dims)
	for i, v := range r.Values {
		if width(r) != dims {
			break
		}
		if r.Dims > 0 {
			i = r.Index[i]
		}
		x[i] = float32(v)
	}
	return x
}

// HoldOut draws up to 1,000 rows of a corpus to serve as queries.
func HoldOut(ctx context.Context, corpus generators.Source, metric codec.Metric, dims int, from uint64) (*Named, error) {
	drawn, rng, position := topk.List[generators.Row]{K: heldOut}, seed.Rand(from, "held-out queries"), 0
	if _, err := scan(ctx, corpus, func(r *generators.Row) error {
		if kept := drawn.Offer(position, rng.Float64()); kept != nil {
			*kept = generators.Row{Values: append(kept.Values[:0], r.Values...), Index: append(kept.Index[:0], r.Index...), Dims: r.Dims}
		}
		position++
		return nil
	}); err != nil {
		return nil, err
	}
	slices.SortFunc(drawn.Entries, func(a, b topk.Entry[generators.Row]) int { return cmp.Compare(a.Row, b.Row) })
	n, err := ReadNamed(ctx, sourceFunc(func(_ context.Context, yield func(*generators.Row) error) (o generators.Origin, err error) {
		for i := 0; i < len(drawn.Entries) && err == nil; i++ {
			err = yield(&drawn.Entries[i].Value)
		}
		return o, err
	}), metric, dims)
	if err != nil {
		return nil, fmt.Errorf("with rows of the corpus as queries, %w", err)
	}
	for i, row := range n.Rows {
		n.Rows[i] = drawn.Entries[row].Row
		n.IDs[i] = strconv.Itoa(n.Rows[i])
	}
	n.HeldOut, n.Unusable = true, nil
	return n, nil
}
