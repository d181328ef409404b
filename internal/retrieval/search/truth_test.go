package search

import (
	"context"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/retrieval/codec"
)

// chunks is a source of the rows from the given position on. Each two of them share an id.
func chunks(rows table, position int) generators.Source {
	return sourceFunc(func(ctx context.Context, yield func(*generators.Row) error) (generators.Origin, error) {
		next := position
		return rows.Scan(ctx, func(r *generators.Row) error {
			r.ID, next = fmt.Sprint("doc-", next/2), next+1
			return yield(r)
		})
	})
}

// thirds searches the rows of a source in three shards.
type thirds struct {
	generators.Source
	rows table
}

func (s thirds) Neighbours(ctx context.Context, e Exact) (*Neighbours, error) {
	all := &Neighbours{}
	for from, size := 0, len(s.rows)/3; from < len(s.rows); from += size {
		next, err := e.Neighbours(ctx, chunks(s.rows[from:from+size], from))
		if err != nil {
			return nil, err
		}
		all.Append(next, e.K)
	}
	return all, nil
}

func TestATruthKeepsOnlyTheIDsThatItNeeds(t *testing.T) {
	rows := gaussian(1, 3000, 8)
	rows[0], rows[2500] = nil, nil
	queries, err := ReadNamed(t.Context(), gaussian(2, 3, 8), codec.Cosine, 8)
	check(t, err)
	for name, corpus := range map[string]generators.Source{"whole": chunks(rows, 0), "in shards": thirds{rows: rows}} {
		truth := &Truth{Metric: codec.Cosine, K: 4, Queries: queries}
		check(t, truth.Find(t.Context(), corpus, WantedIDs{Some: map[string]bool{"doc-1250": true, "absent": true}}, nil))
		want := map[int]string{0: "doc-0", 2500: "doc-1250", 2501: "doc-1250"}
		for _, hits := range truth.Hits {
			for _, h := range hits {
				want[h.Row] = fmt.Sprint("doc-", h.Row/2)
			}
		}
		if diff := cmp.Diff(want, truth.IDs); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if row, _ := truth.Rows()("doc-1250"); row != 2501 {
			t.Errorf("%s: the last row of an id is %d, want 2501", name, row)
		}
		check(t, truth.Find(t.Context(), corpus, WantedIDs{All: true}, nil))
		if len(truth.IDs) != len(rows) {
			t.Errorf("%s: %d ids are kept, and all %d are wanted", name, len(truth.IDs), len(rows))
		}
	}
}

func TestOnlyPlainNumbersArePositions(t *testing.T) {
	for id, want := range map[string]bool{"0": true, "9": true, "10": false, "-1": false, "07": false, "+7": false, "": false, "doc": false} {
		if _, found := Position(id, 10); found != want {
			t.Errorf("%q: found is %t", id, found)
		}
	}
}
