package predict

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/kernelml/ridge"
	"example.com/embedverify/internal/stats"
)

// A forecast is what is predicted of one classifier.
type forecast struct {
	size             int
	gamma, bandwidth float64

	accuracy            stats.Estimate
	balanced, threshold float64
	// offset is the threshold less the mean training label.
	offset float64
	// promised is the accuracy that one such classifier reaches nine times in ten.
	promised float64
	// beyond marks a classifier that the pilot is too small for.
	beyond bool
	// capped marks one that gains from a smaller κ, right down to the least that the pilot has.
	capped bool
	// grouped, single and clustered are the pilot's own accuracies at this κ, as in a ridgeRung.
	grouped, single, clustered float64
	// hits are those of the rung next to it.
	hits []float64
}

// The theory is a limit, and real rows are neither Gaussian nor independent.
// Its error in the probit of the accuracy is given a standard deviation of
// modelError, about a point at 80%, and of changeError times the change that
// the scaling of the noise makes.
const modelError, changeError = 0.03, 0.15

// Scores are differences of numbers near 1, so under this spread rounding would decide them.
const leastSpread = 1e-13

// forecast finds the fit of the pilot that has the classifier's κ, and so its mean
// scores, and then scales the noise of that fit to the classifier's size.
func (p *ridgePath) forecast(ctx context.Context, size int, gamma float64) (forecast, error) {
	at, err := p.place(ctx, size, gamma)
	if err != nil {
		return forecast{}, err
	}
	rows, have, want := p.rows, at.from.Rows, p.rows.units(size)
	freedom := at.geometric(max(0, at.from.Freedom()), max(0, at.to.Freedom()))
	scaled := at.forecast(ridge.NoiseRatio(have, want, min(freedom, min(have, want)-2)))
	accuracy := rows.accuracy(scaled.Recall)
	if !(scaled.Spread > leastSpread) || !stats.Finite(accuracy) {
		return forecast{}, p.sameScores(gamma)
	}

	independent := max(2, int(float64(len(rows.Rows))/at.linear(at.from.effect, at.to.effect)))
	interval := forecastInterval(accuracy, at.linear(at.from.unscaled, at.to.unscaled), scaled.Excess, independent)
	f := forecast{
		size: size, gamma: gamma, bandwidth: p.bandwidth, beyond: at.beyond,
		promised: promise(interval, want), offset: scaled.Threshold,
		// A pilot with no signal can score under chance, but on average no classifier does.
		accuracy: interval.Clip(1/float64(len(rows.Sizes)), 1), balanced: stat.Mean(scaled.Recall, nil),
		grouped: at.linear(at.from.grouped, at.to.grouped), single: at.linear(at.from.single, at.to.single),
		clustered: at.linear(at.from.clustered, at.to.clustered), hits: at.from.hits,
	}
	if at.beyond {
		f.accuracy.High = 1
	}
	// Whole rows seldom have just the pilot's proportions. The scores follow the
	// mean label, less the part of it that the features explain.
	share := rows.share(1)
	trained := min(max(math.Round(share*float64(size)), 1), float64(size-1)) / float64(size)
	f.threshold = 2*share - 1 + scaled.Threshold + (trained-share)*(2-scaled.Gap)
	return f, nil
}

func (p *ridgePath) sameScores(gamma float64) error {
	const why = "the rows of a class get the same score, to within rounding"
	if p.bandwidth == linear {
		return check.BadInput(errors.New("cannot predict: " + why))
	}
	return check.BadInput(fmt.Errorf("cannot predict at gamma %g and bandwidth %g: %s; raise either, unless the rows are all equally far apart", gamma, p.bandwidth, why))
}

// spanned returns the forecast with an interval that allows for the other readings of the pilot's
// clusters. Each is taken to move the forecast as far as it moves the pilot's own accuracy.
func (f forecast) spanned(rows pilotRows) (_ forecast, spans bool) {
	moved := func(own float64) stats.Estimate {
		return f.accuracy.Minus(f.grouped-own).Clip(1/float64(len(rows.Sizes)), 1)
	}
	wide, spans := rows.groups.Span(f.accuracy, moved(f.single), moved(f.clustered))
	f.accuracy, f.promised = wide, f.promised-(f.accuracy.Low-wide.Low)
	return f, spans
}

// forecast interpolates the forecasts of the two rungs. The scores of each are first brought to the
// size that they have at this place, since at a small γ it is their size beside the intercepts that decides.
func (p ridgePlace) forecast(noiseRatio float64) ridge.Forecast {
	norm := p.geometric(p.from.norm, p.to.norm)
	a, b := p.from.forecast(noiseRatio, p.from.norm/norm), p.to.forecast(noiseRatio, p.to.norm/norm)
	for class, recall := range b.Recall {
		a.Recall[class] = p.linear(a.Recall[class], recall)
	}
	spread := p.geometric(a.Spread, b.Spread)
	return ridge.Forecast{
		Spread:    spread,
		Gap:       spread * p.linear(a.Gap/a.Spread, b.Gap/b.Spread),
		Threshold: spread * p.linear(a.Threshold/a.Spread, b.Threshold/b.Spread),
		Recall:    a.Recall,
		Excess:    p.linear(a.Excess, b.Excess),
	}
}

// forecastInterval joins three errors on the probit scale: that of a share of
// the pilot's rows, the excess from learning the classifier on those same rows,
// and the theory's own. Unscaled is the accuracy before the noise was scaled.
func forecastInterval(accuracy, unscaled, excess float64, rows int) stats.Estimate {
	z, sampling := probit(accuracy, rows), stats.Wilson(accuracy, rows)
	change := changeError * (z - probit(unscaled, rows))
	rest := stats.Z99 * math.Sqrt(excess+modelError*modelError+change*change)
	low := distuv.UnitNormal.CDF(z - math.Hypot(z-probit(sampling.Low, rows), rest))
	high := distuv.UnitNormal.CDF(z + math.Hypot(probit(sampling.High, rows)-z, rest))
	if sampling.High > 1-halfRow(rows) { // the pilot cannot tell this from a classifier that never errs
		high = 1
	}
	return stats.Estimate{Value: accuracy, Low: min(low, accuracy), High: max(high, accuracy)}
}

func halfRow(rows int) float64 { return 0.5 / float64(rows) }

// probit returns that of a share of some rows, which is taken to be at least half a row from 0 and from 1.
func probit(share float64, rows int) float64 {
	return distuv.UnitNormal.Quantile(min(max(share, halfRow(rows)), 1-halfRow(rows)))
}
