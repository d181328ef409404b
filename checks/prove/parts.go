package prove

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/stats"
)

// halvings is how often a pool is halved, so that its least parts are sixteenths.
const halvings = 4

// A part is the figures of a pool whose cases are alike in one or two traits.
// The cases alone choose it, so its mean is as fair an estimate as the pool's.
type part struct {
	members []int
	by      [2]column
	// mean is of the signed shares of the allowance. The deviation is no less than
	// that of the pool's other figures, since a few figures can agree by luck.
	mean, deviation float64
}

// partsOf halves a pool by each pair of traits in turn. It returns how many parts
// that gives, and those of them whose mean is beyond the tolerance.
func partsOf(s *series) (beyond []part, count int) {
	used, columns := s.each(Figure.used), columnsOf(s.profiles)
	centre := stat.Mean(used, nil)
	floats.AddConst(-centre, used)
	squares := floats.Dot(used, used)

	var halve func(members []int, by [2]column, left int)
	halve = func(members []int, by [2]column, left int) {
		halves := halvesBy(by[left%2], members)
		if halves == nil {
			halves = halvesBy(by[1-left%2], members)
		}
		for _, half := range halves {
			if len(half) < leastPool {
				continue
			}
			var sum, square float64
			for _, i := range half {
				sum, square = sum+used[i], square+used[i]*used[i]
			}
			n, others := float64(len(half)), float64(len(used)-len(half))
			variance := max(0, (square-sum*sum/n)/(n-1), (squares-square-sum*sum/others)/max(1, others-1))
			if count++; s.kind().size(centre+sum/n) > s.tolerance {
				beyond = append(beyond, part{half, by, centre + sum/n, math.Sqrt(variance)})
			}
			if left > 1 {
				halve(half, by, left-1)
			}
		}
	}
	all := make([]int, len(used))
	for i := range all {
		all[i] = i
	}
	for i, a := range columns {
		for _, b := range columns[i:] {
			halve(all, [2]column{a, b}, halvings)
		}
	}
	return beyond, count
}

// halvesBy splits some cases as near to the median of a trait as ties allow, or returns nil if all tie.
func halvesBy(c column, members []int) [][]int {
	sorted := slices.Clone(members)
	slices.SortFunc(sorted, func(i, j int) int { return cmp.Or(cmp.Compare(c.values[i], c.values[j]), i-j) })
	for step := range sorted {
		for _, cut := range [2]int{len(sorted)/2 - step, len(sorted)/2 + step} {
			if cut > 0 && cut < len(sorted) && c.values[sorted[cut-1]] != c.values[sorted[cut]] {
				return [][]int{sorted[:cut], sorted[cut:]}
			}
		}
	}
	return nil
}

// suspects returns the parts of a pool whose mean is beyond the tolerance, and the
// interval of each. All of the pool's parts together miss with the given chance.
func (s *series) suspects(chance float64) ([]part, []stats.Estimate) {
	if s.pooled() && s.split < len(s.figures) {
		s.beyond, s.parts = partsOf(s)
		s.split = len(s.figures)
	}
	signed := make([]stats.Estimate, len(s.beyond))
	for i, p := range s.beyond {
		signed[i] = meanWithin(p.mean, p.deviation, len(p.members), chance/float64(s.parts))
	}
	return s.beyond, signed
}

// refuting returns the part that most surely fails, and its error, if any part fails.
func (s *series) refuting(chance float64) (worst *part, e stats.Estimate) {
	parts, signed := s.suspects(chance)
	for i := range parts {
		if size := s.kind().sizes(signed[i]); size.Low > max(s.tolerance, e.Low) {
			worst, e = &parts[i], size
		}
	}
	return worst, e
}

// uneven reports whether a part that seems to fail is surely unlike the whole pool. More cases are then due.
func (s *series) uneven() bool {
	_, signed := s.suspects(miss)
	mean := s.mean(Figure.used)
	return slices.ContainsFunc(signed, func(e stats.Estimate) bool { return mean < e.Low || mean > e.High })
}

// culprit returns the series, or the part of it that fails where its mean does not.
func (s *series) culprit() *series {
	p, _ := s.refuting(miss)
	if p == nil || s.kind().sizes(s.signed(miss)).Low > s.tolerance {
		return s
	}
	where := slices.Compact([]string{p.by[0].among(p.members), p.by[1].among(p.members)})
	own := &series{tolerance: s.tolerance, where: fmt.Sprintf(" over the %d cases with %s", len(p.members), display.Join(" and ", where...))}
	for _, i := range p.members {
		own.add(s.figures[i], s.cases[i], profile{})
	}
	return own
}
