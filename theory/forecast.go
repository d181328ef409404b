package theory

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// PilotScores are a machine's scores of rows that it was not trained on, for
// the classes labelled −1 and +1. The scores need not be normal.
type PilotScores struct {
	Scores [2][]float64
	// Noise is each score's variance over training sets.
	Noise [2][]float64
}

// A Forecast is what becomes of a machine's scores when its noise is scaled.
type Forecast struct {
	// Gap is the distance between the classes' mean scores, and Spread their
	// pooled standard deviation.
	Gap, Spread float64
	// Threshold is Fisher's: the best for two normal laws of that spread, in the
	// pilot's proportions. It is never over six spreads from their midpoint.
	Threshold float64
	// Recall is the share of each class on its own side of Threshold.
	Recall [2]float64
	// Excess is how much less sure the probit of the accuracy is, as a variance,
	// than it would be from scoring the pilot's rows with a fixed machine.
	Excess float64
}

// Forecast returns the scores' fate when their noise is multiplied by ratio.
// The scores of each class must not be all the same.
//
// More noise is added row by row, as a normal law. Noise is taken away by
// drawing each class towards its mean. Either way at least 1/√M of the variance
// is spread as a normal law, which steadies the count of M rows.
func (p PilotScores) Forecast(ratio float64) Forecast {
	var mean, variance, noise, next, share [2]float64
	m := float64(len(p.Scores[0]) + len(p.Scores[1]))
	for a, scores := range p.Scores {
		mean[a], variance[a] = stat.MeanVariance(scores, nil)
		noise[a] = min(stat.Mean(p.Noise[a], nil), variance[a])
		next[a] = variance[a] + (ratio-1)*noise[a]
		share[a] = float64(len(scores)) / m
	}
	pool := func(v [2]float64) float64 { return share[0]*v[0] + share[1]*v[1] }
	f := Forecast{Gap: mean[1] - mean[0], Spread: math.Sqrt(pool(next))}
	odds := math.Log(share[0] / share[1])
	f.Threshold = (mean[0] + mean[1]) / 2
	if odds != 0 {
		f.Threshold += odds * f.Spread / max(f.Gap/f.Spread, math.Abs(odds)/6)
	}

	for a, side := range [2]float64{-1, 1} {
		added := max(next[a]-variance[a], next[a]/math.Sqrt(m))
		shrink, typical := math.Sqrt((next[a]-added)/variance[a]), stat.Mean(p.Noise[a], nil)
		for i, score := range p.Scores[a] {
			margin := side * (mean[a] + shrink*(score-mean[a]) - f.Threshold)
			f.Recall[a] += distuv.UnitNormal.CDF(margin / math.Sqrt(added*p.Noise[a][i]/typical))
		}
		f.Recall[a] /= float64(len(p.Scores[a]))
	}

	// The gap is a U-statistic of degree 2. Its linear part comes from the
	// scores' noiseless variance, which also moves the spread, and the rest from
	// the noise. A fixed machine has signal = 1 and no noise.
	signal := (pool(variance) - pool(noise)) / pool(next)
	inflation := signal*(2-signal)*(2-signal) + 2*pool(noise)/pool(next)
	f.Excess = max(0, inflation-1) / (4 * share[0] * share[1] * m)
	return f
}
