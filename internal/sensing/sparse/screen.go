package sparse

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/linalg/f32"
)

// A rounding is the columns in float32, in a unit that makes the longest 1.
type rounding struct {
	exact  *mat.Dense
	panels []f32.Panel
	unit   float64
	// doubt bounds the error of a product with a rounded unit vector: 2⁻²⁴ for each
	// of d + 1 steps of the sum, each operand and the comparison, and as much again to spare.
	doubt float32
}

func round(columns *mat.Dense) *rounding {
	v, d := columns.Dims()
	r := &rounding{exact: columns, unit: 0x1p-1000, doubt: float32(d+4) * 0x1p-23}
	for j := range v {
		r.unit = max(r.unit, length(columns.RawRowView(j)))
	}
	all := make(f32.Panel, (v+f32.Lanes-1)/f32.Lanes*f32.Lanes*d)
	linalg.UseLargePages(all)
	r.panels = slices.Collect(slices.Chunk(all, f32.Lanes*d))
	lanes := f32.New(f32.Lanes, d)
	for p, panel := range r.panels {
		lanes.Rows = min(f32.Lanes, v-p*f32.Lanes)
		for j := range lanes.Rows {
			f32.Narrow(lanes.Row(j), columns.RawRowView(p*f32.Lanes+j), 1/r.unit)
		}
		linalg.FillPanel(panel, lanes)
	}
	return r
}

// stripe is how many panels are correlated at a time, to stay in the cache.
const stripe = 22 // which is even

// A screen answers a batch of queries. A pass in float32, at twice the speed,
// rules out the columns that cannot be in an answer whatever their rounding
// error. The rest are worked out in float64, so the answers are exact.
type screen struct {
	*rounding
	lists      []shortlist
	ys, scores f32.Matrix
	plain      f32.Bound // which adds nothing to a score
	// A score is wanted if it reaches high or is below low. The masks have a bit for each score.
	high, low       [f32.Lanes]float32
	above, notBelow [stripe]uint32
	pricer
	found []candidate
}

func newScreen(r *rounding, size int) *screen {
	_, d := r.exact.Dims()
	zeros := make([]float32, stripe)
	return &screen{
		rounding: r, lists: make([]shortlist, size), ys: f32.New(size, d), scores: f32.New(size, stripe*f32.Lanes),
		plain: f32.Bound{Bias: zeros, Slack: zeros, Weight: new([f32.Lanes]float32)},
	}
}

// pass makes a shortlist for each query.
func (s *screen) pass(queries []query) {
	s.ys.Rows = len(queries)
	for i, q := range queries {
		size := floats.Norm(q.y, 2)
		s.lists[i].reset(q, float32(q.floor/size/s.unit))
		f32.Narrow(s.ys.Row(i), q.y, 1/size)
		if !(size > 0 && size < math.Inf(1)) { // nothing is correlated with y
			s.lists[i].asked = 2
			clear(s.ys.Row(i))
		}
	}
	columns, _ := s.exact.Dims()
	for from := 0; from < len(s.panels); from += stripe {
		f32.Project(s.scores, s.ys, s.panels[from:min(len(s.panels), from+stripe)])
		first := from * f32.Lanes
		for i := range queries {
			s.scan(&s.lists[i], first, s.scores.Row(i)[:min(s.scores.Cols, columns-first)])
		}
	}
}

// scan adds to a list those of a stripe's scores that reach its floor, less rounding.
func (s *screen) scan(list *shortlist, first int, scores []float32) {
	above, notBelow, high, low := &s.above, &s.notBelow, &s.high, &s.low
	least := list.floor() - 2*s.doubt
	for j := range high {
		high[j], low[j] = least, -least
	}
	panels := (len(scores) + f32.Lanes - 1) / f32.Lanes
	s.plain.Reach(above[:panels], scores, high)
	if !list.nonNegative {
		s.plain.Reach(notBelow[:panels], scores, low)
		for p, mask := range notBelow {
			above[p] |= ^mask
		}
	}
	for p := 0; p < panels; p += 2 { // two masks at once halve the branches that cannot be foreseen
		for mask := uint64(above[p]) | uint64(above[p+1])<<f32.Lanes; mask != 0; mask &= mask - 1 {
			j := p*f32.Lanes + bits.TrailingZeros64(mask)
			if j >= len(scores) {
				return
			}
			list.add(first+j, scores[j])
		}
	}
}

// answer returns the answer to a query of the last pass. It is valid until the next call.
func (s *screen) answer(i int) []candidate {
	list := &s.lists[i]
	// The floor may be too high by one rounding error, and a score too low by another.
	least := list.floor() - 2*s.doubt
	s.found = s.found[:0]
	for _, e := range list.entries {
		if e.score >= least {
			s.found = append(s.found, candidate{index: int(e.index)})
		}
	}
	s.price(s.found, s.exact, list.y, list.nonNegative)
	s.found = slices.DeleteFunc(s.found, func(c candidate) bool { return c.score <= list.query.floor })
	if 4*len(s.found) > 5*list.count { // a few to spare cost less than choosing among them
		return best(s.found, list.count)
	}
	return s.found
}

// grades is the number of steps into which scores from 0 to 1 are sorted.
const grades = 2048

// A shortlist collects rounded scores. It counts them by grade, which shows
// without any sorting a score that enough of them have reached.
type shortlist struct {
	query
	entries []entry
	asked   float32 // the query's floor, in the unit of the scores
	counts  [grades + 1]int32
	// reached is how many entries are of this grade or above.
	grade, reached int
}

type entry struct {
	index int32
	score float32
}

func (l *shortlist) reset(q query, floor float32) {
	*l = shortlist{query: q, entries: l.entries[:0], asked: floor}
}

// add takes a score that is at least the floor, less rounding.
func (l *shortlist) add(index int, score float32) {
	if l.nonNegative && score < 0 {
		score = 0
	}
	score = math.Float32frombits(math.Float32bits(score) &^ (1 << 31))
	l.entries = append(l.entries, entry{int32(index), score})
	if grade := min(int(score*grades), grades); grade >= l.grade {
		l.counts[grade]++
		l.reached++
	}
}

// floor returns the query's floor or, if higher, a score that count entries have reached.
func (l *shortlist) floor() float32 {
	for l.reached-int(l.counts[l.grade]) >= l.count {
		l.reached -= int(l.counts[l.grade])
		l.grade++
	}
	return max(l.asked, float32(l.grade)/grades)
}
