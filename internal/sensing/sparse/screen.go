package sparse

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg/f32"
)

// A rounding is the columns in fixed point, in a unit that makes the longest 1.
type rounding struct {
	exact  *mat.Dense
	panels []f32.FixedPanel
	unit   float64
	// doubt bounds the error of a product with a rounded unit vector: that of fixed
	// point, 2⁻²⁴ for each operand and the comparison, and more than as much again to spare.
	doubt float32
}

func round(columns *mat.Dense) *rounding {
	v, d := columns.Dims()
	r := &rounding{exact: columns, unit: 0x1p-1000, doubt: float32(f32.FixedError(d) + 0x1p-21)}
	for j := range v {
		r.unit = max(r.unit, length(columns.RawRowView(j)))
	}
	lanes, narrow := f32.NewFixed(f32.Lanes, d), make([]float32, d)
	for first := 0; first < v; first += f32.Lanes {
		lanes.Rows = min(f32.Lanes, v-first)
		for j := range lanes.Rows {
			f32.Narrow(narrow, columns.RawRowView(first+j), 1/r.unit)
			lanes.Set(j, narrow)
		}
		r.panels = append(r.panels, lanes.Pack()...)
	}
	return r
}

// stripe is how many panels go by before the floors are raised.
const stripe = 16

// A screen answers a batch of queries. A pass in 16-bit integers, at several times
// the speed, rules out the columns that cannot be in an answer whatever their
// rounding error. The rest are worked out in float64, so the answers are exact.
type screen struct {
	*rounding
	lists          []shortlist
	ys             f32.Fixed
	narrow, scores []float32
	// A query wants a score that is not negative once rise is added, or is negative once fall is.
	rise, fall, zeros []float32
	// The masks have a bit for each score.
	above, notBelow []uint32
	pricer
	found []candidate
}

func newScreen(r *rounding, size int) *screen {
	_, d := r.exact.Dims()
	return &screen{
		rounding: r, lists: make([]shortlist, size), ys: f32.NewFixed(size, d),
		narrow: make([]float32, d), scores: make([]float32, (size+f32.TileRows)*f32.Lanes),
		rise: make([]float32, size), fall: make([]float32, size), zeros: make([]float32, size),
		above: make([]uint32, size), notBelow: make([]uint32, size),
	}
}

// pass makes a shortlist for each query.
func (s *screen) pass(queries []query) {
	s.ys.Rows = len(queries)
	for i, q := range queries {
		size := floats.Norm(q.y, 2)
		s.lists[i].reset(q, float32(q.floor/size/s.unit))
		f32.Narrow(s.narrow, q.y, 1/size)
		if !(size > 0 && size < math.Inf(1)) { // nothing is correlated with y
			s.lists[i].asked = 2
			clear(s.narrow)
		}
		s.ys.Set(i, s.narrow)
	}
	for p := range s.panels {
		if p%stripe == 0 {
			s.raiseFloors()
		}
		s.panels[p].Mul(s.scores, s.ys)
		s.scan(p * f32.Lanes)
	}
}

func (s *screen) raiseFloors() {
	for i := range s.ys.Rows {
		least := s.lists[i].floor() - 2*s.doubt
		if s.rise[i], s.fall[i] = -least, least; s.lists[i].nonNegative {
			s.fall[i] = float32(math.Inf(1))
		}
	}
}

// scan adds to each list those of a panel's scores that reach its floor, less rounding.
func (s *screen) scan(first int) {
	columns, _ := s.exact.Dims()
	above, used := s.above[:s.ys.Rows], uint32(1<<min(f32.Lanes, columns-first)-1)
	f32.Bound{Bias: s.rise, Slack: s.zeros, Weight: &noLanes}.Reach(above, s.scores, &noLanes)
	f32.Bound{Bias: s.fall, Slack: s.zeros, Weight: &noLanes}.Reach(s.notBelow[:s.ys.Rows], s.scores, &noLanes)
	for i, mask := range above {
		for mask = (mask | ^s.notBelow[i]) & used; mask != 0; mask &= mask - 1 {
			lane := bits.TrailingZeros32(mask)
			s.lists[i].add(first+lane, s.scores[i*f32.Lanes+lane])
		}
	}
}

// noLanes is 0 in every lane.
var noLanes [f32.Lanes]float32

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
