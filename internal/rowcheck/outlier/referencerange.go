package outlier

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/stats"
)

const (
	// All but rimShare of the rows lie inside the cone, and all but shortShare fill the values that nearly every row does.
	rimShare, shortShare = 0.01, 0.02
	// Rounding leaves a few last values 0, so a row ends early only if it fills under endShare of those, less endSlack.
	endShare, endSlack = 0.9, 4
	// A new subject can lie just outside the range of norms, but not oddNorm times outside.
	oddNorm = 3
)

// ReferenceRange are the bounds within which some sound rows keep. Other rows of the same model keep within them too.
type ReferenceRange struct {
	Shortest, Longest float64
	// End is well under the number of values that nearly every row fills. Rows that are mostly zeros end in some by nature.
	End float64
	// Axis is the sum of the sketches, and Rim the product with it that 99 rows in 100 reach.
	Axis [sketch.Width]float64
	Rim  float64
}

// FitReferenceRange returns the usual of the rows that have a direction, and that keep accepts.
func FitReferenceRange(l *sketch.Table, keep func(i int) bool) ReferenceRange {
	var h ReferenceRange
	var norms, ends, along []float64
	rows := l.Sample(fitRows, func(i int) bool { return l.FiniteNonZero(i) && keep(i) })
	for _, i := range rows {
		e := l.At(i)
		norms, ends = append(norms, e.Norm), append(ends, float64(e.Filled))
		for k := range h.Axis {
			h.Axis[k] += e.Sketch.At(k)
		}
	}
	for _, i := range rows {
		along = append(along, h.along(l.At(i)))
	}
	h.Shortest, h.Longest, h.Rim = stats.Quantile(norms, 0), stats.Quantile(norms, 1), stats.Quantile(along, rimShare)
	if !l.Sparse {
		h.End = endShare*stats.Quantile(ends, shortShare) - endSlack
	}
	return h
}

func (h *ReferenceRange) along(e *sketch.Entry) float64 {
	var sketch [sketch.Width]float64
	spell(sketch[:], e, 1)
	return floats.Dot(sketch[:], h.Axis[:])
}

// OddNorm reports whether a row is three times too long or too short, or was normalised where the others were not.
func (h *ReferenceRange) OddNorm(e *sketch.Entry) bool {
	normalised := math.Abs(e.Norm-1) < sameNorm && h.OutOfRange(e)
	return e.FiniteNonZero() && (normalised || e.Norm > oddNorm*h.Longest || oddNorm*e.Norm < h.Shortest)
}

// OutOfRange reports whether a row is longer or shorter than any of the others, by more than rounding.
func (h *ReferenceRange) OutOfRange(e *sketch.Entry) bool {
	return e.FiniteNonZero() && (e.Norm > (1+otherNorm)*h.Longest || (1+otherNorm)*e.Norm < h.Shortest)
}

// EndsEarly reports whether a dense row ends in more zeros than the others do.
func (h *ReferenceRange) EndsEarly(e *sketch.Entry) bool {
	return e.FiniteNonZero() && float64(e.Filled) <= h.End
}

// Outside reports whether a row's sketch lies outside the cone of the others. It is a hint, which a [Cloud] can confirm.
func (h *ReferenceRange) Outside(e *sketch.Entry) bool {
	return e.FiniteNonZero() && h.along(e) < h.Rim
}

// HasCone reports whether nearly every random direction lies outside the rows' cone.
func (h *ReferenceRange) HasCone() bool {
	const deviations = 1.64 // of a random sketch along the axis, which 95 in 100 stay under
	return h.Rim > deviations*floats.Norm(h.Axis[:], 2)/math.Sqrt(sketch.Width)
}

// OddNormsIn lists the rows with an [ReferenceRange.OddNorm].
func (h *ReferenceRange) OddNormsIn(l *sketch.Table) []int {
	if !l.Reaches(h.OutOfRange) {
		return nil
	}
	return oddNormsIn(l, h)
}

// EndingEarlyIn lists the rows that end early.
func (h *ReferenceRange) EndingEarlyIn(l *sketch.Table) []int {
	if !l.Reaches(h.EndsEarly) {
		return nil
	}
	return endingEarlyIn(l, h)
}

var (
	oddNormsIn    = sketch.Filter("norms far out of range", (*ReferenceRange).OddNorm)
	endingEarlyIn = sketch.Filter("rows that end early", (*ReferenceRange).EndsEarly)
)
