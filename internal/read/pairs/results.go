package pairs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/retrieval/relevance"
)

// Results reads the rows that an engine returned. As trec_eval does, it orders them by their scores,
// and rows of one score by their ids, the greatest first. Ranks decide if the scores say nothing, or are distances.
func Results(ctx context.Context, path string, stdin io.Reader) (*relevance.Results, error) {
	f, err := read(ctx, path, stdin, resultColumns)
	if err != nil {
		return nil, err
	}
	if f.lists != nil {
		return f.inOrder()
	}
	hits, err := hitsOf(f.pairs)
	if err != nil {
		return nil, err
	}
	r := &relevance.Results{IDs: map[string][]string{}}
	for _, id := range f.empty {
		r.IDs[id] = []string{}
	}
	rises, falls := 0, 0
	for _, list := range hits {
		slices.SortStableFunc(list, func(a, b hit) int { return cmp.Compare(a.rank, b.rank) })
		for i := 1; i < len(list); i++ {
			if list[i].score < list[i-1].score || list[i].score != list[i-1].score && list[i].rank == list[i-1].rank {
				falls++
			} else if list[i].score > list[i-1].score {
				rises++
			}
		}
	}
	if rises > falls {
		r.Warnings = []string{"the scores rise with the rank, as distances do, so the ranks give the order; trec_eval would reverse it"}
	}
	for _, id := range slices.Sorted(maps.Keys(hits)) {
		if falls > 0 && falls >= rises {
			slices.SortStableFunc(hits[id], func(a, b hit) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.id, a.id)) })
		}
		for _, h := range hits[id] {
			r.IDs[id] = append(r.IDs[id], h.id)
		}
	}
	return r, nil
}

type hit struct {
	id          string
	score, rank float64
}

func hitsOf(pairs []pair) (map[string][]hit, error) {
	hits := map[string][]hit{}
	for _, p := range pairs {
		var values [fields]float64
		for _, f := range []field{score, rank, distance} {
			var ok bool
			if values[f], ok = cell.AnyNumber(cmp.Or(p[f], "0")); !ok || math.IsNaN(values[f]) {
				return nil, fmt.Errorf("%s: expected a number for a rank or a score, but found %s", p, cell.Quote(p[f]))
			}
		}
		hits[p[query]] = append(hits[p[query]], hit{p[row], cmp.Or(values[score], -values[distance]), values[rank]})
	}
	return hits, nil
}

// inOrder takes lists of strings for ids, and lists of numbers for positions.
func (f *file) inOrder() (*relevance.Results, error) {
	if f.quoted {
		return &relevance.Results{Lists: f.lists}, nil
	}
	r := &relevance.Results{Rows: make([][]int, len(f.lists))}
	for q, list := range f.lists {
		for _, text := range list {
			position, err := strconv.Atoi(cell.ID(text))
			if err != nil {
				return nil, fmt.Errorf("list %d: expected row numbers, but found %s; are these the scores?", q, cell.Quote(text))
			}
			r.Rows[q] = append(r.Rows[q], position)
		}
	}
	return r, nil
}

// enoughLines is how many lines make a column of ranks no accident. In a matrix, that many queries would all have
// to find one row at one place.
const enoughLines = 5

// resultColumns tells a run from a matrix. A run has words in it, or several lines for a query, or a column of ranks.
func resultColumns(first [][]string) (at [fields]int, err error) {
	width, queries := len(first[0]), map[string]bool{}
	for _, cells := range first {
		queries[cells[0]] = true
	}
	numbers := !slices.ContainsFunc(first[min(1, len(first)-1):], func(cells []string) bool {
		return slices.ContainsFunc(cells, func(text string) bool { return !cell.IsNumber(text) })
	})
	trec := (width == 5 || width == 6) && all(first, 1, isIteration)
	ranked := width == 3 && holdsRanks(first, 2) || trec && holdsRanks(first, 3)
	lineEach := numbers && 2*len(queries) > len(first)
	switch {
	case lineEach && !ranked && numbersTheQueries(first):
		return at, errors.New(`the first column could number the queries, or hold the nearest row of each; ` +
			`write a line for each result under a header, such as "query-id doc-id rank", or save a matrix as JSON or .npy`)
	case numbers && width > 6, lineEach && !ranked:
		return at, ErrMatrix
	case lineEach && len(first) < enoughLines && !slices.ContainsFunc(first, cannotBeRowNumbers):
		return at, errors.New(`these few lines could be a run or a matrix of row numbers; ` +
			`begin a run with a header, such as "query-id doc-id rank", or save a matrix as JSON or .npy`)
	case width == 6, trec:
		return [fields]int{0, 2, 4, 3, -1}, nil
	case ranked:
		return [fields]int{0, 1, -1, 2, -1}, nil
	case width == 2:
		return [fields]int{0, 1, -1, -1, -1}, nil
	}
	return at, fmt.Errorf(`expected the columns of a TREC run (query, Q0, row, rank, score, name), but found %d others; `+
		`begin the file with a header, such as "query-id doc-id score" or "query-id doc-id distance"`, width)
}

// holdsRanks reports whether a column counts each query's lines, from 0 or from 1.
func holdsRanks(lines [][]string, column int) bool {
	from, seen := 1, map[string]int{}
	if cell.ID(lines[0][column]) == "0" {
		from = 0
	}
	for _, cells := range lines {
		if cell.ID(cells[column]) != strconv.Itoa(from+seen[cells[0]]) {
			return false
		}
		seen[cells[0]]++
	}
	return true
}

// numbersTheQueries reports whether the first column counts the lines, from 0 or 1 and in any order.
// So does that of a matrix, if the queries are the first rows of the corpus and each finds itself.
func numbersTheQueries(lines [][]string) bool {
	var seen []int
	for _, cells := range lines {
		n, err := strconv.Atoi(cell.ID(cells[0]))
		if err != nil {
			return false
		}
		seen = append(seen, n)
	}
	slices.Sort(seen)
	seen = slices.Compact(seen) // a header of numbers repeats the 0
	from, to := seen[0], seen[len(seen)-1]
	return len(seen) >= max(enoughLines, len(lines)-1) && (from == 0 || from == 1) && to-from+1 == len(seen)
}

// cannotBeRowNumbers reports whether a line has a cell that is no whole number, or names one row twice.
func cannotBeRowNumbers(cells []string) bool {
	seen := map[int]bool{}
	for _, text := range cells {
		row, err := strconv.Atoi(cell.ID(text))
		if err != nil || row >= 0 && seen[row] {
			return true
		}
		seen[row] = true
	}
	return false
}
