package ridge

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// PilotScores are a classifier's scores of M rows that it was not trained on, for
// the classes labelled −1 and +1. The scores need not be normal.
type PilotScores struct {
	Scores [2][]float64
	// Noise is each score's variance over training sets.
	Noise [2][]float64
	// Luck is how far the noise in these very scores may be from its mean, as a
	// share of it: √(2/d), if the noise has d effective directions. When noise is
	// taken away, the variance that stays is at least that share of it.
	Luck float64
	// Effect is the design effect of the rows' groups. Zero stands for 1, independent rows.
	Effect float64
}

// A Forecast is what becomes of a classifier's scores when its noise is scaled.
type Forecast struct {
	// Gap is the distance between the classes' mean scores, and Spread their
	// pooled standard deviation.
	Gap, Spread float64
	// Threshold is the one to use, for classes in the pilot's proportions.
	Threshold float64
	// Recall is the share of each class on its own side of Threshold.
	Recall []float64
	// Excess is how much less sure the probit of the accuracy is, as a variance,
	// than it would be from scoring the pilot's rows with a fixed classifier.
	Excess float64
}

// Forecast returns the scores' fate when their noise is multiplied by ratio.
// The scores of each class must not be all the same.
//
// The threshold starts from Fisher's, which is the best for two normal laws of
// one spread, held within six spreads of their midpoint. It then moves by u
// spreads, in tenths, for as long as that gains more than 15u² of the M rows:
// the best threshold for the pilot itself would follow the pilot's luck.
func (p PilotScores) Forecast(ratio float64) Forecast {
	m := float64(len(p.Scores[0]) + len(p.Scores[1]))
	a, b := scale(p.Scores[0], p.Noise[0], ratio, p.Luck), scale(p.Scores[1], p.Noise[1], ratio, p.Luck)
	share := float64(len(p.Scores[1])) / m
	m /= max(1, p.Effect)
	pool := func(first, second float64) float64 { return (1-share)*first + share*second }
	next := pool(a.next, b.next)
	f := Forecast{Gap: b.mean - a.mean, Spread: math.Sqrt(next)}

	fisher := (a.mean + b.mean) / 2
	if odds := math.Log((1 - share) / share); odds != 0 {
		fisher += odds * f.Spread / max(f.Gap/f.Spread, math.Abs(odds)/6)
	}
	merit := func(u float64) float64 {
		t, smooth := fisher+u*f.Spread, min(1, 2*math.Pow(m, -0.4)) // the rate at which densities are smoothed
		return pool(a.below(t, smooth), 1-b.below(t, smooth)) - 15*u*u/m
	}
	u, best := 0.0, merit(0)
	for _, step := range [2]float64{-0.1, 0.1} {
		for further := merit(u + step); further > best; further = merit(u + step) {
			u, best = u+step, further
		}
	}
	f.Threshold = fisher + u*f.Spread
	f.Recall = []float64{a.below(f.Threshold, 1/math.Sqrt(m)), 1 - b.below(f.Threshold, 1/math.Sqrt(m))}
	f.Excess = excess(pool(a.variance, b.variance), pool(a.noise, b.noise), next) / (4 * share * (1 - share) * m)
	return f
}

// excess returns Forecast.Excess times the number of rows, for classes of equal size.
//
// The gap is a U-statistic of degree 2, whose variance has a part from the
// scores' noiseless variance and a part from their noise. The spread moves
// with it, which the last factor allows for. A fixed classifier has inflation 1.
func excess(variance, noise, next float64) float64 {
	signal := (variance - noise) / next
	inflation := (signal + noise/next/2) * (2 - signal) * (2 - signal)
	return max(0, inflation-1)
}

// A scaledClass is the scores of one class, with their noise scaled.
type scaledClass struct {
	scores, noises []float64
	// Noise is the part of the variance that is scaled, and next the variance after.
	mean, variance, noise, next float64
}

func scale(scores, noises []float64, ratio, luck float64) scaledClass {
	c := scaledClass{scores: scores, noises: noises}
	c.mean, c.variance = stat.MeanVariance(c.scores, nil)
	c.noise = min(stat.Mean(c.noises, nil), c.variance)
	if ratio < 1 {
		c.noise = min(c.noise, c.variance/(1+luck))
	}
	c.next = c.variance + (ratio-1)*c.noise
	return c
}

// below returns the share of scores under t.
func (c scaledClass) below(t, smooth float64) (share float64) {
	for _, z := range c.above(t, smooth) {
		share += distuv.UnitNormal.CDF(-z)
	}
	return share / float64(len(c.scores))
}

// above returns the probit of each row's chance to score over t. More noise is
// added row by row, as a normal law; noise is taken away by drawing the scores
// towards their mean. Either way, at least the share smooth of the variance is
// spread as a normal law, which steadies a count.
func (c scaledClass) above(t, smooth float64) []float64 {
	added := max(c.next-c.variance, smooth*c.next)
	shrink, perNoise := math.Sqrt((c.next-added)/c.variance), added/stat.Mean(c.noises, nil)
	probits := make([]float64, len(c.scores))
	for i, score := range c.scores {
		probits[i] = (c.mean + shrink*(score-c.mean) - t) / math.Sqrt(perNoise*c.noises[i])
	}
	return probits
}
