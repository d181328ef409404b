package search

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/retrieval/codec"
)

// A Side is one embedding of a corpus and of its queries.
type Side struct{ Rows, Queries generators.Source }

// A Pair sets two embeddings of one corpus against each other. They may differ in
// dimension. The truth is what the reference finds.
type Pair struct {
	// The reference needs no queries of its own if the same model embedded both sides.
	Reference, New Side
	// ByID matches rows by their ids, and leaves out those that only one side has. It
	// keeps 9 bytes a row. Otherwise the two have the same rows in the same order.
	ByID   bool
	Metric codec.Metric
	// K is how many neighbours are wanted, and Found the most rows that the new side may return for them, if that is more.
	K, Found int
}

// Compare searches each side. A true neighbour that is not usable on the new side is lost.
func (p Pair) Compare(ctx context.Context) (*Comparison, error) {
	now, err := p.open(ctx, p.New, nil)
	if err != nil {
		return nil, err
	}
	before, err := p.open(ctx, p.Reference, now.queries)
	if err != nil {
		return nil, fmt.Errorf("the reference: %w", err)
	}
	if a, b := now.queries.Records, before.queries.Records; a != b {
		return nil, fmt.Errorf("there are %d queries, but %d for the reference; they must be the same queries, in the same order", a, b)
	}
	shared := now.queries.keepShared(before.queries)
	if shared == 0 {
		return nil, errors.New("no query is usable in both embeddings")
	}
	p.Found = max(p.Found, p.K)
	if err := sizesFor(p.K, p.Found).check(shared, 2, 2); err != nil {
		return nil, err
	}
	if p.ByID {
		if err := matchIDs(ctx, &before.stream, &now.stream); err != nil {
			return nil, err
		}
	}
	return p.compare(ctx, before, now)
}

// A side is ready to be searched.
type side struct {
	stream
	queries *Queries
}

// open reads a side's queries, or else takes those given.
func (p Pair) open(ctx context.Context, s Side, queries *Queries) (side, error) {
	dims, err := Dims(ctx, s.Rows)
	if err != nil {
		return side{}, err
	}
	if s.Queries != nil {
		queries, err = ReadQueries(ctx, s.Queries, p.Metric, dims)
	} else if queries.Dims != dims {
		err = fmt.Errorf("it has %d dimensions, but the queries have %d; give --reference-queries, as its model embeds them", dims, queries.Dims)
	}
	return side{stream{
		source: s.Rows, metric: p.Metric, dims: dims, folds: 1, norms: &norms{}, progress: func(int) {},
		key: func(_ uint64, position int, _ string) (uint64, bool) { return uint64(position), true },
	}, queries}, err
}

// matchIDs keys both streams by id, and has them keep only the ids that both have.
// The reference must be searched first.
func matchIDs(ctx context.Context, before, now *stream) error {
	var ids []uint64
	if _, err := scan(ctx, now.source, func(r *generators.Row) error {
		ids = append(ids, xxhash.Sum64String(r.ID))
		return nil
	}); err != nil {
		return err
	}
	slices.Sort(ids)
	shared := make([]bool, len(ids))
	before.key = func(_ uint64, _ int, id string) (uint64, bool) {
		at, known := slices.BinarySearch(ids, xxhash.Sum64String(id))
		if known {
			shared[at] = true
		}
		return uint64(at), known
	}
	now.key = func(_ uint64, _ int, id string) (uint64, bool) {
		at, known := slices.BinarySearch(ids, xxhash.Sum64String(id))
		return uint64(at), known && shared[at]
	}
	return nil
}
