// Package topk keeps the k highest scores of a stream. To keep the least distances, offer their negatives.
package topk

import (
	"math"
	"sort"
)

// An Entry is a row, its score, and whatever its list keeps beside them.
type Entry[V any] struct {
	Value V
	Row   int
	Score float64
}

// A List holds the K best rows that were offered, the best first. Of rows with one score, the
// lower number is the better. A list therefore does not depend on the order of the offers.
type List[V any] struct {
	// K is at least 1.
	K       int
	Entries []Entry[V]
	// Tied counts the rows that were left out although they score as much as the last entry.
	Tied int
}

// A Hit is an entry with nothing beside it.
type Hit = Entry[struct{}]

// New returns an empty list of hits.
func New(k int) *List[struct{}] { return &List[struct{}]{K: k} }

// Reset empties the list, and keeps its memory.
func (l *List[V]) Reset() { l.Entries, l.Tied = l.Entries[:0], 0 }

// Floor returns the least score that would change the list. It is cheap enough to guard Offer in a hot loop.
func (l *List[V]) Floor() float64 {
	if len(l.Entries) < l.K {
		return math.Inf(-1)
	}
	return l.Entries[l.K-1].Score
}

// Offer adds a row, if it is among the best so far, and returns its value for the caller to fill.
// That still holds the value of the row that was pushed out, whose memory may be used again.
// Offer returns nil for a row that is not kept, and ignores a NaN.
func (l *List[V]) Offer(row int, score float64) *V {
	floor, e := l.Floor(), Entry[V]{Row: row, Score: score}
	switch {
	case !(score >= floor):
		return nil
	case len(l.Entries) < l.K:
		l.Entries, floor = append(l.Entries, e), math.NaN()
	case score == floor && row >= l.Entries[l.K-1].Row:
		l.Tied++
		return nil
	}
	// A list is seldom in the cache, where a walk beats a binary search.
	entries, last := l.Entries, len(l.Entries)-1
	at := last
	for e.Value = entries[last].Value; at > 0; at-- {
		if before := &entries[at-1]; before.Score > score || before.Score == score && before.Row <= row {
			break
		}
		entries[at] = entries[at-1]
	}
	entries[at] = e
	if l.Tied++; entries[last].Score != floor {
		l.Tied = 0
	}
	return &entries[at].Value
}

// Rows returns the numbers of the rows, the best first.
func (l *List[V]) Rows() []int {
	rows := make([]int, len(l.Entries))
	for i, e := range l.Entries {
		rows[i] = e.Row
	}
	return rows
}

// Above returns how many entries score higher than the given score.
func (l *List[V]) Above(score float64) int {
	return sort.Search(len(l.Entries), func(i int) bool { return l.Entries[i].Score <= score })
}

// AtLeast returns how many rows are known to reach a score: entries, and those tied with the last.
func (l *List[V]) AtLeast(score float64) int {
	n := sort.Search(len(l.Entries), func(i int) bool { return l.Entries[i].Score < score })
	if n == len(l.Entries) {
		n += l.Tied
	}
	return n
}

// Merged returns the list of the rows that were offered to either of two lists of one K. It changes neither.
func (l *List[V]) Merged(other *List[V]) List[V] {
	both := List[V]{K: l.K, Entries: append(make([]Entry[V], 0, min(l.K, len(l.Entries)+len(other.Entries))), l.Entries...)}
	for _, e := range other.Entries {
		if value := both.Offer(e.Row, e.Score); value != nil {
			*value = e.Value
		}
	}
	if floor := both.Floor(); len(both.Entries) == both.K {
		both.Tied = l.AtLeast(floor) + other.AtLeast(floor) - both.K
	}
	return both
}
