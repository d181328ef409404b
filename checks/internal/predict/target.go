package predict

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/embedverify/internal/stats"
)

// targetSizes are the training sizes at which a target is sought. At a million
// rows, next to none of the noise of a pilot's fit is left.
func targetSizes() []int { return append([]int{minTrainSize, 20}, learningCurveSizes(100_000)...) }

// docs/predict.md names the sets that gave these.
const (
	// promiseErrors is the normal quantile of nine in ten.
	promiseErrors = 1.28
	// trainingScatter/√n is the standard deviation of the probit of the accuracy, over training sets of n independent rows.
	trainingScatter = 0.7
	// searchOptimism is how many standard errors the best forecast of a search over settings is too high, for unlimited rows.
	searchOptimism = 0.7
)

// optimism returns how far the best forecast of a search is too high, in the probit. A small classifier's errors come mostly from
// noise that is computed, so there is little luck to select. The larger it is, the more its forecast rests on the pilot's own scores.
func (f forecast) optimism(pilotSize int) float64 {
	return searchOptimism * probitError(f.accuracy) * float64(f.size) / float64(f.size+pilotSize)
}

// probitError returns the standard error of the probit of an accuracy, from the lower half of its interval.
func probitError(accuracy stats.Estimate) float64 {
	return (probit(accuracy.Value, maxTrainSize) - probit(accuracy.Low, maxTrainSize)) / stats.Z99
}

// promise returns the accuracy that one classifier, trained on so many independent rows, reaches nine times in ten.
func promise(accuracy stats.Estimate, rows float64) float64 {
	margin := promiseErrors * math.Hypot(probitError(accuracy), trainingScatter/math.Sqrt(rows))
	return distuv.UnitNormal.CDF(probit(accuracy.Value, maxTrainSize) - margin)
}

// A curve holds the best classifier of each of the targetSizes.
type curve []forecast

// reaches returns the fewest rows at which a metric of the curve is at least target, rounded up to two digits.
// Between two sizes, the metric is taken as linear in their logarithm. With no such size, it returns +Inf.
func (c curve) reaches(target float64, metric func(forecast) float64) float64 {
	for k, f := range c {
		if metric(f) < target {
			continue
		}
		rows := float64(f.size)
		if k > 0 {
			last := c[k-1]
			rows *= math.Pow(float64(last.size)/rows, (metric(f)-target)/(metric(f)-metric(last)))
		}
		return roundedUp(rows)
	}
	return math.Inf(1)
}

// roundedUp keeps two digits.
func roundedUp(v float64) float64 {
	step := math.Pow(10, math.Floor(math.Log10(v))-1)
	return math.Ceil(v/step) * step
}
