package search

import (
	"errors"
	"math"

	"example.com/embedverify/internal/retrieval/codec"
)

// Rows tie if they are copies, or if only rounding tells them apart, as it does a row and its multiple
// under the cosine. Rounding a row moves a distance by a share of that distance. An inner product is
// no distance: rows far from the origin differ only in its last bits, and those are not ties.

// rounded keeps the 22 bits of a squared distance that float32 rows can vouch for, once they are normalised.
func rounded(score float64, m codec.Metric) float64 {
	if m == codec.Dot {
		return score
	}
	const dropped = 52 - 21
	return math.Float64frombits((math.Float64bits(score) + 1<<(dropped-1)) >> dropped << dropped)
}

// tieMargin returns how far an exact score may lie from the given one, and tie with it.
func tieMargin(score float64, m codec.Metric) float64 {
	// Two units in the last place that is kept, and 256 of float64's, in which scores are summed.
	const ofRows, ofSums = 0x1p-20, 0x1p-44
	switch m {
	case codec.Dot:
		return ofSums * math.Abs(score)
	case codec.Cosine:
		return ofRows*math.Abs(score) + ofSums // the terms of the sum are near 1, however small the distance
	}
	return ofRows * math.Abs(score)
}

var errAllTie = errors.New("most rows tie for nearest to most queries, so any codec would seem to find them; " +
	"the rows are copies of one another, or differ by less than float32 can hold, in which case subtract their mean")

// Resolves says why a recall@k would mean nothing, if it would. Copies are common in a sound corpus,
// so it takes a majority of the rows, for a majority of the queries.
func (s *State) Resolves(k int) error {
	blind := 0
	for i := range s.Lists {
		exact := &s.Lists[i].Exact
		best := exact.Entries[0].Score
		if tied := exact.AtLeast(best - tieMargin(best, s.Metric)); tied > k && 2*tied > s.Rows {
			blind++
		}
	}
	if 2*blind > len(s.Lists) {
		return errAllTie
	}
	return nil
}
