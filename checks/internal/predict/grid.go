package predict

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// A Grid is checks.Grid, which describes it.
type Grid struct {
	TrainSizes         []int
	Gammas, Bandwidths []float64
	AllClasses         bool
	Target             float64
	Classifier         Classifier
}

// A Classifier is the kind of classifier whose accuracy is forecast.
type Classifier string

// The classifiers. The empty one stands for LSSVM.
const (
	LSSVM    Classifier = "lssvm"
	Logistic Classifier = "logistic"
)

// Past these limits the scores are lost in rounding, or the grid takes minutes.
const (
	minTrainSize, maxTrainSize = 10, 1_000_000_000
	minGamma, maxGamma         = 1e-3, 1e9
	minBandwidth, maxBandwidth = 0.05, 1000.0
	maxGridValues              = 32
)

// Validate reports the first value that is out of range.
func (g Grid) Validate() error {
	if !(g.Target >= 0 && g.Target < 1) {
		return fmt.Errorf("target must be a fraction between 0 and 1, such as 0.9, not %g", g.Target)
	}
	switch g.Classifier {
	case "", LSSVM:
	case Logistic:
		if len(g.Gammas)+len(g.Bandwidths) > 0 {
			return errors.New("logistic regression takes no gamma or bandwidth: it has no kernel, and cross-validation chooses its penalty")
		}
	default:
		return fmt.Errorf("classifier must be %s or %s, not %q", LSSVM, Logistic, g.Classifier)
	}
	return cmp.Or(
		validAxis("train-size", g.TrainSizes, minTrainSize, maxTrainSize),
		validAxis("gamma", g.Gammas, minGamma, maxGamma),
		validAxis("bandwidth", g.Bandwidths, minBandwidth, maxBandwidth))
}

func validAxis[T int | float64](name string, values []T, low, high T) error {
	if len(values) > maxGridValues {
		return fmt.Errorf("%s takes at most %d values, not %d", name, maxGridValues, len(values))
	}
	for _, v := range values {
		if v < low || v > high || math.IsNaN(float64(v)) {
			return fmt.Errorf("%s must be from %v to %v, not %v", name, low, high, v)
		}
	}
	return nil
}

// gridAxis returns the different values in rising order, or else the defaults.
func gridAxis[T int | float64](values []T, defaults ...T) []T {
	if len(values) == 0 {
		return defaults
	}
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// learningCurveSizes returns 50, 100, 200, 500 and so on, up to ten times rows.
func learningCurveSizes(rows int) []int {
	sizes := []int{50, 100, 200}
	for next := 500; next <= 10*rows; next = 10 * sizes[len(sizes)-3] {
		sizes = append(sizes, next)
	}
	return sizes
}
