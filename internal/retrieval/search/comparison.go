package search

import (
	"context"
	"fmt"
	"math"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/topk"
)

// The ways in which the new side of a [Pair] is searched. Each is a codec of [Comparison.State].
const (
	// ByMetric is the search that the reference gets.
	ByMetric = iota
	// AsDecoded is for the cosine. An engine normalises rows before it codes them, and then takes the inner
	// product with what they decode to. It does not normalise again, which would mend some of the codec's error.
	AsDecoded
)

// A Comparison is the outcome of a [Pair].
type Comparison struct {
	// State is the reference's, with the new side for its codecs.
	State *State
	// Decoded is set if the new rows seem to be decoded unit vectors, and so were searched [AsDecoded] too.
	Decoded bool
	// Recalls holds each query's recall [ByMetric], with no rescoring.
	Recalls []float64
	// Rows is how many of the reference's were searched.
	Rows int
	// Corpus and Queries are those of the new side. A query that either side cannot use was left out.
	Corpus, Queries, ReferenceQueries Read
}

func (p Pair) compare(ctx context.Context, before, now side) (*Comparison, error) {
	truth, was, err := before.search(ctx, before.queries.Matrix(), sizesFor(p.K, p.K), nil)
	if err != nil {
		return nil, err
	}
	if truth.Rows < p.K {
		return nil, fmt.Errorf("k is %d, but the reference has only %d usable rows to match", p.K, truth.Rows)
	}
	if err := truth.Resolves(p.K); err != nil {
		return nil, fmt.Errorf("the reference: %w", err)
	}
	c := &Comparison{State: truth, Rows: truth.Rows, Queries: now.queries.Read, ReferenceQueries: before.queries.Read}
	if c.Corpus, err = now.asCodecOf(ctx, truth, p.Found); err != nil {
		return nil, err
	}
	if is := c.Corpus.Records; !p.ByID && is != was.Records {
		return nil, fmt.Errorf("the set has %d rows, but its reference has %d; without ids they must be the same rows, in the same order", is, was.Records)
	}
	c.Recalls = truth.Recalls(ByMetric, p.K, p.K)
	if c.Decoded = p.Metric == codec.Cosine && p.Reference.Queries == nil && now.norms.decodes(before.norms); c.Decoded {
		now.metric = codec.Dot
		_, err = now.asCodecOf(ctx, truth, p.Found)
	}
	return c, err
}

// asCodecOf searches the side, and adds it to the truth as one more codec.
func (s side) asCodecOf(ctx context.Context, truth *State, found int) (Read, error) {
	wanted := map[int][]want{}
	for query := range truth.Lists {
		nearest := truth.Lists[query].Nearest.Entries
		for i, n := range nearest {
			nearest[i].Value = append(n.Value, math.Inf(-1))
			wanted[n.Row] = append(wanted[n.Row], want{query, &nearest[i].Value[len(n.Value)]})
		}
	}
	state, read, err := s.search(ctx, s.queries.Matrix(), Sizes{Nearest: 1, Exact: found}, wanted)
	if err != nil {
		return read, err
	}
	for query, lists := range state.Lists {
		coded := topk.List[float64]{K: found, Tied: lists.Exact.Tied}
		for _, e := range lists.Exact.Entries {
			coded.Entries = append(coded.Entries, topk.Entry[float64]{Row: e.Row, Score: e.Score})
		}
		truth.Lists[query].Coded = append(truth.Lists[query].Coded, coded)
	}
	return read, nil
}

// A want asks for a row's score for one query.
type want struct {
	query int
	score *float64
}

// search makes an exact search, and fills in the scores that are wanted of the rows with some names.
func (s stream) search(ctx context.Context, queries f32.Matrix, sizes Sizes, wanted map[int][]want) (*State, Read, error) {
	plan, err := codec.NewPlan(nil, s.dims, s.metric, 0)
	if err != nil {
		return nil, Read{}, err
	}
	exact := newSearcher(plan, queries, sizes, 1)
	counts, origin, err := s.run(ctx, func() func(*block) {
		w := exact.newWorker(s.blockRows())
		return func(b *block) {
			w.search(b)
			exact.mu.Lock()
			defer exact.mu.Unlock()
			for row, name := range b.names {
				for _, asked := range wanted[name] {
					*asked.score = max(*asked.score, w.score(0, asked.query, row))
				}
			}
		}
	})
	return exact.folds[0], Read{counts, origin, s.dims}, err
}
