package diagnose

import (
	"fmt"
	"math"
	"slices"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/stats"
)

const (
	// Values that wrap make a row shorter, so the scale falls short: a row may have overflowed if it had a value past nearLimit of the limit.
	nearLimit = 0.7
	// A row is at the limit within the rounding of its stored peak, and past it by more than that.
	atLimit, reachesLimit, pastLimit = 0.998, 0.995, 1.01
	// Overflow explains the moves if a third of those rows reached the limit, and clipping if clippedShare, and fewestClipped, now stop at it.
	reachedShare, clippedShare, fewestClipped = 1.0 / 3, 0.8, 5
	// The limit is an integer type's if it is within sameLimit of one: 127 is taken for 128.
	sameLimit = 0.02

	// A row's crest factor is under signsCrest if only signs are left, and was over notSigns before.
	signsCrest, notSigns = 1.01, 1.1
	// Rounding to signs leaves a cosine of 0.8, and never a squared distance past mostByRounding.
	mostByRounding = 1.5
	// Uniform numbers have a crest factor within nearUniform of √3, and a model's have one over modelCrest.
	nearUniform, modelCrest = 0.15, 2.2
	// Misread bytes have a random exponent, so their norm is off by over wildDecades powers of ten.
	wildDecades = 4
)

// overflow blames the rows whose earlier values lie past a limit that the present ones stop at.
func (m moves) overflow() {
	if len(m.open()) == 0 {
		return
	}
	limit := 0.0
	for largest := range largestValue(m.Now, struct{}{}) {
		limit = max(limit, largest)
	}
	past := func(share float64) []int {
		return filter(m.open(), func(i int) bool { _, was := m.Pair(i); return was.Largest()*m.Scale > share*limit })
	}
	rows := past(nearLimit)
	integer := m.Now.Step > 0 && slices.ContainsFunc([]float64{1 << 7, 1 << 8, 1 << 15, 1 << 16}, func(top float64) bool {
		return math.Abs(limit/m.Now.Step/top-1) < sameLimit
	})
	clipped := filter(rows, func(i int) bool { return m.Now.At(i).Largest() > atLimit*limit })
	const wrapped = "some values did not fit their integers, and wrapped around"
	// If every row was scaled to the limit, none was ever past it.
	switch {
	case len(past(pastLimit)) == 0 || float64(len(past(reachesLimit))) < reachedShare*float64(len(rows)):
	case integer && stats.MedianOf(rows, m.turn) > lostDirection:
		m.add(Overflow, rows, wrapped, m.cosine)
	case len(clipped) >= max(fewestClipped, int(clippedShare*float64(len(rows)))):
		m.add(Overflow, rows, fmt.Sprintf("values past ±%.3g were clipped", limit), m.cosine)
	case integer:
		m.add(Overflow, rows, wrapped, m.cosine)
	}
}

var largestValue = sketch.Pass("largest value", func(p *sketch.Part, _ struct{}) (largest float64) {
	for _, e := range p.Entries {
		if e.FiniteNonZero() {
			largest = max(largest, e.Largest())
		}
	}
	return largest
})

// coarsened blames the rows that were rounded to too few bits, if they moved no further than that would take them.
func (m moves) coarsened() {
	rows := filter(m.open(), m.Now.FiniteNonZero)
	signs := filter(rows, func(i int) bool { now, was := m.Pair(i); return crest(now) < signsCrest && crest(was) > notSigns })
	what := "the values were rounded to too few levels"
	// A placeholder with one value throughout has that crest factor too.
	differs := func(i int) bool { return m.Now.At(i).Sketch != m.Now.At(signs[0]).Sketch }
	if 2*len(signs) > len(rows) && slices.ContainsFunc(signs, differs) {
		rows, what = signs, "only the signs of the values are left"
	} else if !m.Coarsened {
		return
	}
	if turn := stats.MedianOf(rows, m.turn); turn < mostByRounding {
		m.add(RowsChanged, rows, what+", at a cosine of about "+Cosine(turn)+"; verify compress says what that costs a search", m.cosine)
	}
}

// lengths blames the rows that kept their direction.
func (m moves) lengths() {
	stretch := func(i int) float64 { return m.Stretch(m.Pair(i)) }
	rows := filter(m.open(), func(i int) bool {
		now, was := m.Pair(i)
		// Half of the move or more must be in the norm, or any small turn would do.
		longer := math.Log(stretch(i))
		return was.FiniteNonZero() && m.turn(i) <= min(m.AllowedDistance(now, was), longer*longer)
	})
	factors := make([]float64, len(rows))
	for k, i := range rows {
		factors[k] = stretch(i) * m.Scale
	}
	what := "the direction is kept, but the norm is " + span(stats.Quantile(factors, 0), stats.Quantile(factors, 1)) + " times what it was"
	if span(m.Scale, m.Scale) != "1" {
		what += fmt.Sprintf(", where the other rows' is %.3g times", m.Scale)
	}
	m.add(Lengths, rows, what, func(i int) string { return fmt.Sprintf("%.3g times its earlier norm", stretch(i)*m.Scale) })
}

func span(low, high float64) string {
	if from, to := fmt.Sprintf("%.3g", low), fmt.Sprintf("%.3g", high); from != to {
		return from + " to " + to
	}
	return fmt.Sprintf("%.3g", low)
}

// crest returns a dense row's crest factor, its largest value over its root mean square: 1 if
// only signs are left, √3 for uniform random numbers, and over 2 for 64 Gaussian ones.
func crest(e *sketch.Entry) float64 { return e.Largest() * math.Sqrt(float64(e.Filled)) / e.Norm }

// noise blames the rows that have lost their direction, and whose values are not those of any model.
func (m moves) noise() {
	wild := filter(m.open(), func(i int) bool {
		now, was := m.Pair(i)
		return now.FiniteNonZero() && was.FiniteNonZero() && m.turn(i) > lostDirection && math.Abs(math.Log10(m.Stretch(now, was))) > wildDecades
	})
	m.add(Strays, wild, "the direction is lost, and the norm is off by over 10,000 times, as when bytes are misread", m.cosine)

	uniform := filter(m.open(), func(i int) bool { return math.Abs(crest(m.Now.At(i))/math.Sqrt(3)-1) < nearUniform })
	before := stats.MedianOf(uniform, func(i int) float64 { _, was := m.Pair(i); return crest(was) })
	if s := m.shapeOf(uniform); 2*len(uniform) > len(m.open()) && before > modelCrest && !s.related() && s.distances == 0 && s.spread > collapsedSpread {
		m.add(Strays, uniform, "the values are spread evenly, as uniform random numbers are, and unrelated to the earlier ones", m.cosine)
	}
}
