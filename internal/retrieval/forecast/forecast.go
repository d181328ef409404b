// Package forecast gives a codec's recall on a corpus of another size than the one measured.
//
// Each measured recall is turned into a level: the logarithm of the noise, relative
// to the spread of the scores, that would give that recall if scores were normal. For
// normal scores the level is the same at every size. For real ones it drifts with the
// logarithm of the rows, and the forecast carries that drift on.
//
// The drift is not read off recall@k in smaller corpora, which tells of the past.
// The k nearest in a corpus g times as large lie where the k/g nearest lie now, so
// it is read off recall@(k/g) as the pilot grows from a quarter to the whole.
//
// The package sees only recalls, and shares no code with the search that measures them.
package forecast

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/stats"
)

// Parts is the most parts that a pilot is cut into.
const Parts = 4

// MinRows returns the rows that a pilot needs for a forecast of recall@k.
func MinRows(k int) int { return max(40, Parts*k) }

// A Pilot is what is known of one codec, with one rescoring factor, on the rows at hand.
type Pilot struct {
	Rows, K, Rescore int
	// Recall is the measured recall@K, with its interval.
	Recall stats.Estimate
	// Recalls returns each query's recall@k among the best found, as a mean over 1, 2
	// or 4 random parts of the rows. It returns nil if a part has too few rows.
	Recalls func(parts, k, found int) []float64
	// A codec with even levels coarsens as more rows widen its ranges. Widening is its
	// step on all the rows over that on a quarter, and Rounding the share of its
	// errors' variance that is due to the step. Rounding is 0 for other codecs.
	Widening, Rounding float64
	// Training is nil for a codec that fits no vectors to the rows.
	Training *Training
}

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
func (p Pilot) drift(ks ...int) (slope reading, known bool) {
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
	if spread == 0 {
		return reading{}, false
	}
	slope.add(1/spread, sum)
	return slope, true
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

// probes returns the k whose nearest lie now about where the K nearest will lie after the growth.
func (p Pilot) probes(growth float64) []int {
	least := min(max(int(math.Round(float64(p.K)/growth)), 1), p.K)
	return slices.DeleteFunc([]int{least, 2 * least, 3 * least}, func(k int) bool { return k > p.K })
}

// These set how far the drift may stray from the one that was read: a floor, a share
// of the drift itself, and a share of its change between the K nearest and the probes.
// They are tuned, on public sets of sentence, word and image vectors.
const strayFloor, strayOfDrift, strayOfBend = 0.07, 0.5, 0.5

// At returns the recall on a corpus of so many rows, drawn as the pilot's were,
// and an interval that is meant to hold it 99 times in 100.
func (p Pilot) At(rows int) stats.Estimate {
	target := search{float64(rows), p.K, p.K * p.Rescore}
	distance := math.Log(target.rows / float64(p.Rows))
	start, noise := p.start()
	level := start
	stray := 1.0 // with no drift to read, the noise may grow as fast as the rows
	if drift, known := p.drift(p.probes(math.Exp(distance))...); known {
		past, _ := p.drift(p.K)
		stray = strayFloor + strayOfDrift*math.Abs(drift.value) + strayOfBend*math.Abs(drift.value-past.value)
		level += distance * drift.value
		noise = math.Hypot(noise, distance*stats.Z99*stat.PopStdDev(drift.influence, nil)/math.Sqrt(float64(len(drift.influence))))
	}
	relearned := p.coarsening(target.rows) + p.optimism(start, rows)
	level += relearned
	half := math.Hypot(noise, math.Hypot(distance*stray, relearned/2))
	e := stats.Estimate{Value: target.recall(level), Low: target.recall(level + half), High: target.recall(level - half)}
	// However flat the model is, the queries leave as much doubt as they did in the pilot,
	// whose interval may be cut short on one side by 0 or 1.
	doubt := max(p.Recall.Value-p.Recall.Low, p.Recall.High-p.Recall.Value)
	e.Low, e.High = min(e.Low, e.Value-doubt), max(e.High, e.Value+doubt)
	return e.Clip(0, 1)
}

// start returns the pilot's own level, and the half-width of its 99% interval. If rescoring
// loses next to nothing, that only bounds the level, and the recall without it gives one.
func (p Pilot) start() (level, half float64) {
	const few = 3 // neighbours
	s := search{float64(p.Rows), p.K, p.K * p.Rescore}
	recalls := p.Recalls(1, s.k, s.found)
	r, _ := s.read(recalls)
	if lost := (1 - stat.Mean(recalls, nil)) * float64(len(recalls)*s.k); lost < few && p.Rescore > 1 {
		p.Rescore = 1
		if level, half = p.start(); level < r.value {
			return level, half
		}
	}
	return r.value, stats.Z99 * stat.PopStdDev(r.influence, nil) / math.Sqrt(float64(len(recalls)))
}
