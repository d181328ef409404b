package search

import (
	"math"

	"gonum.org/v1/gonum/stat/combin"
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
		recalls[i] = s.Lists[i].kept(codec, k, found) / float64(k)
	}
	return recalls
}

// A cut is the end of a codec's list: room of the rows that tie at its score get in.
type cut struct {
	score      float64
	room, tied int
}

func (t *Top) cut(found int) cut {
	if len(t.Scores) == 0 {
		return cut{score: math.Inf(1), tied: 1}
	}
	found = min(found, len(t.Scores))
	score := t.Scores[found-1]
	above := t.above(score)
	return cut{score, found - above, t.atLeast(score) - above}
}

// count returns how many of the rows are above the cut, and how many are on it.
func (c cut) count(rows []Neighbour, codec int) (above, on int) {
	for _, n := range rows {
		if n.Coded[codec] > c.score {
			above++
		} else if n.Coded[codec] == c.score {
			on++
		}
	}
	return above, on
}

func (l *Lists) kept(codec, k, found int) float64 {
	// Scores within two units of float32's last place tie, as those of a row and its multiple do.
	kth := l.Nearest[k-1].Score
	margin := math.Abs(kth) * 0x1p-22
	sure, rivals := l.Exact.above(kth+margin), l.Exact.atLeast(kth-margin)
	c := l.Coded[codec].cut(found)
	sureAbove, sureOn := c.count(l.Nearest[:sure], codec)

	// If more rows tie than the list holds, those in it stand for the rest.
	listed := l.Nearest[sure:min(rivals, len(l.Nearest))]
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
