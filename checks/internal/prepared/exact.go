package prepared

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/index/engine"
	"example.com/embedverify/internal/retrieval/search"
)

// Queries are those of the corpus, in the order in which every search takes them. If it has none, they are some of its rows.
var Queries = check.Shared[*search.Named]{Compute: func(ctx context.Context, p *check.Pass) (*search.Named, error) {
	c := p.Input.Searched()
	q, err := ReadQueries(ctx, p, c.Rows, c.Queries)
	switch {
	case err != nil:
		return nil, check.BadInput(err)
	case q.HeldOut:
		p.Warn(fmt.Sprintf("%s rows serve as queries, each left out of its own results; real queries often lie further from the corpus, and lose more, "+
			"so give --queries if you have some", display.Count(len(q.Rows))))
	default:
		Describe(p, "queries", q.Read)
	}
	return q, nil
}}

// Exact is the one exact search of the corpus.
var Exact = check.Shared[*search.Truth]{Compute: func(ctx context.Context, p *check.Pass) (*search.Truth, error) {
	q, err := Queries.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	t, err := Search(ctx, p, p.Input.Searched().Rows, q)
	if err != nil {
		return nil, check.BadInput(err)
	}
	Describe(p, "corpus", t.Corpus)
	return t, nil
}}

// ReadQueries reads the queries for some rows, or holds rows out if queries is nil.
func ReadQueries(ctx context.Context, p *check.Pass, rows, queries generators.Source) (*search.Named, error) {
	dims, err := search.Dims(ctx, rows)
	if err != nil {
		return nil, err
	}
	metric := codec.Metric(p.Settings.Search.WithDefaults().Metric)
	if queries == nil {
		return search.HoldOut(ctx, rows, metric, dims, p.Settings.Seed)
	}
	return search.ReadNamed(ctx, queries, metric, dims)
}

// Search finds the exact neighbours of some queries.
func Search(ctx context.Context, p *check.Pass, rows generators.Source, q *search.Named) (*search.Truth, error) {
	s := p.Settings.Search.WithDefaults()
	t := &search.Truth{Metric: codec.Metric(s.Metric), K: s.K, Queries: q}
	return t, t.Find(ctx, rows, wantedIDs(p.Input.Searched()), func(records int) { p.Progress("searching", records, 0) })
}

// wantedIDs returns those that the judgements and the results name. An index that is held in memory is matched with every row.
func wantedIDs(c *check.Corpus) search.WantedIDs {
	_, stored := c.Index.(*engine.Stored)
	ids := map[string]bool{}
	for _, grades := range c.Judgements {
		for id := range grades {
			ids[id] = true
		}
	}
	if c.Results != nil {
		for _, list := range slices.AppendSeq(slices.Clone(c.Results.Lists), maps.Values(c.Results.IDs)) {
			for _, id := range list {
				ids[id] = true
			}
		}
	}
	return search.WantedIDs{All: stored, Some: ids}
}
