package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/retrieval/index"
	"example.com/embedverify/internal/retrieval/search"
)

// indexed is the corpus's index, or the results that stand in for one.
var indexed = check.Shared[index.Index]{Compute: func(ctx context.Context, p *check.Pass) (index.Index, error) {
	if p.Input.Search.Results == nil {
		return p.Input.Search.Index, nil
	}
	return returned.Get(ctx, p)
}}

// A replay is an index that gives the answers which an engine gave.
type replay struct {
	name string
	// hits holds them by the position of the query.
	hits map[int][]index.Hit
}

func (r *replay) Info() index.Info { return index.Info{Name: r.name, Kind: "results"} }
func (r *replay) Close() error     { return nil }

func (r *replay) Search(_ context.Context, asked index.Request) ([][]index.Hit, error) {
	hits := make([][]index.Hit, len(asked.Records))
	for i, query := range asked.Records {
		hits[i] = r.hits[query][:min(asked.K, len(r.hits[query]))]
	}
	return hits, nil
}

// returned holds the results, once they are known to be for these queries and this corpus.
var returned = check.Shared[*replay]{Compute: func(ctx context.Context, p *check.Pass) (*replay, error) {
	c := p.Input.Search
	if c.Queries == nil {
		return nil, check.BadInput(errors.New("--results needs --queries, with the vectors that the engine was asked with"))
	}
	t, err := prepared.Exact.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	r := &replay{name: cmp.Or(c.Results.Name, "the results"), hits: map[int][]index.Hit{}}
	for _, warning := range c.Results.Warnings {
		p.Warn(r.name + ": " + warning)
	}
	if err = r.fill(p, c.Results, t.Queries); err == nil {
		err = r.belongsTo(t)
	}
	if err != nil {
		return nil, check.BadInput(fmt.Errorf("%s: %w", r.name, err))
	}
	return r, nil
}}

// mostUnanswered is the largest share of the queries that a run may lack. A TREC run has no line for a query
// that found nothing; past this share, it is likelier that the run is of some of the queries only.
const mostUnanswered = 0.1

func (r *replay) fill(p *check.Pass, results *check.Results, q *search.Named) error {
	if results.IDs != nil {
		if _, err := prepared.MatchQueries(q, slices.Sorted(maps.Keys(results.IDs)), "the results"); err != nil {
			return err
		}
	} else if n := max(len(results.Lists), len(results.Rows)); n != q.Records {
		return fmt.Errorf("the results are for other queries: there are %s lists, for %s queries", display.Count(n), display.Count(q.Records))
	}
	var unanswered []string
	for i, query := range q.Rows {
		ids, answered := results.IDs[q.IDs[i]]
		switch {
		case results.IDs != nil && !answered:
			unanswered = append(unanswered, q.IDs[i])
		case results.IDs != nil:
		case query < len(results.Lists):
			ids = results.Lists[query]
		case query < len(results.Rows):
			for _, row := range results.Rows[query] {
				if row >= 0 {
					r.hits[query] = append(r.hits[query], index.Hit{Row: row})
				}
			}
		}
		for _, id := range ids {
			r.hits[query] = append(r.hits[query], index.Hit{ID: id})
		}
	}
	if len(unanswered) == 0 {
		return nil
	}
	lacks := fmt.Sprintf("%s of the %s queries have no results, such as %q", display.Count(len(unanswered)), display.Count(len(q.IDs)), unanswered[0])
	if float64(len(unanswered)) > mostUnanswered*float64(len(q.IDs)) {
		return fmt.Errorf("%s; give the queries that were run, or JSON with an empty list for each that found nothing", lacks)
	}
	p.Warn(fmt.Sprintf("%s: %s; they count as having found nothing", r.name, lacks))
	return nil
}
