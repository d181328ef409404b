package search

import (
	"context"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/topk"
)

// Exact is a search for the true neighbours of some queries, in one pass over a corpus.
type Exact struct {
	Metric codec.Metric
	// Queries are of unit norm under the cosine, as [Queries.Matrix] gives them.
	Queries f32.Matrix
	K       int
	// Keep, if set, is asked about each usable row, in order. A row's position counts every record of the source.
	Keep func(position int, id string) bool
	// IDs says which ids [Exact.Neighbours] keeps, beside those of the rows that it finds.
	IDs WantedIDs
	// Progress, if set, is told how many records have been read.
	Progress func(records int)
}

// Run returns each query's K nearest rows, the nearest first, by their positions and with their ids. Rows of
// one score come in the order of their positions. Under [codec.L2], a score is −‖q − x‖²/2.
func (e Exact) Run(ctx context.Context, source generators.Source) ([][]topk.Entry[string], Read, error) {
	if err := sizesFor(e.K, e.K).check(e.Queries.Rows, 1, 0); err != nil {
		return nil, Read{}, err
	}
	s := stream{
		source: source, metric: e.Metric, dims: e.Queries.Cols, folds: 1, progress: e.Progress,
		key: func(_ uint64, position int, id string) (uint64, bool) {
			return uint64(position), e.Keep == nil || e.Keep(position, id)
		},
	}
	if s.progress == nil {
		s.progress = func(int) {}
	}
	state, read, err := s.search(ctx, e.Queries, Sizes{Nearest: 1, Exact: e.K, Named: e.K}, nil)
	if err != nil {
		return nil, read, err
	}
	hits := make([][]topk.Entry[string], len(state.Lists))
	for i, lists := range state.Lists {
		for _, n := range lists.Named.Entries {
			if e.Metric == codec.Cosine {
				n.Score++ // the lists hold the cosine less 1
			}
			hits[i] = append(hits[i], n)
		}
	}
	return hits, read, nil
}
