package search

import (
	"cmp"
	"context"
	"strings"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/retrieval/topk"
)

// WantedIDs are some ids, such as those of the judged rows. With All, memory grows with the corpus.
type WantedIDs struct {
	All  bool
	Some map[string]bool
}

// Neighbours is what an exact search has found in a corpus, or in some shards of it.
type Neighbours struct {
	Read
	// Hits holds each query's nearest rows, as [Exact.Run] gives them.
	Hits [][]topk.Entry[string]
	// IDs holds the ids that are wanted, by position.
	IDs map[int]string
	// WithID counts the records that have an id, and FirstID is that of the first.
	WithID  int
	FirstID string
}

// A SpreadExact is a source whose shards are searched where they lie.
type SpreadExact interface {
	// Neighbours calls [Exact.Neighbours] on each shard, and joins the results with [Neighbours.Append].
	Neighbours(ctx context.Context, e Exact) (*Neighbours, error)
}

// Neighbours is [Exact.Run] with the ids that are wanted.
func (e Exact) Neighbours(ctx context.Context, corpus generators.Source) (_ *Neighbours, err error) {
	if spread, ok := corpus.(SpreadExact); ok {
		return spread.Neighbours(ctx, e)
	}
	n, position := &Neighbours{IDs: map[int]string{}}, 0
	n.Hits, n.Read, err = e.Run(ctx, sourceFunc(func(ctx context.Context, yield func(*generators.Row) error) (generators.Origin, error) {
		return corpus.Scan(ctx, func(r *generators.Row) error {
			if r.ID != "" {
				n.WithID, n.FirstID = n.WithID+1, cmp.Or(n.FirstID, r.ID)
				if e.IDs.All || e.IDs.Some[r.ID] {
					n.IDs[position] = strings.Clone(r.ID)
				}
			}
			position++
			return yield(r)
		})
	}))
	return n, err
}

// Append adds the shard that follows, and keeps k rows for each query. It leaves the origin as it is.
func (n *Neighbours) Append(next *Neighbours, k int) {
	if n.Hits == nil {
		n.Hits, n.IDs = make([][]topk.Entry[string], len(next.Hits)), map[int]string{}
	}
	for query, hits := range next.Hits {
		nearest := topk.List[string]{K: k, Entries: n.Hits[query]}
		for _, hit := range hits {
			if id := nearest.Offer(n.Records+hit.Row, hit.Score); id != nil {
				*id = hit.Value
			}
		}
		n.Hits[query] = nearest.Entries
	}
	for row, id := range next.IDs {
		n.IDs[n.Records+row] = id
	}
	n.Counts, n.Dims, n.WithID, n.FirstID = n.plus(next.Counts), next.Dims, n.WithID+next.WithID, cmp.Or(n.FirstID, next.FirstID)
}
