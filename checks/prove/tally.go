package prove

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/embedverify/internal/stats"
)

// A tally holds the series of one result: a claim's own, or those of a wrong formula.
type tally struct {
	control   string
	tolerance float64
	series    []*series
}

func (t *tally) add(f Figure, from int, of profile) {
	at := slices.IndexFunc(t.series, func(s *series) bool { return s.name() == f.name && s.kind() == f.kind && s.pooled() == f.pooled })
	if at < 0 {
		at, t.series = len(t.series), append(t.series, &series{tolerance: t.tolerance})
	}
	t.series[at].add(f, from, of)
}

func (t *tally) pooled() bool { return slices.ContainsFunc(t.series, (*series).pooled) }

// error returns the largest of the series' errors. With no series, nothing is known.
func (t *tally) error(chance float64) stats.Estimate {
	if len(t.series) == 0 {
		return stats.Estimate{High: math.Inf(1)}
	}
	var e stats.Estimate
	for _, s := range t.series {
		e = e.Max(s.error(chance))
	}
	return e
}

// worst returns the series that most surely fails, or else the one with the largest error.
func (t *tally) worst() *series {
	return slices.MaxFunc(t.series, func(a, b *series) int {
		x, y := a.error(miss), b.error(miss)
		return cmp.Or(cmp.Compare(max(x.Low, t.tolerance), max(y.Low, t.tolerance)), cmp.Compare(x.Value, y.Value))
	}).culprit()
}

// unsettled describes the series whose interval reaches furthest.
func (t *tally) unsettled() string {
	s := slices.MaxFunc(t.series, func(a, b *series) int { return cmp.Compare(a.error(miss).High, b.error(miss).High) })
	e := s.error(miss)
	return fmt.Sprintf("on average, %v, which takes from %.2f to %.2f of its allowance", s, e.Low, e.High)
}

func (t *tally) describe() string {
	parts := make([]string, len(t.series))
	for i, s := range t.series {
		parts[i] = s.describe()
	}
	return "would detect " + strings.Join(parts, ", ")
}

// resolution returns the coarsest error that the ratios detect. With none, it
// takes the other figures as shares of what is expected, and else the bounds.
func (t *tally) resolution() float64 {
	coarsest := map[kind]float64{}
	for _, s := range t.series {
		share := s.detects()
		if _, expected := s.shown(); s.kind() == absolute {
			share /= math.Abs(expected)
		}
		if stats.Finite(share) {
			coarsest[s.kind()] = max(coarsest[s.kind()], share)
		}
	}
	return cmp.Or(coarsest[relative], coarsest[absolute], coarsest[bound])
}
