package search

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// A Top holds the best scores of a stream, the highest first, and how many more
// rows tie with the last. It does not depend on the order of the stream, so the
// lists of two shards merge to that of both.
type Top struct {
	Scores []float64
	Tied   int
}

// floor returns the least score that would change a list of the given size.
func (t *Top) floor(size int) float64 {
	if len(t.Scores) < size {
		return math.Inf(-1)
	}
	return t.Scores[size-1]
}

// above returns how many listed scores are higher than the given one.
func (t *Top) above(score float64) int {
	return sort.Search(len(t.Scores), func(i int) bool { return t.Scores[i] <= score })
}

// atLeast returns how many of the rows that the list knows of have the score or a higher one.
func (t *Top) atLeast(score float64) int {
	n := sort.Search(len(t.Scores), func(i int) bool { return t.Scores[i] < score })
	if n == len(t.Scores) {
		n += t.Tied
	}
	return n
}

func (t *Top) add(score float64, size int) {
	floor := t.floor(size)
	switch {
	case score < floor:
		return
	case score == floor:
		t.Tied++
		return
	case len(t.Scores) < size:
		t.Scores = append(t.Scores, score)
	}
	// A list is seldom in the cache, where a walk beats a binary search.
	at := len(t.Scores) - 1
	for ; at > 0 && t.Scores[at-1] < score; at-- {
		t.Scores[at] = t.Scores[at-1]
	}
	t.Scores[at] = score
	if t.Tied++; t.Scores[len(t.Scores)-1] > floor {
		t.Tied = 0
	}
}

// merged returns the list of the rows of both.
func (t Top) merged(other Top, size int) Top {
	all := slices.Concat(t.Scores, other.Scores)
	slices.SortFunc(all, func(a, b float64) int { return cmp.Compare(b, a) })
	if len(all) < size {
		return Top{Scores: all}
	}
	last := all[size-1]
	return Top{all[:size], t.atLeast(last) + other.atLeast(last) - size}
}

// A Neighbour is a row near a query.
type Neighbour struct {
	// Key names the row, and orders rows of one score.
	Key   uint64
	Score float64
	// Coded holds the score that each codec gives the row.
	Coded []float64
}

func nearer(a, b Neighbour) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Key, b.Key))
}

// rounded keeps the 24 bits of a score that float32 rows can vouch for, so that
// scores which differ only by the order of a sum become ties.
func rounded(score float64) float64 {
	const dropped = 52 - 23
	return math.Float64frombits((math.Float64bits(score) + 1<<(dropped-1)) >> dropped << dropped)
}
