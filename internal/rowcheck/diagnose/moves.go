package diagnose

import (
	"fmt"
	"math"
	"slices"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/rowcheck/movement"
	"example.com/embedverify/internal/rowcheck/outlier"
)

// moves adds findings about the rows that moved.
type moves struct {
	*movement.Comparison
	diagnosis *Diagnosis
}

// Certain blames the moved rows that are damaged beyond doubt: empty ones, and those with another id's vector.
func (d *Diagnosis) Certain(c *movement.Comparison) {
	m := moves{c, d}
	m.emptied()
	m.wrongIDs()
}

// Moved blames the rows that moved in some way that has a name. Evidence
// that a single row can give comes first, and then that of the rest together.
func (d *Diagnosis) Moved(c *movement.Comparison) {
	m := moves{c, d}
	d.moved = c
	m.emptied()
	m.coarsened()
	// A fallback is one vector or a few. Many, each in a few rows, are more likely those of other ids.
	const fewVectors = 20
	clumps := outlier.Clumps(m.Now, m.Moved)
	if len(clumps) > fewVectors {
		m.wrongIDs()
		m.oneVector(clumps)
	} else {
		m.oneVector(clumps)
		m.wrongIDs()
	}
	m.overflow()
	m.noise()
	m.lengths()
	m.deadDims()
	for _, rows := range m.bySize(m.open()) {
		if cause, what := m.shapeOf(rows).cause(); cause != RowsChanged {
			m.add(cause, rows, what, m.cosine)
		}
	}
}

// Turned reports whether a row has moved, and more by its direction than by its norm.
func (d *Diagnosis) Turned(i int) bool {
	if d.moved == nil || !d.moved.IsMoved(i) {
		return false
	}
	m := moves{d.moved, d}
	return m.turn(i) > math.Pow(math.Log(m.Stretch(m.Pair(i))), 2)
}

// Changed blames the rows that moved in a way that no other cause explains.
func (d *Diagnosis) Changed(c *movement.Comparison) {
	m := moves{c, d}
	if rows := filter(m.open(), func(i int) bool { _, was := m.Pair(i); return was.FiniteNonZero() }); len(rows) > 0 {
		m.add(RowsChanged, rows, m.shapeOf(rows).change(), m.cosine)
	}
}

func (m moves) open() []int { return m.diagnosis.Open(m.Moved) }

func (m moves) add(cause Cause, rows []int, what string, detail func(int) string) {
	m.diagnosis.Add(Finding{Cause: cause, Rows: rows, What: what, Detail: detail, Unseen: slices.Concat(m.Batch, m.Unfit)}.AmongMatched(m.Matching))
}

// spread blames the moved rows that show a sign, and with them the rows that
// show it and have no earlier vector: new ones, and those that a stored summary lacks. All lists the rows with the sign.
func (m moves) spread(c Finding, sign func(*sketch.Entry) bool, all func() []int) {
	if slices.ContainsFunc(m.open(), func(i int) bool { return sign(m.Now.At(i)) }) {
		c.Rows = filter(all(), func(i int) bool { return !m.IsStill(i) })
		m.diagnosis.Add(c)
	}
}

// turn estimates 2 − 2·cosine between a row and its earlier self. The error of a
// projection is in proportion to the distance, so for a wide angle the sketches' own is closer.
func (m moves) turn(i int) float64 {
	now, was := m.Pair(i)
	var origin sketch.Sketch
	turn, a, b := now.Sketch.SquaredDistance(&was.Sketch), now.Sketch.SquaredDistance(&origin), was.Sketch.SquaredDistance(&origin)
	if turn > Unrelated && a*b > 0 {
		return 2 - (a+b-turn)/math.Sqrt(a*b)
	}
	return turn
}

func (m moves) cosine(i int) string {
	if _, was := m.Pair(i); !was.FiniteNonZero() {
		return "was all zeros"
	}
	return "cosine with its earlier vector is about " + Cosine(m.turn(i))
}

// Unrelated is the squared distance between directions, at a cosine of a half, past which a vector is no version of the other.
const Unrelated = 1

// Cosine shows 1 − turn/2, to the digit that tells it from 1.
func Cosine(turn float64) string {
	digits := max(1, min(6, math.Ceil(-math.Log10(turn/2))+1))
	const noise = 0.05 // of a cosine that sketches give
	if math.Abs(1-turn/2) < noise {
		return "0"
	}
	return fmt.Sprintf("%.*f", int(digits), max(-1, 1-turn/2))
}

func (m moves) emptied() {
	notFinite, zero := func(e *sketch.Entry) bool { return !e.Finite() }, func(e *sketch.Entry) bool { return e.Norm == 0 }
	m.spread(NotFinite(nil), notFinite, func() []int { return m.Now.Empties(notFinite) })
	m.spread(Zero(nil), zero, func() []int { return m.Now.Empties(zero) })
}

// oneVector blames the rows that have become one vector, and were not one before.
func (m moves) oneVector(clumps []outlier.Clump) {
	for _, c := range clumps {
		rows := filter(m.open(), func(i int) bool { return c.Holds(m.Now.At(i)) })
		if len(rows) < outlier.FewestInClump {
			continue
		}
		_, first := m.Pair(rows[0])
		before := c.About(first)
		together := filter(rows, func(i int) bool { _, was := m.Pair(i); return before.Holds(was) })
		// A shuffle moves the repeats of one text to other ids, but makes no more of them.
		if 2*len(together) < len(rows) && len(rows) > 2*len(c.Scaled(m.Scale).In(m.Was)) {
			m.spread(Shared(nil), c.Holds, func() []int { return c.In(m.Now) })
		}
	}
}
