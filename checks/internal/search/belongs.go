package search

import (
	"errors"
	"fmt"
	"strconv"

	"example.com/embedverify/internal/retrieval/index"
	"example.com/embedverify/internal/retrieval/search"
)

// belongsTo gives each hit its position, where the corpus has it. It refuses results that are not
// for this search: those whose rows the corpus lacks, or which another reading fits far better.
func (r *replay) belongsTo(t *search.Truth) error {
	rowOf := t.Rows()
	var example string
	depth, known, unknown := 0, 0, 0
	for _, query := range t.Queries.Rows {
		depth = max(depth, len(r.hits[query]))
		r.hits[query] = r.hits[query][:min(t.K, len(r.hits[query]))]
		for i, h := range r.hits[query] {
			row, found := rowOf(h.ID)
			if h.ID == "" {
				row, found = h.Row, h.Row < t.Corpus.Records
			}
			if found {
				known, r.hits[query][i] = known+1, index.Hit{Row: row}
			} else {
				unknown, example = unknown+1, nameOf(h)
				r.hits[query][i] = index.Hit{Row: t.Corpus.Records, ID: example}
			}
		}
	}
	switch {
	case depth < t.K:
		return fmt.Errorf("no query has more than %d results, and k is %d; ask the engine for more, or give --k %d", depth, t.K, max(depth, 1))
	case unknown > 0 && t.IDs == nil:
		return fmt.Errorf("the results name the row %q, but the rows have no ids, and go by their positions, 0 to %d; give --ids", example, t.Corpus.Records-1)
	case unknown > known:
		return fmt.Errorf("the results are for another corpus: they have rows such as %q, and --ids gives such as %q", example, t.IDs[0])
	}
	return r.otherReading(t, rowOf)
}

func nameOf(h index.Hit) string {
	if h.ID != "" {
		return h.ID
	}
	return strconv.Itoa(h.Row)
}

// otherReading names the slip that explains results which have few of the true neighbours, if one does.
func (r *replay) otherReading(t *search.Truth, rowOf func(id string) (int, bool)) error {
	// wanted lists, for each row, the queries that have it among their true neighbours.
	wanted := map[int][]int{}
	for q, hits := range t.Hits {
		for _, h := range hits[:t.K] {
			wanted[h.Row] = append(wanted[h.Row], q)
		}
	}
	// shared counts the true neighbours in the results, once they are read in some way: each query's own, and those of the query that has most.
	shared := func(read func(row int) (int, bool)) (own, most int) {
		for q, query := range t.Queries.Rows {
			counts, best := map[int]int{}, 0
			for _, h := range r.hits[query] {
				if row, ok := read(h.Row); ok {
					for _, other := range wanted[row] {
						counts[other]++
						best = max(best, counts[other])
					}
				}
			}
			own, most = own+counts[q], most+best
		}
		return own, most
	}
	// A reading explains them if it finds half of the true neighbours, and the plain one under a quarter as many.
	plain, anyOrder := shared(func(row int) (int, bool) { return row, true })
	explains := func(found int) bool { return 2*found >= t.K*len(t.Hits) && found > 4*plain }
	if asIDs, _ := shared(func(row int) (int, bool) { return rowOf(strconv.Itoa(row)) }); explains(asIDs) {
		return errors.New("the numbers are the rows' ids, and not their positions; save them as a TREC run, or as JSON by query")
	}
	if fromOne, _ := shared(func(row int) (int, bool) { return row - 1, true }); explains(fromOne) {
		return errors.New("each row is the one after a true neighbour; row numbers must count from 0")
	}
	// An index that gives every query the same few rows also matches some query.
	distinct := map[int]bool{}
	for _, hits := range r.hits {
		for _, h := range hits {
			distinct[h.Row] = true
		}
	}
	if explains(anyOrder) && 2*len(distinct) > len(wanted) {
		return errors.New("the results are for these queries in another order, or under other ids: most lists hold the neighbours of another query")
	}
	return nil
}
