package search

import (
	"cmp"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/internal/retrieval/codec"
)

func TestExactNamesTheNearestByPosition(t *testing.T) {
	rows, asked := gaussian(1, 300, 9), gaussian(2, 40, 9)
	rows[7] = nil
	queries, err := ReadQueries(t.Context(), asked, codec.L2, 9)
	check(t, err)
	keep := func(position int, _ string) bool { return position%3 > 0 }
	hits, _, err := Exact{Metric: codec.L2, Queries: queries.Matrix(), K: 4, Keep: keep}.Run(t.Context(), rows)
	check(t, err)
	for i, q := range asked {
		var want, got []int
		for position, row := range rows {
			if row != nil && keep(position, "") {
				want = append(want, position)
			}
		}
		slices.SortFunc(want, func(a, b int) int { return cmp.Compare(floats.Distance(q, rows[a], 2), floats.Distance(q, rows[b], 2)) })
		for _, hit := range hits[i] {
			got = append(got, hit.Row)
		}
		if !slices.Equal(got, want[:4]) {
			t.Errorf("query %d: got %v, want %v", i, got, want[:4])
		}
	}
}
