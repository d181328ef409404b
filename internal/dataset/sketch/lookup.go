package sketch

import (
	"slices"
	"sync"
)

// A Probe is a vector to be looked for, and the squared distance between directions within which it may be found.
type Probe[T any] struct {
	Entry  Entry
	Within float64
	// Tag is whatever else it takes to tell a match.
	Tag T
}

// mostProbes are held at a time, in some 30 MB. More take another pass.
const mostProbes = 1 << 18

// Lookup is [Pass] for a search. For each of n probes it returns an entry that is near it and that accept takes, or None.
// The probes are indexed, and the rows stream past them.
func Lookup[A, T any](name string, accept func(p *Part, args A, probe *Probe[T], i int) bool) func(rows Rows, args A, n int, probe func(k int) Probe[T]) []int {
	pass := Pass(name, func(p *Part, q *query[A, T]) (hits [][2]int) {
		s := q.indexed().newSearch()
		for i, e := range p.Entries {
			if len(hits) == len(q.Probes) {
				break
			} else if e.FiniteNonZero() {
				s.offer(&e.Sketch, func(k int) bool {
					found := accept(p, q.Args, &q.Probes[k], i)
					if found {
						hits = append(hits, [2]int{k, p.Send(i)})
					}
					return found
				})
			}
		}
		return hits
	})
	return func(rows Rows, args A, n int, probe func(k int) Probe[T]) []int {
		found := slices.Repeat([]int{None}, n)
		for from := 0; from < n; from += mostProbes {
			q := &query[A, T]{Args: args, Probes: make([]Probe[T], min(mostProbes, n-from))}
			for k := range q.Probes {
				q.Probes[k] = probe(from + k)
			}
			for hits := range pass(rows, q) {
				for _, hit := range hits {
					if k := from + hit[0]; found[k] == None {
						found[k] = hit[1]
					}
				}
			}
		}
		return found
	}
}

// A query is the argument of a lookup's pass. Each process indexes it once.
type query[A, T any] struct {
	Args   A
	Probes []Probe[T]

	index sync.Once
	tree  *tree
}

func (q *query[A, T]) indexed() *tree {
	q.index.Do(func() {
		q.tree = newTree(len(q.Probes), func(k int) (*Sketch, float64) { return &q.Probes[k].Entry.Sketch, q.Probes[k].Within })
	})
	return q.tree
}
