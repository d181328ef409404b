package forecast

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A reading is a level, or a sum of multiples of levels, and each query's part in its error.
type reading struct {
	value     float64
	influence []float64
}

func (r *reading) add(weight float64, other reading) {
	if r.influence == nil {
		r.influence = make([]float64, len(other.influence))
	}
	r.value += weight * other.value
	floats.AddScaled(r.influence, weight, other.influence)
}

// variance returns that of the value, over the queries.
func (r reading) variance() float64 {
	return stat.PopVariance(r.influence, nil) / float64(len(r.influence))
}

// trust returns the weight that a drift deserves, against a normal prior about 0 of deviation [usualDrift].
func (r reading) trust() float64 {
	if r.influence == nil {
		return 0
	}
	return usualDrift * usualDrift / (usualDrift*usualDrift + r.variance())
}

// read returns the level of some recalls, and its precision if they were binomial.
func (s search) read(recalls []float64) (r reading, precision float64) {
	// Half a neighbour keeps the level finite.
	edge := 0.5 / float64(len(recalls)*s.k)
	mean := min(max(stat.Mean(recalls, nil), edge), 1-edge)
	r = reading{s.level(mean), slices.Clone(recalls)}
	steepness := s.steepness(r.value)
	floats.Scale(-1/steepness, r.influence)
	return r, steepness * steepness / (mean * (1 - mean))
}

// drift returns the slope of the level against the logarithm of the rows. It is one
// weighted fit for all the given k, with and without rescoring, each with its own intercept.
// With too few rows to read a slope off, it returns the zero reading.
func (p Pilot) drift(ks ...int) (slope reading) {
	var sum reading
	spread := 0.0
	for _, k := range ks {
		for _, rescore := range slices.Compact([]int{1, p.Rescore}) {
			logs, levels, weights := p.curve(k, k*rescore)
			centre := stat.Mean(logs, weights)
			for i, x := range logs {
				sum.add(weights[i]*(x-centre), levels[i])
				spread += weights[i] * (x - centre) * (x - centre)
			}
		}
	}
	if spread > 0 {
		slope.add(1/spread, sum)
	}
	return slope
}

// curve returns the level at each size that is large enough to lose a neighbour in, if there are two.
func (p Pilot) curve(k, found int) (logs []float64, levels []reading, weights []float64) {
	for parts := 1; parts <= Parts && p.Rows >= 2*found*parts; parts *= 2 {
		if recalls := p.Recalls(parts, k, found); recalls != nil {
			s := search{float64(p.Rows) / float64(parts), k, found}
			level, precision := s.read(recalls)
			logs, levels, weights = append(logs, math.Log(s.rows)), append(levels, level), append(weights, precision)
		}
	}
	if len(logs) < 2 {
		return nil, nil, nil
	}
	return logs, levels, weights
}

// probes returns the k whose nearest lie now about where the K nearest will lie after the growth,
// and its next two multiples, which steady the reading.
func (p Pilot) probes(growth float64) []int {
	least := min(max(int(math.Round(float64(p.K)/growth)), 1), p.K)
	return slices.DeleteFunc([]int{least, 2 * least, 3 * least}, func(k int) bool { return k > p.K })
}
