package search

import (
	"context"
	"fmt"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
)

// maxQueries keeps every interval under a point wide, and more would only cost time.
const maxQueries = 100_000

// Queries are the records of a source, ready to search with.
type Queries struct {
	Read
	// rows is nil where a record is not usable.
	rows [][]float32
}

// ReadQueries reads queries for a corpus of the given dimension.
func ReadQueries(ctx context.Context, source generators.Source, metric codec.Metric, dims int) (*Queries, error) {
	q, n := &Queries{}, newNarrower(metric, dims)
	origin, err := scan(ctx, source, func(r *generators.Row) error {
		if got := width(r); got != 0 && got != dims {
			return fmt.Errorf("the queries have %d dimensions, but the corpus has %d; embed both with one model", got, dims)
		}
		if len(q.rows) == maxQueries {
			return fmt.Errorf("there are over %d queries; a random 1,000 give recall to about 2 points", maxQueries)
		}
		row := make([]float32, dims)
		usable, err := n.narrow(row, r)
		if !usable {
			row = nil
		}
		q.rows = append(q.rows, row)
		return err
	})
	if err == nil && n.Usable() == 0 {
		err = fmt.Errorf("none of the %d queries is usable: each is empty, zero or not finite", n.Records)
	}
	q.Read = Read{n.Counts, origin, dims}
	return q, err
}

// keepShared leaves out the queries that are not usable in both, and returns how many remain.
func (q *Queries) keepShared(other *Queries) (shared int) {
	for i := range q.rows {
		if q.rows[i] == nil || other.rows[i] == nil {
			q.rows[i], other.rows[i] = nil, nil
		} else {
			shared++
		}
	}
	return shared
}

// Matrix returns the usable queries.
func (q *Queries) Matrix() f32.Matrix {
	var usable [][]float32
	for _, row := range q.rows {
		if row != nil {
			usable = append(usable, row)
		}
	}
	return f32.FromRows(usable)
}
