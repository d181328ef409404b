package prepared

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/search"
)

// Searched is a search of the whole corpus, set against one of its reference.
var Searched = check.Shared[*search.Comparison]{Compute: searchBoth}

func searchBoth(ctx context.Context, p *check.Pass) (*search.Comparison, error) {
	in, s := p.Input.Corpus, p.Settings.Search.WithDefaults()
	if in.Queries == nil {
		return nil, check.BadInput(errors.New("a corpus with a reference needs queries"))
	}
	c, err := search.Pair{
		New:       search.Side{Rows: in.Rows, Queries: in.Queries},
		Reference: search.Side{Rows: in.Reference, Queries: in.ReferenceQueries},
		Metric:    codec.Metric(s.Metric), K: s.K, Found: s.K * slices.Max(s.Rescore), ByID: in.ByID,
	}.Compare(ctx)
	if err != nil {
		return nil, check.BadInput(err)
	}
	if p.Input.Set == nil {
		Describe(p, "corpus", c.Corpus)
	}
	Describe(p, "queries", c.Queries)
	if in.ReferenceQueries != nil {
		Describe(p, "reference queries", c.ReferenceQueries)
	}
	return c, nil
}

// Describe tells the report of a source that a search read, and warns of the records that it left out.
func Describe(p *check.Pass, kind string, r search.Read) {
	name := cmp.Or(r.Origin.Name, "the "+kind)
	p.Describe(check.Streamed{Kind: kind, Name: name, DType: r.Origin.DType, Rows: r.Records, Dims: r.Dims, Fingerprint: fmt.Sprintf("%016x", r.Fingerprint)})
	for _, warning := range r.Origin.Warnings {
		p.Warn(warning)
	}
	some := func(n int, what string) string {
		if n == 0 {
			return ""
		}
		return display.Count(n) + " " + what
	}
	if left := display.Join(", ", some(r.NonFinite, "not finite"), some(r.Zero, "zero, with no cosine"), some(r.Empty, "with no vector")); left != "" {
		p.Warn(fmt.Sprintf("%s: the search leaves out %s of %s rows: %s", name, display.Count(r.Records-r.Usable()), display.Count(r.Records), left))
	}
}
