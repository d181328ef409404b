package engine

import (
	"context"
	"fmt"

	"example.com/embedverify/internal/retrieval/index"
)

// MaxWidth is the widest search that is tried. Past it, an index saves little over an exact search.
const MaxWidth = 4096

// Stored is the [index.Index] of a file that this package searches.
type Stored struct {
	About index.Info
	// Dims is the dimension of a query, and IDs has the id of each row, or is nil if they have none.
	Dims int
	IDs  []string
	// Load reads the index into memory, and may set the two fields above. Release, if set, closes its files.
	Load    func(context.Context) (*Engine, error)
	Release func() error

	engine *Engine
}

// Engine returns the index in memory.
func (s *Stored) Engine(ctx context.Context) (*Engine, error) {
	if s.engine == nil {
		e, err := s.Load(ctx)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.About.Name, err)
		}
		s.engine = e
	}
	return s.engine, nil
}

// Info implements [index.Index].
func (s *Stored) Info() index.Info { return s.About }

// Search implements [index.Index]. A hit's Row is its place among the index's own rows.
func (s *Stored) Search(ctx context.Context, r index.Request) ([][]index.Hit, error) {
	e, err := s.Engine(ctx)
	if err != nil {
		return nil, err
	}
	queries := make([]Query, len(r.Queries))
	for i, q := range r.Queries {
		if len(q) != s.Dims {
			return nil, fmt.Errorf("%s has %d dimensions, but the queries have %d", s.About.Name, s.Dims, len(q))
		}
		queries[i] = Query{Vector: q, Without: -1}
	}
	found, err := e.Search(ctx, queries, r.K, r.Width)
	hits := make([][]index.Hit, len(found))
	for i, rows := range found {
		for _, row := range rows {
			hit := index.Hit{Row: row}
			if s.IDs != nil {
				hit.ID = s.IDs[row]
			}
			hits[i] = append(hits[i], hit)
		}
	}
	return hits, err
}

// Close implements [index.Index].
func (s *Stored) Close() error {
	if s.engine = nil; s.Release == nil {
		return nil
	}
	return s.Release()
}
