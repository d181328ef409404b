// Package nearcopy groups rows that are nearly copies of each other, such as
// overlapping chunks of one document, or paraphrases of one sentence.
package nearcopy

import (
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Two rows are near-copies if their squared distance is under Ratio times that
// from either to its Neighbour-th nearest row. In k dimensions a row has such a
// neighbour by chance with probability 1 − (1 − Ratio^(k/2))^(Neighbour−1): 2% at
// k = 15, but nearly 1 at k ≤ 4, where the groups mean nothing.
const (
	Neighbour = 20
	Ratio     = 0.4
)

// Groups returns the group of each row, and how many groups there are, given
// the squared distances between the rows. Groups are the connected components of
// the near-copies, numbered by their first rows; a row without one is a group of
// its own. So is every row of a set that has no Neighbour-th neighbour.
//
// Each row is judged by its neighbour of the given rank, which is at most Neighbour.
func Groups(squared *mat.Dense, neighbour []int) (group []int, count int) {
	n := len(neighbour)
	reach := make([]float64, n)
	for i := 0; i < n && n > Neighbour; i++ {
		nearest := make(Nearest, 0, Neighbour+1) // the row itself is the first
		for _, d := range squared.RawRowView(i) {
			nearest.Offer(d)
		}
		reach[i] = Ratio * nearest[neighbour[i]]
	}
	group = slices.Repeat([]int{-1}, n)
	for first := range group {
		if group[first] >= 0 {
			continue
		}
		group[first] = count
		for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
			i := queue[0]
			for j, d := range squared.RawRowView(i) {
				if group[j] < 0 && d < min(reach[i], reach[j]) {
					group[j], queue = count, append(queue, j)
				}
			}
		}
		count++
	}
	return group, count
}

// Nearest holds the least distances offered to it, rising, as many as its capacity.
type Nearest []float64

// Offer keeps d if it is among the least so far.
func (n *Nearest) Offer(d float64) {
	s := *n
	if len(s) == cap(s) {
		if d >= s[len(s)-1] {
			return
		}
		s = s[:len(s)-1]
	}
	at, _ := slices.BinarySearch(s, d)
	*n = slices.Insert(s, at, d)
}
