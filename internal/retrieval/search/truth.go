package search

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/topk"
)

// A Truth is the exact neighbours of some queries.
type Truth struct {
	Metric  codec.Metric
	K       int
	Queries *Named
	// Hits holds each query's nearest rows, the nearest first: K of them, and some more to show the ties.
	// A query that was held out is not among its own.
	Hits   [][]topk.Hit
	Corpus Read
	// IDs holds the id of every record of the corpus. It is nil if they have none.
	IDs []string
}

// ID returns the id of a row of the corpus, or else its position.
func (t *Truth) ID(row int) string {
	if t.IDs == nil {
		return strconv.Itoa(row)
	}
	return t.IDs[row]
}

// spare is how many rows past the k-th are kept, to show the ties.
const spare = 16

// Find fills in the neighbours, in one pass over the corpus.
func (t *Truth) Find(ctx context.Context, corpus generators.Source, progress func(records int)) error {
	n, err := Exact{Metric: t.Metric, Queries: t.Queries.Vectors, K: t.K + spare, Progress: progress}.Neighbours(ctx, corpus)
	if err != nil {
		return err
	}
	t.Hits, t.Corpus, t.IDs = n.Hits, n.Read, n.IDs
	if t.IDs != nil && len(t.IDs) != t.Corpus.Records {
		return fmt.Errorf("only %d of the %d rows have an id; every row needs one", len(t.IDs), t.Corpus.Records)
	}
	for i, hits := range t.Hits {
		if t.Queries.HeldOut {
			t.Hits[i] = slices.DeleteFunc(hits, func(h topk.Hit) bool { return h.Row == t.Queries.Rows[i] })
		}
		if len(t.Hits[i]) < t.K {
			return fmt.Errorf("k is %d, but a query has only %d usable rows to find", t.K, len(t.Hits[i]))
		}
	}
	return nil
}
