// Package search is exact nearest-neighbour search over a stream of rows, under
// several codecs at once, and the recall that follows from it.
//
// Its memory does not grow with the rows. Everything that it keeps is a function
// of the set of rows seen, not of their order: so a result does not depend on the
// number of processors, and a [Survey] or a [State] of one shard merges with that
// of another. Both are plain data. [Job.Run] has the order of the passes, and
// a [Spread] source makes them on several machines.
package search

import (
	"fmt"
	"slices"

	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/topk"
)

// A State is what a search has found among some rows.
type State struct {
	Metric codec.Metric
	Rows   int
	Lists  []Lists // by query
}

// Sizes are the lengths of a query's lists.
type Sizes struct {
	Nearest, Exact, Coded int
	// Named is 0, or else equal to Exact.
	Named int
}

// Lists holds the best rows for one query.
type Lists struct {
	// Nearest holds the true neighbours, each with the score that each codec gives it. That places it in the codec's list.
	Nearest topk.List[[]float64]
	Exact   topk.List[struct{}]
	// Coded holds each codec's best, with their exact scores if the job names its rows.
	Coded []topk.List[float64]
	// Named holds the rows of Exact with their ids. Only [Exact] asks for it, and has its own way to merge.
	Named topk.List[string]
}

// sizesFor returns the sizes for recall@k with a given number of rows rescored.
// Nearest has room for rows that tie with the k-th, and Exact for the rivals of
// the true neighbours.
func sizesFor(k, rescored int) Sizes {
	const leastRoom = 16
	nearest := k + max(k, leastRoom)
	return Sizes{Nearest: nearest, Exact: max(nearest, 2*rescored), Coded: rescored}
}

const maxListGiB = 2

// check refuses lists that would take too much memory in so many states.
func (s Sizes) check(queries, states, codecs int) error {
	each := float64(s.Nearest)*float64(40+8*codecs) + 16*float64(s.Exact) + float64(codecs)*(40+24*float64(s.Coded))
	if size := each * float64(queries*states) / (1 << 30); size > maxListGiB {
		return fmt.Errorf("the best %d rows for %d queries would take %.1f GiB, and the limit is %d; use fewer queries or codecs, or a lower k or rescore",
			s.Coded, queries, size, maxListGiB)
	}
	return nil
}

func newState(metric codec.Metric, sizes Sizes, queries, codecs int) *State {
	s := &State{Metric: metric, Lists: make([]Lists, queries)}
	for i := range s.Lists {
		l := &s.Lists[i]
		l.Nearest.K, l.Exact.K, l.Named.K = sizes.Nearest, sizes.Exact, sizes.Named
		l.Coded = slices.Repeat([]topk.List[float64]{{K: sizes.Coded}}, codecs)
	}
	return s
}

// Merged returns the state of a search over the rows of both, which share their
// queries and their plan. It changes neither.
func (s *State) Merged(other *State) *State {
	both := &State{Metric: s.Metric, Rows: s.Rows + other.Rows, Lists: make([]Lists, len(s.Lists))}
	for i := range both.Lists {
		a, b, to := &s.Lists[i], &other.Lists[i], &both.Lists[i]
		to.Nearest, to.Exact = a.Nearest.Merged(&b.Nearest), a.Exact.Merged(&b.Exact)
		for c := range a.Coded {
			to.Coded = append(to.Coded, a.Coded[c].Merged(&b.Coded[c]))
		}
	}
	return both
}

// Ranked returns, for each query, the names of the k rows that a user would get from a codec: the best by their
// exact scores, among the best found by the codec. With found equal to k nothing is rescored, and the order is the codec's.
func (s *State) Ranked(codec, k, found int) [][]int {
	ranked := make([][]int, len(s.Lists))
	for i := range s.Lists {
		best, entries := topk.New(k), s.Lists[i].Coded[codec].Entries
		for _, e := range entries[:min(found, len(entries))] {
			if found > k {
				e.Score = e.Value
			}
			best.Offer(e.Row, e.Score)
		}
		ranked[i] = best.Rows()
	}
	return ranked
}

// Truth returns the names of each query's k nearest rows.
func (s *State) Truth(k int) [][]int {
	ranked := make([][]int, len(s.Lists))
	for i := range s.Lists {
		ranked[i] = s.Lists[i].Exact.Rows()[:k]
	}
	return ranked
}
