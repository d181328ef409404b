// Package stats holds the intervals and distances between laws that the checks share.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Z99 is the half-width of a normal 99% interval, in standard deviations.
const Z99 = 2.5758293035489

// An Estimate is a value within its interval.
type Estimate struct{ Value, Low, High float64 }

// Around returns value ± half.
func Around(value, half float64) Estimate { return Estimate{value, value - half, value + half} }

// AroundLog returns a positive value whose logarithm is known to ± half.
func AroundLog(value, half float64) Estimate {
	return Estimate{value, value * math.Exp(-half), value * math.Exp(half)}
}

// Max returns the estimate of the larger of two values.
func (e Estimate) Max(o Estimate) Estimate {
	return Estimate{max(e.Value, o.Value), max(e.Low, o.Low), max(e.High, o.High)}
}

// Minus returns the estimate of e − x.
func (e Estimate) Minus(x float64) Estimate { return Estimate{e.Value - x, e.Low - x, e.High - x} }

// Abs returns the estimate of the absolute value.
func (e Estimate) Abs() Estimate {
	return Estimate{math.Abs(e.Value), max(0, e.Low, -e.High), max(e.High, -e.Low)}
}

// Clip confines the estimate to [low, high].
func (e Estimate) Clip(low, high float64) Estimate {
	clip := func(x float64) float64 { return min(max(x, low), high) }
	return Estimate{clip(e.Value), clip(e.Low), clip(e.High)}
}

// Shortfall returns the estimate of how far e is below target, or 0 if it is not.
func (e Estimate) Shortfall(target float64) Estimate {
	return Estimate{target - e.Value, target - e.High, target - e.Low}.Clip(0, math.Inf(1))
}

// Wilson returns a share of n trials with Wilson's 99% score interval.
func Wilson(share float64, n int) Estimate {
	k := Z99 * Z99 / float64(n)
	centre := (share + k/2) / (1 + k)
	half := math.Sqrt(k*share*(1-share)+k*k/4) / (1 + k)
	return Estimate{share, min(share, centre-half), max(share, centre+half)}.Clip(0, 1)
}

// Student returns the half-width, in sample standard deviations, of the 99%
// interval for one more draw from the normal law that gave n draws.
func Student(n int) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile(0.995) * math.Sqrt(1+1/float64(n))
}

// Jackknife returns the standard error of a statistic from its leave-one-out values.
func Jackknife(leaveOneOut []float64) float64 {
	return math.Sqrt(float64(len(leaveOneOut)-1) * max(0, stat.PopVariance(leaveOneOut, nil)))
}

// Finite reports whether x is neither NaN nor infinite.
func Finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// With under fewEvents wrong rows, Wilson's upper limit misses over 2% of the time, so that of Clopper and Pearson is taken.
const fewEvents = 10

// LeaveOneOutShare returns a leave-one-out accuracy on n rows with its interval.
// Each row is in the others' training set, which adds up to φ(z)²/n to the
// binomial variance, where z is the accuracy's probit.
func LeaveOneOutShare(a, n float64) Estimate {
	if a > 0 && a < 1 {
		n /= 1 + math.Pow(distuv.UnitNormal.Prob(distuv.UnitNormal.Quantile(a)), 2)/(a*(1-a))
	}
	n = max(1, math.Floor(n))
	e := Wilson(a, int(n))
	if wrong := (1 - a) * n; wrong > 0 && wrong < fewEvents {
		e.High = max(e.High, exactHigh(n-wrong, wrong))
	}
	return e
}
