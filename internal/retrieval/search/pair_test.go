package search

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/retrieval/codec"
)

func (t table) cut(dims int) (out table) {
	for _, row := range t {
		out = append(out, row[:dims])
	}
	return out
}

// named yields the rows of a table at some places, with those places as their ids.
type named struct {
	rows   table
	places []int
}

func (n named) Scan(_ context.Context, yield func(*generators.Row) error) (generators.Origin, error) {
	for _, at := range n.places {
		if err := yield(&generators.Row{Values: n.rows[at], ID: fmt.Sprint(at)}); err != nil {
			return generators.Origin{}, err
		}
	}
	return generators.Origin{}, nil
}

func span(from, to int) (places []int) {
	for at := from; at < to; at++ {
		places = append(places, at)
	}
	return places
}

func TestAPairAgreesWithTheCodecThatMadeIt(t *testing.T) {
	rows, queries := gaussian(1, 800, 16), gaussian(2, 40, 16)
	want := run(t, newJob(t, codec.Dot, 16, queries, "dims:9"), rows[100:700]).Folds[0].Recalls(0, 5, 5)
	reversed := span(100, 800)
	slices.Reverse(reversed)
	for name, p := range map[string]Pair{
		"in order": {Reference: Side{rows[100:700], queries}, New: Side{rows[100:700].cut(9), queries.cut(9)}},
		"by id":    {Reference: Side{named{rows, span(0, 700)}, queries}, New: Side{named{rows.cut(9), reversed}, queries.cut(9)}, ByID: true},
	} {
		p.Metric, p.K = codec.Dot, 5
		got, err := p.Compare(t.Context())
		if check(t, err); !slices.Equal(got.Recalls, want) || got.Rows != 600 {
			t.Errorf("%s: recalls %v in %d rows, want %v", name, got.Recalls, got.Rows, want)
		}
	}
}

func TestRowsThatAreNoLongerUsableAreLost(t *testing.T) {
	rows, queries := gaussian(1, 100, 4), gaussian(2, 10, 4)
	broken := rows.mapped(func(float64) float64 { return math.NaN() })
	got, err := Pair{Reference: Side{rows, queries}, New: Side{broken, append(table{nil}, queries[1:]...)}, Metric: codec.L2, K: 5}.Compare(t.Context())
	if check(t, err); stat.Mean(got.Recalls, nil) != 0 || len(got.Recalls) != 9 || got.Queries.Empty != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestPairRefusals(t *testing.T) {
	rows, queries := gaussian(1, 100, 4), gaussian(2, 10, 4)
	for want, now := range map[string]Side{
		"the set has 99 rows, but its reference has 100":      {rows[1:], queries},
		"there are 9 queries, but 10 for the reference":       {rows, queries[1:]},
		"give --reference-queries":                            {rows.cut(3), queries.cut(3)},
		"the queries have 4 dimensions, but the corpus has 3": {rows.cut(3), queries},
	} {
		before := Side{rows, queries}
		if strings.Contains(want, "--reference-queries") {
			before.Queries = nil
		}
		if _, err := (Pair{Reference: before, New: now, Metric: codec.L2, K: 5}).Compare(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
