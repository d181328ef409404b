package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/retrieval/relevance"
	"example.com/embedverify/internal/retrieval/search"
)

// searchReference searches the reference, with its own queries if it has some.
func searchReference(ctx context.Context, p *check.Pass, graded []relevance.Grades) (*search.Truth, error) {
	c := p.Input.Search
	bad := func(err error) error { return check.BadInput(fmt.Errorf("the reference: %w", err)) }
	q, err := prepared.ReadQueries(ctx, p, c.Reference, cmp.Or(c.ReferenceQueries, c.Queries))
	if err != nil {
		return nil, bad(fmt.Errorf("%w (its own queries go in --reference-queries)", err))
	}
	now, err := prepared.Queries.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	if all := func(q *search.Named) []string { return slices.Sorted(slices.Values(slices.Concat(q.IDs, q.Unusable))) }; !slices.Equal(all(q), all(now)) {
		return nil, bad(fmt.Errorf("its %d queries are not the %d of --queries; they must be the same, under the same ids", q.Records, now.Records))
	}
	// Any model would beat a reference that is searched with another's queries.
	rows, _, err := sampleOf(ctx, p, c.Reference, q.Dims)
	if err != nil {
		return nil, bad(err)
	}
	if m, err := fit(ctx, p, rows, distinct(directionsOf(q.Vectors), p.Rand("queries"))); err == nil && m.Shortfall.Low > fitTolerance {
		return nil, bad(errors.New("the queries are not from its model; give --reference-queries, as that model embeds them"))
	}
	t, err := prepared.Search(ctx, p, c.Reference, q)
	if err != nil {
		return nil, bad(err)
	}
	prepared.Describe(p, "reference", t.Corpus)
	if c.ReferenceQueries != nil {
		prepared.Describe(p, "reference queries", q.Read)
	}
	if err := prepared.CheckJudged(p, graded, t.IDs, t.Corpus.Records); err != nil {
		return nil, bad(err)
	}
	return t, nil
}
