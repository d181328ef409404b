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
)

// A State is what a search has found among some rows.
type State struct {
	Sizes Sizes
	Rows  int
	Lists []Lists // by query
}

// Sizes are the lengths of a query's lists.
type Sizes struct{ Nearest, Exact, Coded int }

// Lists holds the best rows for one query. A codec's list needs no names: a true
// neighbour carries its own coded score, which places it in the list.
type Lists struct {
	Nearest []Neighbour
	Exact   Top
	Coded   []Top // by codec
}

// sizesFor returns the sizes for recall@k with a given number of rows rescored.
// Nearest has room for rows that tie with the k-th, and Exact for the rivals of
// the true neighbours.
func sizesFor(k, rescored int) Sizes {
	nearest := k + max(k, 16)
	return Sizes{Nearest: nearest, Exact: max(nearest, 2*rescored), Coded: rescored}
}

const maxListGiB = 2

// check refuses lists that would take too much memory in so many states.
func (s Sizes) check(queries, states, codecs int) error {
	each := float64(s.Nearest)*float64(40+8*codecs) + 8*float64(s.Exact) + float64(codecs)*(32+8*float64(s.Coded))
	if size := each * float64(queries*states) / (1 << 30); size > maxListGiB {
		return fmt.Errorf("the best %d rows for %d queries would take %.1f GiB, and the limit is %d; use fewer queries or codecs, or a lower k or rescore",
			s.Coded, queries, size, maxListGiB)
	}
	return nil
}

func newState(sizes Sizes, queries, codecs int) *State {
	s := &State{Sizes: sizes, Lists: make([]Lists, queries)}
	for i := range s.Lists {
		s.Lists[i].Coded = make([]Top, codecs)
	}
	return s
}

// Merged returns the state of a search over the rows of both, which share their
// queries and their plan. It changes neither.
func (s *State) Merged(other *State) *State {
	both := newState(s.Sizes, len(s.Lists), len(s.Lists[0].Coded))
	both.Rows = s.Rows + other.Rows
	for i := range both.Lists {
		a, b, to := &s.Lists[i], &other.Lists[i], &both.Lists[i]
		nearest := slices.Concat(a.Nearest, b.Nearest)
		slices.SortFunc(nearest, nearer)
		to.Nearest = nearest[:min(len(nearest), s.Sizes.Nearest)]
		to.Exact = a.Exact.merged(b.Exact, s.Sizes.Exact)
		for c := range to.Coded {
			to.Coded[c] = a.Coded[c].merged(b.Coded[c], s.Sizes.Coded)
		}
	}
	return both
}
