// Package outlier finds the damage that a set shows on its own, with no earlier
// vectors to compare it with: odd norms, one vector in many rows, near-copies and outliers.
package outlier

import (
	"math"
	"slices"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/stats"
)

// fitRows is the size of the sample that says what is usual for a set.
const fitRows = 2000

// Norms says which norms are in order for a set.
type Norms struct {
	// Usual is the norm that the rows share if Equal, and otherwise their median.
	Usual float64
	Equal bool
	// Dwarfing is the least norm of the rows that dwarf the rest, or +Inf.
	Dwarfing float64
}

const (
	// Rounding to bfloat16 or to eight bits leaves unit rows within sameNorm of
	// one norm. OtherNorm is ten times that, and far below any real mistake.
	sameNorm, otherNorm = 0.005, 0.05

	// A spike holds spikeShare of the rows near it. It is the set's norm if equalShare of all the rows have it;
	// or unitShare, at a norm of 1, which only normalising gives, unless the rows are counts.
	spikeShare, equalShare, unitShare = 0.9, 0.75, 0.1

	// Rows dwarf the rest if they are over dwarfs times the median norm, where public
	// sets reach 3.2, and also over apart times the next norm down. A heavy tail has no such gap,
	// but if it runs past extreme times the median, its rows over a tenth of that count.
	dwarfs, apart, extreme = 30, 10, 1000
)

// FitNorms returns what is in order for the rows that are finite and not zero.
func FitNorms(l *sketch.Table) Norms {
	var norms []float64
	for _, i := range l.Sample(fitRows, l.FiniteNonZero) {
		norms = append(norms, l.At(i).Norm)
	}
	fit := Norms{Usual: stats.Median(norms)}
	fit.Dwarfing = dwarfing(l, fit.Usual)
	share := func(centre, width float64) float64 {
		from, _ := slices.BinarySearch(norms, centre*(1-width))
		to, _ := slices.BinarySearch(norms, centre*(1+width))
		return float64(to-from) / float64(len(norms))
	}
	// Norms are equal if they form a spike, and not merely the top of a narrow hill.
	spike := func(centre, least float64) bool {
		in := share(centre, sameNorm)
		return len(norms) >= minRows && in >= least && in >= spikeShare*share(centre, otherNorm/2)
	}
	switch {
	case l.Step != 1 && spike(1, unitShare):
		fit.Usual, fit.Equal = 1, true
	case spike(fit.Usual, equalShare):
		fit.Equal = true
	}
	return fit
}

// dwarfing returns the norm above the lowest gap that is high and wide enough.
func dwarfing(l *sketch.Table, median float64) float64 {
	if l.Longest <= dwarfs*median {
		return math.Inf(1)
	}
	var long []float64
	below := median
	for norms := range longNorms(l, dwarfs*median) {
		below, long = max(below, norms[0]), append(long, norms[1:]...)
	}
	slices.Sort(long)
	for _, norm := range long {
		if norm > apart*below || norm > extreme/10*median && long[len(long)-1] > extreme*median {
			return norm
		}
		below = norm
	}
	return math.Inf(1)
}

// longNorms returns the greatest norm up to a limit, and then those over it.
var longNorms = sketch.Pass("long norms", func(p *sketch.Part, limit float64) []float64 {
	norms := []float64{0}
	for _, e := range p.Entries {
		if e.Norm > limit {
			norms = append(norms, e.Norm)
		} else if e.Norm > norms[0] {
			norms[0] = e.Norm
		}
	}
	return norms
})

// Odd reports whether a row's norm is out of order. That of a zero or non-finite row is not.
func (f Norms) Odd(e *sketch.Entry) bool {
	return e.Norm >= f.Dwarfing || f.Equal && e.FiniteNonZero() && math.Abs(e.Norm/f.Usual-1) > otherNorm
}

// OddIn lists the rows whose norms are out of order.
func (f Norms) OddIn(l *sketch.Table) []int {
	if !l.Reaches(f.Odd) {
		return nil
	}
	return oddNorms(l, f)
}

var oddNorms = sketch.Filter("odd norms", Norms.Odd)
