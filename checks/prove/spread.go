package prove

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

const (
	// candidatesPerCase and firstCandidates are how many cases are drawn to choose from.
	candidatesPerCase, firstCandidates = 3, 256
	// candidateEntries ends that drawing early, where a case holds its own data.
	candidateEntries = 1 << 20
)

// A candidate is a case, with the means to draw it again.
type candidate[C any] struct {
	value C
	origin
	profile
}

// A dealer draws a claim's cases, a batch at a time.
type dealer[C any] struct {
	cases *rapid.Generator[C]
	seed  func(i int) uint64
	drawn int
}

// deal returns some cases. Half are rapid's own, which lean to small numbers.
// The others fill the gaps that those leave: each is the candidate furthest
// from all before it, so the corners of the range come first.
func (d *dealer[C]) deal(count int) ([]candidate[C], error) {
	own, most := (count+1)/2, count
	if own < count {
		most = candidatesPerCase * count
		if d.drawn == 0 {
			most = max(most, firstCandidates)
		}
	}
	var list []candidate[C]
	for entries := 0; len(list) < count || len(list) < most && entries < candidateEntries; d.drawn++ {
		from := origin{seed: d.seed(d.drawn), corner: len(list) >= count && len(list)%2 == 0}
		value, _, err := drawSeeded(d.cases, from)
		if err != nil {
			return nil, err
		}
		c := candidate[C]{value, from, profileOf(value)}
		list, entries = append(list, c), entries+c.entries
	}
	profiles := make([]profile, len(list))
	for i, c := range list {
		profiles[i] = c.profile
	}
	dealt := make([]candidate[C], count)
	for i, at := range furthestFirst(profiles, own, count) {
		dealt[i] = list[at]
	}
	return dealt, nil
}

// furthestFirst returns the places of count cases: the first few, and then one by
// one the furthest from those chosen, with each trait in units of its range.
// Once only repeats are left, they are taken in order.
func furthestFirst(cases []profile, first, count int) (chosen []int) {
	columns := columnsOf(cases)
	for _, c := range columns {
		low, high := slices.Min(c.values), slices.Max(c.values)
		for i, v := range c.values {
			c.values[i] = (v - low) / (high - low)
		}
	}
	nearest, distance := slices.Repeat([]float64{math.Inf(1)}, len(cases)), make([]float64, len(cases))
	for len(chosen) < count {
		next := len(chosen)
		if next >= first {
			next = floats.MaxIdx(nearest)
		}
		chosen, nearest[next] = append(chosen, next), -1
		clear(distance)
		for _, c := range columns {
			for i, v := range c.values {
				distance[i] += (v - c.values[next]) * (v - c.values[next])
			}
		}
		for i, d := range distance {
			nearest[i] = min(nearest[i], d)
		}
	}
	return chosen
}
