package search

import (
	"math"

	"gonum.org/v1/gonum/stat/combin"

	"example.com/embedverify/internal/retrieval/topk"
)

// Recalls returns, for each query, the share of its k nearest rows that are among
// the best found by a codec. There are at least k rows, and found is at least k.
//
// Ties favour nobody. Where the codec ties rows at the end of its list, the share
// is the mean over every order of them. Where rows tie for the k-th place, any of
// them fills it, and no more of them count than there are places left.
func (s *State) Recalls(codec, k, found int) []float64 {
	recalls := make([]float64, len(s.Lists))
	for i := range s.Lists {
		recalls[i] = s.Lists[i].kept(codec, k, found, tieMargin(s.Lists[i].Nearest.Entries[k-1].Score, s.Metric)) / float64(k)
	}
	return recalls
}

// A cut is the end of a codec's list: room of the rows that tie at its score get in.
type cut struct {
	score      float64
	room, tied int
}

func cutOf(t *topk.List[float64], found int) cut {
	if len(t.Entries) == 0 {
		return cut{score: math.Inf(1), tied: 1}
	}
	found = min(found, len(t.Entries))
	score := t.Entries[found-1].Score
	above := t.Above(score)
	return cut{score, found - above, t.AtLeast(score) - above}
}

// count returns how many of the rows are above the cut, and how many are on it.
func (c cut) count(rows []topk.Entry[[]float64], codec int) (above, on int) {
	for _, n := range rows {
		if n.Value[codec] > c.score {
			above++
		} else if n.Value[codec] == c.score {
			on++
		}
	}
	return above, on
}

func (l *Lists) kept(codec, k, found int, margin float64) float64 {
	nearest := l.Nearest.Entries
	kth := nearest[k-1].Score
	sure, rivals := l.Exact.Above(kth+margin), l.Exact.AtLeast(kth-margin)
	c := cutOf(&l.Coded[codec], found)
	sureAbove, sureOn := c.count(nearest[:sure], codec)

	// If more rows tie than the list holds, those in it stand for the rest.
	listed := nearest[sure:min(rivals, len(nearest))]
	above, on := c.count(listed, codec)
	above, on = above*(rivals-sure)/len(listed), min(on*(rivals-sure)/len(listed), c.tied)
	return float64(sureAbove) + float64(sureOn*c.room)/float64(c.tied) + c.filled(k-sure, above, on)
}

// filled returns the mean number of places that are filled by above rows which are
// in, and by those of on tied rows which get in. Their number is hypergeometric.
func (c cut) filled(places, above, on int) float64 {
	if above+min(on, c.room) <= places {
		return float64(above) + float64(on*c.room)/float64(c.tied)
	}
	ways := func(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }
	empty := 0.0
	for in := max(0, c.room-(c.tied-on)); above+in < places; in++ {
		empty += float64(places-above-in) * math.Exp(ways(on, in)+ways(c.tied-on, c.room-in)-ways(c.tied, c.room))
	}
	return float64(places) - empty
}
