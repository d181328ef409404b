package prove

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/embedverify/internal/stats"
)

const (
	// miss is how often one look at a pool's interval may miss its mean. A claim
	// takes at most eight looks, which together miss at most 1 time in 100.
	miss = 0.01 / 8
	// leastPool is the fewest figures whose spread gives an interval.
	leastPool = 8
)

// A series is the figures of one name, and the case that each came from.
type series struct {
	figures   []Figure
	cases     []int
	profiles  []profile
	tolerance float64
	// where says which cases these are, if they are only a part of a pool.
	where string
	// The first split figures of a pool gave so many parts, of which some are beyond the tolerance.
	split, parts int
	beyond       []part
}

func (s *series) add(f Figure, from int, of profile) {
	s.figures, s.cases, s.profiles = append(s.figures, f), append(s.cases, from), append(s.profiles, of)
}

func (s *series) name() string { return s.figures[0].name }
func (s *series) kind() kind   { return s.figures[0].kind }
func (s *series) pooled() bool { return s.figures[0].pooled }

func (s *series) each(of func(Figure) float64) []float64 {
	values := make([]float64, len(s.figures))
	for i, f := range s.figures {
		values[i] = of(f)
	}
	return values
}

func (s *series) mean(of func(Figure) float64) float64 { return stat.Mean(s.each(of), nil) }

// worst returns the place of the figure that takes most of its allowance.
func (s *series) worst() int {
	sizes := s.each(func(f Figure) float64 { return f.kind.size(f.used()) })
	return slices.Index(sizes, slices.Max(sizes))
}

// signed returns the mean share of the allowance, in an interval that misses with the given chance.
func (s *series) signed(chance float64) stats.Estimate {
	mean, sd := stat.MeanStdDev(s.each(Figure.used), nil)
	return meanWithin(mean, sd, len(s.figures), chance)
}

// meanWithin returns Student's interval for the mean of count figures.
func meanWithin(mean, sd float64, count int, chance float64) stats.Estimate {
	n := float64(count)
	if n < leastPool {
		return stats.Around(mean, math.Inf(1))
	}
	return stats.Around(mean, distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1-chance/2)*sd/math.Sqrt(n))
}

// error returns the share of the allowance that is used. For a pool it is that of
// the mean, or of a part that fails. Otherwise it is the worst case's, which is known exactly.
func (s *series) error(chance float64) stats.Estimate {
	if f := s.figures[s.worst()]; !f.pooled {
		return stats.Around(f.kind.size(f.used()), 0)
	}
	whole := s.kind().sizes(s.signed(chance))
	if whole.Low > s.tolerance {
		return whole
	}
	if p, e := s.refuting(chance); p != nil {
		return e
	}
	return whole
}

// shown returns the two figures behind the error.
func (s *series) shown() (measured, expected float64) {
	if f := s.figures[s.worst()]; !f.pooled {
		return f.measured, f.expected
	}
	return s.mean(func(f Figure) float64 { return f.measured }), s.mean(func(f Figure) float64 { return f.expected })
}

func (s *series) String() string {
	measured, expected := s.shown()
	// Three digits, or as many as it takes to show the difference.
	digits := 3
	for digits < 16 && fmt.Sprintf("%.*g", digits, measured) == fmt.Sprintf("%.*g", digits, expected) {
		digits++
	}
	return fmt.Sprintf("%s is %.*g against %.*g", s.name(), digits, measured, digits, expected)
}

// standing returns the signed share of its allowance that a series takes, and that allowance.
func (s *series) standing() (used stats.Estimate, scale float64) {
	if f := s.figures[s.worst()]; !f.pooled {
		return stats.Around(f.used(), 0), scaleOf(f)
	}
	return s.signed(miss), s.mean(scaleOf)
}

// detects returns the least error of the formula, in either direction, that
// would have failed on these measurements. It is a share of a ratio or of a
// bound, and a bound can only be too low.
func (s *series) detects() float64 {
	tolerance := s.tolerance
	used, scale := s.standing()
	over, under := (tolerance+used.High)*scale, (tolerance-used.Low)*scale
	switch s.kind() {
	case bound:
		return 1 - max(0, used.Low)/tolerance
	case relative: // The allowance grows and shrinks with the formula.
		return max(over/max(0, 1-tolerance*scale), under/(1+tolerance*scale))
	}
	return max(over, under)
}

// describe says what a series detects, and how far off a pool is.
func (s *series) describe() string {
	show := percent
	switch s.kind() {
	case bound:
		return show(s.detects()) + " under the bound on " + s.name()
	case absolute:
		show = func(x float64) string { return fmt.Sprintf("%.2g", x) }
	}
	text := show(s.detects()) + " in " + s.name()
	if used, scale := s.standing(); s.pooled() {
		text += " (off by " + show(used.Value*scale) + ")"
	}
	return text
}

// scaleOf returns a figure's allowance, as a share if it is a ratio.
func scaleOf(f Figure) float64 {
	if f.kind == relative && f.expected != 0 {
		return f.allowance / math.Abs(f.expected)
	}
	return f.allowance
}

func percent(x float64) string {
	if math.Abs(x) >= 0.0995 {
		return fmt.Sprintf("%.0f%%", 100*x)
	}
	return fmt.Sprintf("%.2g%%", 100*x)
}
