package search

import (
	"context"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/retrieval/topk"
)

// Neighbours is what an exact search has found in a corpus, or in some shards of it.
type Neighbours struct {
	Read
	// Hits holds each query's nearest rows, as [Exact.Run] gives them.
	Hits [][]topk.Hit
	// IDs holds the ids of the records that have one.
	IDs []string
}

// A SpreadExact is a source whose shards are searched where they lie.
type SpreadExact interface {
	// Neighbours calls [Exact.Neighbours] on each shard, and joins the results with [Neighbours.Append].
	Neighbours(ctx context.Context, e Exact) (*Neighbours, error)
}

// Neighbours is [Exact.Run] with the ids of the records.
func (e Exact) Neighbours(ctx context.Context, corpus generators.Source) (n *Neighbours, err error) {
	if spread, ok := corpus.(SpreadExact); ok {
		return spread.Neighbours(ctx, e)
	}
	n = &Neighbours{}
	n.Hits, n.Read, err = e.Run(ctx, sourceFunc(func(ctx context.Context, yield func(*generators.Row) error) (generators.Origin, error) {
		return corpus.Scan(ctx, func(r *generators.Row) error {
			if r.ID != "" {
				n.IDs = append(n.IDs, r.ID)
			}
			return yield(r)
		})
	}))
	return n, err
}

// Append adds the shard that follows, and keeps k rows for each query. It leaves the origin as it is.
func (n *Neighbours) Append(next *Neighbours, k int) {
	if n.Hits == nil {
		n.Hits = make([][]topk.Hit, len(next.Hits))
	}
	for query, hits := range next.Hits {
		nearest := topk.List[struct{}]{K: k, Entries: n.Hits[query]}
		for _, hit := range hits {
			nearest.Offer(n.Records+hit.Row, hit.Score)
		}
		n.Hits[query] = nearest.Entries
	}
	n.Counts, n.Dims, n.IDs = n.plus(next.Counts), next.Dims, append(n.IDs, next.IDs...)
}
