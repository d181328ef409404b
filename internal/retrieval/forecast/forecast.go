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

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/stats"
)

// Parts is the most parts that a pilot is cut into.
const Parts = 4

// MinRows returns the rows that a pilot needs for a forecast of recall@k.
// Each part must hold k rows, and ten for a drift to be read.
func MinRows(k int) int { return Parts * max(k, 10) }

// A Pilot is what is known of one codec, with one rescoring factor, on the rows at hand.
type Pilot struct {
	Rows, K, Rescore int
	// Recall is the measured recall@K, with its interval.
	Recall stats.Estimate
	// Recalls returns each query's recall@k among the best found, as a mean over 1, 2
	// or 4 random parts of the rows. It returns nil if a part has too few rows.
	Recalls func(parts, k, found int) []float64
	// Rounding is the share of the errors' variance that is due to a last step of scalar or product quantisation.
	Rounding float64
	// A codec with even levels coarsens as more rows widen its ranges. Widening is its
	// step on all the rows over that on a quarter, and 0 for other codecs.
	Widening float64
	// Training is nil for a codec that fits no vectors to the rows.
	Training *Training
}

// At returns the recall on a corpus of so many rows, drawn as the pilot's were,
// and an interval that is meant to hold it 95 times in 100.
func (p Pilot) At(rows int) stats.Estimate {
	target := search{float64(rows), p.K, p.K * p.Rescore}
	distance := math.Log(target.rows / float64(p.Rows))
	start, noise := p.start()
	optimism, coarsening := p.optimism(start, rows), p.coarsening(target.rows)
	drifted, driftError := p.drifted(distance)
	level := start + optimism + coarsening + drifted

	// Of the variance of the codec's errors, this share is the optimism correction, and the rest was measured.
	corrected := -math.Expm1(-2 * math.Abs(optimism))
	half := floats.Norm([]float64{noise * (1 - corrected), optimismError * corrected, coarseningError * coarsening, driftError}, 2)
	e := stats.Estimate{Value: target.recall(level), Low: target.recall(level + half), High: target.recall(level - half)}
	// However flat the model is, the queries leave as much doubt as they did in the pilot,
	// whose interval may be cut short on one side by 0 or 1.
	doubt := max(p.Recall.Value-p.Recall.Low, p.Recall.High-p.Recall.Value)
	e.Low, e.High = min(e.Low, e.Value-doubt), max(e.High, e.Value+doubt)
	return e.Clip(0, 1)
}

// drifted returns how far the level drifts while the logarithm of the rows goes a distance, and the half-width of its interval.
func (p Pilot) drifted(distance float64) (by, half float64) {
	ahead, past := p.drift(p.probes(math.Exp(distance))...), p.drift(p.K)
	trust, far := ahead.trust(), math.Abs(distance)
	if trust == 0 {
		return 0, far // with no drift to read, the noise may grow as fast as the rows
	}
	drift := trust*ahead.value + (1-trust)*pastWeight*past.trust()*past.value
	misfit := max(leastMisfit, trust*(misfitOfDrift*math.Abs(ahead.value)+misfitOfBend*math.Abs(ahead.value-past.value))+misfitOfRounding*p.Rounding)
	// As far as it was measured, the misfit adds up as a random walk does. Beyond, it is taken to keep its direction.
	walked := math.Sqrt(far * max(far, math.Log(Farthest)))
	return distance * drift, math.Hypot(walked*misfit, far*z95*math.Sqrt(trust*ahead.variance()))
}

// start returns the pilot's own level, and the half-width of its interval. If rescoring
// loses next to nothing, that only bounds the level, and the recall without it gives one.
func (p Pilot) start() (level, half float64) {
	const few = 3 // lost neighbours, under which a count says little of its mean
	s := search{float64(p.Rows), p.K, p.K * p.Rescore}
	recalls := p.Recalls(1, s.k, s.found)
	r, _ := s.read(recalls)
	if lost := (1 - stat.Mean(recalls, nil)) * float64(len(recalls)*s.k); lost < few && p.Rescore > 1 {
		p.Rescore = 1
		if level, half = p.start(); level < r.value {
			return level, half
		}
	}
	return r.value, z95 * math.Sqrt(r.variance())
}
