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

func TestDecodedRowsHaveTheRecallOfTheirCodec(t *testing.T) {
	cone := func(x float64) float64 { return x + 4 }
	rows, queries := gaussian(1, 500, 24).mapped(cone), gaussian(2, 40, 24).mapped(cone)
	j := newJob(t, codec.Cosine, 24, queries, "int4")
	want := run(t, j, rows).Folds[0]
	unit, err := ReadQueries(t.Context(), rows, codec.Cosine, 24)
	check(t, err)
	views := j.Plan.NewViews(len(rows))
	views[0].Rows = unit.Matrix()
	j.Plan.Encode(views)
	decoded := rows.mapped(cone)
	for i, row := range decoded {
		for k := range row {
			row[k] = float64(views[1].Rows.Row(i)[k])
		}
	}
	pair := Pair{Reference: Side{Rows: rows}, New: Side{decoded, queries}, Metric: codec.Cosine, K: 5, Found: 15}
	got, err := pair.Compare(t.Context())
	if check(t, err); !got.Decoded {
		t.Fatal("the rows were not taken for decoded ones")
	}
	for _, found := range []int{5, 15} {
		if got, want := got.State.Recalls(AsDecoded, 5, found), want.Recalls(0, 5, found); !slices.Equal(got, want) {
			t.Errorf("among %d: recalls %v, want %v", found, got, want)
		}
	}
	if stat.Mean(got.Recalls, nil) < stat.Mean(want.Recalls(0, 5, 5), nil)+0.1 {
		t.Error("normalising again mends little here, so this test shows nothing")
	}
	pair.New.Rows = rows
	if got, err := pair.Compare(t.Context()); err != nil || got.Decoded {
		t.Errorf("rows of any norm were taken for decoded ones, or %v", err)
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
