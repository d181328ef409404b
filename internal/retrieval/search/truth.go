package search

import (
	"context"
	"fmt"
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
	// IDs holds, by position, the ids of the first row, of the Hits and of the rows that were wanted. It is nil if the rows have none.
	IDs map[int]string
}

// ID returns the id of a row of the corpus, or its position if the rows have none. It is "" if the id was not kept.
func (t *Truth) ID(row int) string {
	if t.IDs == nil {
		return strconv.Itoa(row)
	}
	return t.IDs[row]
}

// Rows returns a function that finds the last row with an id, among those whose ids were kept.
func (t *Truth) Rows() func(id string) (row int, found bool) {
	if t.IDs == nil {
		return func(id string) (int, bool) { return Position(id, t.Corpus.Records) }
	}
	rows := make(map[string]int, len(t.IDs))
	for row, id := range t.IDs {
		rows[id] = max(rows[id], row)
	}
	return func(id string) (int, bool) { row, found := rows[id]; return row, found }
}

// Position returns the one of so many rows that an id names, if they go by their positions.
func Position(id string, rows int) (row int, found bool) {
	row, err := strconv.Atoi(id)
	return row, err == nil && row >= 0 && row < rows && strconv.Itoa(row) == id
}

// spare is how many rows past the k-th are kept, to show the ties.
const spare = 16

// Find fills in the neighbours, in one pass over the corpus.
func (t *Truth) Find(ctx context.Context, corpus generators.Source, ids WantedIDs, progress func(records int)) error {
	n, err := Exact{Metric: t.Metric, Queries: t.Queries.Vectors, K: t.K + spare, IDs: ids, Progress: progress}.Neighbours(ctx, corpus)
	if err != nil {
		return err
	}
	t.Hits, t.Corpus, t.IDs = make([][]topk.Hit, len(n.Hits)), n.Read, nil
	if n.WithID > 0 {
		if n.WithID != n.Records {
			return fmt.Errorf("only %d of the %d rows have an id; every row needs one", n.WithID, n.Records)
		}
		t.IDs, n.IDs[0] = n.IDs, n.FirstID
	}
	for i, hits := range n.Hits {
		for _, h := range hits {
			if t.IDs != nil {
				t.IDs[h.Row] = h.Value
			}
			if !t.Queries.HeldOut || h.Row != t.Queries.Rows[i] {
				t.Hits[i] = append(t.Hits[i], topk.Hit{Row: h.Row, Score: h.Score})
			}
		}
		if len(t.Hits[i]) < t.K {
			return fmt.Errorf("k is %d, but a query has only %d usable rows to find", t.K, len(t.Hits[i]))
		}
	}
	return nil
}
