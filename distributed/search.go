package main

import (
	"context"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/retrieval/search"
)

var _ search.Spread = (*source)(nil)

func (s *source) Survey(ctx context.Context, j *search.Job) (survey *search.Survey, origin generators.Origin, err error) {
	err = s.everywhere(ctx, surveying{j}, func(p *pass) error {
		// Shards joins the origins, and refuses those that disagree.
		var parts generators.Shards
		if err := p.each(ctx, func(_ int, r *result) error { parts = append(parts, r); return nil }); err != nil {
			return err
		}
		if origin, err = parts.Scan(ctx, func(*generators.Row) error { return nil }); err != nil {
			return err
		}
		survey, err = mergedIn[search.Survey](ctx, p)
		return err
	})
	return survey, origin, err
}

// Scan lets a result stand in for its shard, with one row of the same shape.
func (r *result) Scan(_ context.Context, yield func(*generators.Row) error) (generators.Origin, error) {
	if r.Seen.Sparse {
		return r.Origin, yield(&generators.Row{Dims: r.Seen.Dims})
	}
	return r.Origin, yield(&generators.Row{Values: make([]float64, r.Seen.Dims)})
}

func (s *source) Search(ctx context.Context, j *search.Job) (found *search.Found, err error) {
	err = s.everywhere(ctx, searching{j}, func(p *pass) (err error) {
		found, err = mergedIn[search.Found](ctx, p)
		return err
	})
	return found, err
}
