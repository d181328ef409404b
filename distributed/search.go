package main

import (
	"context"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/retrieval/search"
)

var (
	_ search.Spread      = (*source)(nil)
	_ search.SpreadExact = (*source)(nil)
)

func (s *source) Survey(ctx context.Context, j *search.Job) (survey *search.Survey, origin generators.Origin, err error) {
	err = s.everywhere(ctx, surveying{j}, func(p *pass) error {
		if origin, err = p.join(ctx); err != nil {
			return err
		}
		survey, err = mergedIn[search.Survey](ctx, p)
		return err
	})
	return survey, origin, err
}

// join joins the origins of the results, and refuses those that disagree.
func (p *pass) join(ctx context.Context) (generators.Origin, error) {
	var parts generators.Shards
	if err := p.results(ctx, func(_ int, r *result) error {
		parts = append(parts, r)
		return nil
	}); err != nil {
		return generators.Origin{}, err
	}
	return parts.Scan(ctx, func(*generators.Row) error { return nil })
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

func (s *source) Neighbours(ctx context.Context, e search.Exact) (*search.Neighbours, error) {
	all := &search.Neighbours{}
	return all, s.everywhere(ctx, searchingExactly{e}, func(p *pass) (err error) {
		if all.Origin, err = p.join(ctx); err != nil {
			return err
		}
		return p.values(ctx, func(_ int, value []byte) error {
			next, err := decode[search.Neighbours](value)
			all.Append(next, e.K)
			return err
		})
	})
}
