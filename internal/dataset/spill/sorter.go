package spill

import (
	"cmp"
	"container/heap"
	"math/bits"
	"slices"
)

// A Sorter puts records in the order of their keys, and those with one key in the order in which they came. Its zero value is empty.
type Sorter[T any] struct {
	// latest holds the records that are not yet in a run, each of which is sorted.
	latest page[Keyed[T]]
	runs   []*Table[Keyed[T]]
	file   *file
}

// A Keyed value is a record of a [Sorter].
type Keyed[T any] struct {
	Key   uint64
	Value T
}

// Add keeps no reference to the note.
func (s *Sorter[T]) Add(key uint64, v T, note []byte) {
	if len(s.latest.values) == Held {
		s.file = cmp.Or(s.file, &file{})
		run := &Table[Keyed[T]]{file: s.file, isRun: true}
		for _, k := range s.order() {
			run.Append(s.latest.values[k.Value], s.latest.note(k.Value))
		}
		s.runs, s.latest = append(s.runs, run), page[Keyed[T]]{values: s.latest.values[:0], notes: s.latest.notes[:0]}
	}
	s.latest.add(Keyed[T]{key, v}, note)
}

// order returns the places of the latest records, sorted.
func (s *Sorter[T]) order() []Keyed[int] {
	// Keys are hashes, so their first bits deal the records into piles of a few.
	pileBits := max(0, bits.Len(uint(len(s.latest.values)))-2)
	starts := make([]int32, 1<<pileBits+1)
	for i := range s.latest.values {
		starts[s.latest.values[i].Key>>(64-pileBits)+1]++
	}
	for pile := range 1 << pileBits {
		starts[pile+1] += starts[pile]
	}
	order := make([]Keyed[int], len(s.latest.values))
	for i := range s.latest.values {
		key := s.latest.values[i].Key
		order[starts[key>>(64-pileBits)]] = Keyed[int]{key, i}
		starts[key>>(64-pileBits)]++
	}
	from := int32(0)
	for _, to := range starts[:1<<pileBits] {
		slices.SortStableFunc(order[from:to], func(a, b Keyed[int]) int { return cmp.Compare(a.Key, b.Key) })
		from = to
	}
	return order
}

// All yields the records in order. Their memory is used again.
func (s *Sorter[T]) All(yield func(*Keyed[T], []byte) bool) {
	var open cursors[T]
	for rank, run := range s.runs {
		buffer, p := &page[Keyed[T]]{}, run.pages[0].held
		open = append(open, &cursor[T]{rank: rank, length: run.count, fetch: func(i int) (*Keyed[T], []byte) {
			if i%pageLen == 0 {
				if p = run.pages[i/pageLen].held; p == nil {
					p = run.read(i/pageLen, true, buffer)
				}
			}
			return &p.values[i%pageLen], p.note(i % pageLen)
		}})
	}
	if order := s.order(); len(order) > 0 {
		open = append(open, &cursor[T]{rank: len(s.runs), length: len(order), fetch: func(i int) (*Keyed[T], []byte) {
			return &s.latest.values[order[i].Value], s.latest.note(order[i].Value)
		}})
	}
	for _, c := range open {
		c.advance()
	}
	heap.Init(&open)
	for len(open) > 0 && yield(open[0].record, open[0].note) {
		if open[0].advance() {
			heap.Fix(&open, 0)
		} else {
			heap.Pop(&open)
		}
	}
}

// Close empties the sorter, and gives its disk space back at once.
func (s *Sorter[T]) Close() {
	s.file.close()
	*s = Sorter[T]{}
}

// A cursor is at one record of a sorted run.
type cursor[T any] struct {
	key                uint64
	rank, next, length int
	fetch              func(i int) (*Keyed[T], []byte)
	record             *Keyed[T]
	note               []byte
}

func (c *cursor[T]) advance() bool {
	if c.next == c.length {
		return false
	}
	c.record, c.note = c.fetch(c.next)
	c.key, c.next = c.record.Key, c.next+1
	return true
}

// cursors is a heap, with the lowest key first.
type cursors[T any] []*cursor[T]

func (h cursors[T]) Len() int      { return len(h) }
func (h cursors[T]) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h cursors[T]) Less(i, j int) bool {
	return h[i].key < h[j].key || h[i].key == h[j].key && h[i].rank < h[j].rank
}
func (h *cursors[T]) Push(x any) { *h = append(*h, x.(*cursor[T])) }
func (h *cursors[T]) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
