package diagnose

import (
	"fmt"
	"math"
	"slices"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/stats"
)

// overflow charges the rows whose earlier values lie past a wall that the present ones stop at.
func (m moves) overflow() {
	if len(m.open()) == 0 {
		return
	}
	wall := 0.0
	for i := range m.Now.Len() {
		if m.Now.Directed(i) {
			wall = max(wall, m.Now.At(i).Largest())
		}
	}
	// Values that wrap make a row shorter, so Scale falls short, and some rows seem to be just under the wall.
	past := func(share float64) []int {
		return filter(m.open(), func(i int) bool { _, was := m.Pair(i); return was.Largest()*m.Scale > share*wall })
	}
	rows := past(0.7)
	integer := m.Now.Step > 0 && slices.ContainsFunc([]float64{1 << 7, 1 << 8, 1 << 15, 1 << 16}, func(limit float64) bool {
		return math.Abs(wall/m.Now.Step/limit-1) < 0.02
	})
	clipped := filter(rows, func(i int) bool { return m.Now.At(i).Largest() > 0.998*wall })
	const wrapped = "some values did not fit their integers, and wrapped around"
	// If every row was scaled to the wall, none was ever past it.
	switch {
	case len(past(1.01)) == 0 || 3*len(past(0.995)) < len(rows):
	case integer && stats.MedianOf(rows, m.turn) > 0.7:
		m.bring(Overflow, rows, wrapped, m.cosine)
	case len(clipped) >= max(5, len(rows)*4/5):
		m.bring(Overflow, rows, fmt.Sprintf("values past ±%.3g were clipped", wall), m.cosine)
	case integer:
		m.bring(Overflow, rows, wrapped, m.cosine)
	}
}

// coarsened charges the rows that were rounded to too few bits, if they moved no further than that would take them.
func (m moves) coarsened() {
	rows := filter(m.open(), m.Now.Directed)
	signs := filter(rows, func(i int) bool { now, was := m.Pair(i); return level(now) < 1.01 && level(was) > 1.1 })
	what := "the values were rounded to too few levels"
	// A placeholder with one value throughout has that level too.
	differs := func(i int) bool { return m.Now.At(i).Sketch != m.Now.At(signs[0]).Sketch }
	if 2*len(signs) > len(rows) && slices.ContainsFunc(signs, differs) {
		rows, what = signs, "only the signs of the values are left"
	} else if !m.Coarsened {
		return
	}
	if turn := stats.MedianOf(rows, m.turn); turn < 1.5 {
		m.bring(RowsChanged, rows, what+", at a cosine of about "+Cosine(turn)+"; verify compress says what that costs a search", m.cosine)
	}
}

// lengths charges the rows that kept their direction.
func (m moves) lengths() {
	stretch := func(i int) float64 { return m.Stretch(m.Pair(i)) }
	rows := filter(m.open(), func(i int) bool {
		now, was := m.Pair(i)
		// Half of the move or more must be in the length, or any small turn would do.
		longer := math.Log(stretch(i))
		return was.Directed() && m.turn(i) <= min(m.AllowedTurn(now, was), longer*longer)
	})
	factors := make([]float64, len(rows))
	for k, i := range rows {
		factors[k] = stretch(i) * m.Scale
	}
	what := "the direction is kept, but the norm is " + span(stats.Quantile(factors, 0), stats.Quantile(factors, 1)) + " times what it was"
	if span(m.Scale, m.Scale) != "1" {
		what += fmt.Sprintf(", where the other rows' is %.3g times", m.Scale)
	}
	m.bring(Lengths, rows, what, func(i int) string { return fmt.Sprintf("%.3g times its earlier norm", stretch(i)*m.Scale) })
}

func span(low, high float64) string {
	if from, to := fmt.Sprintf("%.3g", low), fmt.Sprintf("%.3g", high); from != to {
		return from + " to " + to
	}
	return fmt.Sprintf("%.3g", low)
}

// level returns a dense row's largest value over its root mean square: 1 if
// only signs are left, √3 for uniform random numbers, and over 2 for 64 Gaussian ones.
func level(e *sketch.Entry) float64 { return e.Largest() * math.Sqrt(float64(e.Filled)) / e.Length }

// noise charges the rows that have lost their direction, and whose values are not those of any model.
func (m moves) noise() {
	// Bytes in the wrong order, or of another type, have a random exponent.
	wild := filter(m.open(), func(i int) bool {
		now, was := m.Pair(i)
		return now.Directed() && was.Directed() && m.turn(i) > 0.7 && math.Abs(math.Log10(m.Stretch(now, was))) > 4
	})
	m.bring(Strays, wild, "the direction is lost, and the length is off by over 10,000 times, as when bytes are misread", m.cosine)

	uniform := filter(m.open(), func(i int) bool { return math.Abs(level(m.Now.At(i))/math.Sqrt(3)-1) < 0.15 })
	before := stats.MedianOf(uniform, func(i int) float64 { _, was := m.Pair(i); return level(was) })
	if s := m.shapeOf(uniform); 2*len(uniform) > len(m.open()) && before > 2.2 && !s.related() && s.distances == 0 && s.spread > 0.1 {
		m.bring(Strays, uniform, "the values are spread evenly, as uniform random numbers are, and unrelated to the earlier ones", m.cosine)
	}
}
