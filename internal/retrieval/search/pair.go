package search

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg/f32"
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
	K      int
}

// A Comparison is the outcome of a [Pair].
type Comparison struct {
	// Recalls holds each query's, by the rules of [State.Recalls].
	Recalls []float64
	// Rows is how many of the reference's were searched.
	Rows int
	// Corpus and Queries are those of the new side. A query that either side cannot use was left out.
	Corpus, Queries, ReferenceQueries Read
}

// Compare searches each side once. A true neighbour that is not usable on the new side is lost.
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
	if err := sizesFor(p.K, p.K).check(shared, 2, 1); err != nil {
		return nil, err
	}
	if p.ByID {
		if err := matchIDs(ctx, &before.stream, &now.stream); err != nil {
			return nil, err
		}
	}
	return p.compare(ctx, before, now)
}

// compare takes the new side for the one codec of the reference's state.
func (p Pair) compare(ctx context.Context, before, now side) (*Comparison, error) {
	truth, was, err := before.search(ctx, before.queries.Matrix(), p.K, nil)
	if err != nil {
		return nil, err
	}
	if truth.Rows < p.K {
		return nil, fmt.Errorf("k is %d, but the reference has only %d usable rows to match", p.K, truth.Rows)
	}
	wanted := map[uint64][]want{}
	for query, lists := range truth.Lists {
		for i := range lists.Nearest {
			n := &lists.Nearest[i]
			n.Coded = []float64{math.Inf(-1)}
			wanted[n.Key] = append(wanted[n.Key], want{query, &n.Coded[0]})
		}
	}
	found, is, err := now.search(ctx, now.queries.Matrix(), p.K, wanted)
	if err != nil {
		return nil, err
	}
	if !p.ByID && is.Records != was.Records {
		return nil, fmt.Errorf("the set has %d rows, but its reference has %d; without ids they must be the same rows, in the same order", is.Records, was.Records)
	}
	for query := range truth.Lists {
		truth.Lists[query].Coded = []Top{found.Lists[query].Exact}
	}
	return &Comparison{truth.Recalls(0, p.K, p.K), truth.Rows, is, now.queries.Read, before.queries.Read}, nil
}

// A want asks for a row's score for one query.
type want struct {
	query int
	score *float64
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
		source: s.Rows, metric: p.Metric, dims: dims, folds: 1, progress: func(int) {},
		key: func(_ uint64, position int, _ string) (uint64, bool) { return uint64(position), true },
	}, queries}, err
}

// search makes an exact search, and fills in the scores that are wanted of the rows with some keys.
func (s stream) search(ctx context.Context, queries f32.Matrix, k int, wanted map[uint64][]want) (*State, Read, error) {
	plan, err := codec.NewPlan(nil, s.dims, s.metric, 0)
	if err != nil {
		return nil, Read{}, err
	}
	exact := newSearcher(plan, queries, sizesFor(k, k), 1)
	counts, origin, err := s.run(ctx, func() func(*block) {
		w := exact.newWorker(s.blockRows())
		return func(b *block) {
			w.search(b)
			exact.mu.Lock()
			defer exact.mu.Unlock()
			for row, key := range b.keys {
				for _, asked := range wanted[key] {
					*asked.score = max(*asked.score, w.score(0, asked.query, row))
				}
			}
		}
	})
	return exact.folds[0], Read{counts, origin, s.dims}, err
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
