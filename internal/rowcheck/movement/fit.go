package movement

import (
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/stats"
)

const (
	// fitRows puts a median within 3% of its rank's place, 99 times in 100.
	fitRows = 2000

	// Arithmetic in another order, on another processor or in 16 bits turns a row to
	// a cosine of 0.9999 or more. Any row may turn by 2 − 2·0.9995; but where the rows
	// all point nearly one way, by no more than crowdedShare of their own
	// spread, down to the least that sketches and bfloat16 need.
	freeDistance, leastDistance, crowdedShare = 1e-3, 1e-4, 0.02

	// coarsestGrid is the most, as a share of Tau, that a grid can explain. Eight bits
	// with one scale move public sets by under 1%, and four bits by 7% or more.
	coarsestGrid = 0.025
	// Four bits move Gaussian rows by less than that, so a grid must also have fewestSteps
	// up to its largest value. Four bits have 8, and unit rows times 127 have 15 at 1,536 dimensions.
	fewestSteps = 10

	// outlying is how many times the median move is far more than the rest: four
	// times the distance, where rotations and new models give under three.
	outlying = 16

	// The tail of noise is that of one row in 1/rareNoise, as its sketch shows it, and tailRoom more for the weights' own spread.
	rareNoise, tailRoom = 1e-7, 1.25
	// Real noise differs from row to row, hence unevenNoise times the tail. Cutting to a grid adds four times
	// what rounding to it does, so noise may be cutRoom times the grid's. Under gridAlone times that, the grid explains it.
	unevenNoise, cutRoom, gridAlone = 2, 5, 1.5
	// One grid is coarser than another if its step is otherGrid times as large: a bit fewer.
	otherGrid = 2

	// someRows is the share of the rows, 100 of a full sample, that fixes a median well enough.
	someRows = 0.05
	// A move within noiseRoom times the free one may be noise, as its sketch shows it. One within untouched times is none at all.
	noiseRoom, untouched = 3, 0.1
)

// Fit returns the rule for a matching of two sets of one dimension.
func Fit(m *sketch.Matching, o Options) Rule {
	r := Rule{Scale: 1, Unit: 1, Directions: o.Directions}
	earlier := m.Was.Sample(fitRows, m.Was.FiniteNonZero)
	if len(earlier) == 0 {
		return r
	}
	r.Unit = stats.MedianOf(earlier, func(j int) float64 { return m.Was.At(j).Norm })
	var gaps, distances []float64
	for k := 1; k < len(earlier); k++ {
		e, f := m.Was.At(earlier[k-1]), m.Was.At(earlier[k])
		gaps, distances = append(gaps, sketch.Gap(e, f, r.before(e), r.before(f))), append(distances, e.Sketch.SquaredDistance(&f.Sketch))
	}
	r.Tau = stats.Median(gaps)
	r.Relative = max(leastDistance, min(freeDistance, crowdedShare*stats.Median(distances)))

	if pairs := samplePairs(m); len(pairs) > 0 {
		r.Scale = scaleOf(pairs, r.Relative)
		r.allowNoise(m, pairs, o)
	}
	return r
}

type pair struct{ now, was *sketch.Entry }

// samplePairs returns some matched rows that have a direction in both sets.
func samplePairs(m *sketch.Matching) (pairs []pair) {
	directed := func(j int) bool {
		i := m.Later(j)
		return i != sketch.None && m.Was.FiniteNonZero(j) && m.Now.FiniteNonZero(i) && !m.Edited(i)
	}
	for _, j := range m.Was.Sample(fitRows, directed) {
		pairs = append(pairs, pair{m.Now.At(m.Later(j)), m.Was.At(j)})
	}
	return pairs
}

// scaleOf returns the one factor by which the norms have changed: the median ratio, over the rows that kept their
// direction if some did. It is 1 if some rows are altogether as they were, since it is then the others that
// changed, however many they are; and if the rows that kept their direction have no factor in common.
func scaleOf(pairs []pair, free float64) float64 {
	ratio := func(p pair) float64 { return p.now.Norm / p.was.Norm }
	share := func(list []pair, scale, within float64) float64 {
		return float64(len(slices.DeleteFunc(slices.Clone(list), func(p pair) bool { return sketch.Gap(p.now, p.was, ratio(p)/scale, 1) > within }))) / float64(len(list))
	}
	steady := slices.DeleteFunc(slices.Clone(pairs), func(p pair) bool { return p.now.Sketch.SquaredDistance(&p.was.Sketch) > noiseRoom*free })
	turned := float64(len(steady)) < someRows*float64(len(pairs))
	if turned {
		steady = pairs
	}
	scale := stats.MedianOf(steady, ratio)
	if share(pairs, 1, untouched*free) >= someRows || !(scale > 0) || !stats.Finite(scale) || !turned && share(steady, scale, 2*noiseRoom*free) < 0.5 {
		return 1
	}
	return scale
}

// allowNoise widens the rule by what a grid explains, and by the median move if
// that is itself small enough to be noise.
func (r *Rule) allowNoise(m *sketch.Matching, pairs []pair, o Options) {
	freedom := float64(min(m.Now.Dims, sketch.Width))
	tail := tailRoom * distuv.ChiSquared{K: freedom}.Quantile(1-rareNoise) / freedom

	// Rounding to a step h adds h²/12 for each value.
	now, was := m.Now.Step/r.Scale/r.Unit, m.Was.Step/r.Unit
	filled := stats.MedianOf(pairs, func(p pair) float64 { return float64(max(p.now.Filled, p.was.Filled)) })
	grid := (now*now + was*was) / 12 * filled
	largest := 0.0
	for _, p := range pairs {
		largest = max(largest, p.was.Largest()/r.Unit)
	}
	if grid > coarsestGrid*r.Tau || largest < fewestSteps*max(now, was) {
		// To take up so coarse a grid, or to leave it, is a change. On it, the least noise flips a few codes.
		r.Codes = m.Now.Step == 1
		if grid = min(grid, coarsestGrid*r.Tau); max(now, was) > otherGrid*min(now, was) {
			grid, r.Coarsened = 0, now > was
		}
	}
	r.PerValue = tail * grid / max(filled, 1)

	absolute := stats.MedianOf(pairs, func(p pair) float64 { return r.Gap(p.now, p.was) })
	relative := stats.MedianOf(pairs, func(p pair) float64 { return r.Gap(p.now, p.was) / square(r.before(p.was)) })
	switch noise := relative <= noiseRoom*r.Relative || absolute <= min(cutRoom*grid, coarsestGrid*r.Tau); {
	case o.Outliers:
		r.Absolute, r.Relative = max(outlying, unevenNoise*tail)*absolute, max(r.Relative, max(outlying, unevenNoise*tail)*relative)
	case noise && absolute > gridAlone*grid:
		r.Absolute, r.Relative = unevenNoise*tail*absolute, max(r.Relative, unevenNoise*tail*relative)
	}
}

// Options say what counts as a move.
type Options struct {
	// Directions compares rows as if each had norm 1.
	Directions bool
	// Outliers counts only the rows that moved far more than the median one, however far that moved.
	Outliers bool
}
