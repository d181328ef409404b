package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// BoundedMean returns the mean of independent values, with its 99% interval. The mean is known to
// lie between least and greatest: 0 and 1 for an nDCG, say, and −1 and 1 for a paired difference.
//
// The interval is Student's, with the spread that one more value would bring if it
// were as low, or as high, as can be. A few equal values therefore claim no certainty.
func BoundedMean(values []float64, least, greatest float64) Estimate {
	n := float64(len(values))
	mean, variance := stat.PopMeanVariance(values, nil)
	if n < 2 {
		return Estimate{mean, least, greatest}
	}
	t := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.995)
	reach := func(extreme float64) float64 {
		return t * math.Sqrt((n*max(variance, 0)+(extreme-mean)*(extreme-mean))/(n*(n-1)))
	}
	return Estimate{mean, mean - reach(least), mean + reach(greatest)}.Clip(least, greatest)
}

// MeanRecall returns the mean of some queries' recalls at k, with its 99% interval. That is the
// interval of [BoundedMean], and never narrower than Wilson's for independent neighbours.
func MeanRecall(recalls []float64, k int) Estimate {
	e := BoundedMean(recalls, 0, 1)
	independent := Wilson(e.Value, len(recalls)*k)
	return Estimate{e.Value, min(e.Low, independent.Low), max(e.High, independent.High)}
}
