package predict

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/kernelml/ridge"
	"example.com/embedverify/internal/stats"
)

// A forecast is what is predicted of one machine.
type forecast struct {
	size             int
	gamma, bandwidth float64

	accuracy            stats.Estimate
	balanced, threshold float64
	// beyond marks a machine that the pilot is too small for.
	beyond bool
	// capped marks one that gains from a smaller κ, right down to the least that the pilot has.
	capped bool
	// grouped, single and clustered are the pilot's own accuracies at this κ, as in a ridgeRung.
	grouped, single, clustered float64
}

// The theory is a limit, and real rows are neither Gaussian nor independent.
// Its error in the probit of the accuracy is given a standard deviation of
// modelError, about a point at 80%, and of changeError times the change that
// the scaling of the noise makes.
const modelError, changeError = 0.03, 0.15

// Scores are differences of numbers near 1, so under this spread rounding would decide them.
const leastSpread = 1e-13

// forecast finds the fit of the pilot that has the machine's κ, and so its mean
// scores, and then scales the noise of that fit to the machine's size.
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
		return forecast{}, check.BadInput(fmt.Errorf("cannot predict at gamma %g and bandwidth %g: the rows of a class get the same score, "+
			"to within rounding; raise either, unless the rows are all equally far apart", gamma, p.bandwidth))
	}

	independent := max(2, int(float64(len(rows.Rows))/at.linear(at.from.effect, at.to.effect)))
	interval := forecastInterval(accuracy, at.linear(at.from.unscaled, at.to.unscaled), scaled.Excess, independent)
	f := forecast{
		size: size, gamma: gamma, bandwidth: p.bandwidth, beyond: at.beyond,
		// A pilot with no signal can score under chance, but on average no machine does.
		accuracy: interval.Clip(1/float64(len(rows.Sizes)), 1), balanced: stat.Mean(scaled.Recall, nil),
		grouped: at.linear(at.from.grouped, at.to.grouped), single: at.linear(at.from.single, at.to.single),
		clustered: at.linear(at.from.clustered, at.to.clustered),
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

// spanned returns the accuracy with an interval that allows for the other readings of the
// pilot's clusters. Each is taken to move the forecast as far as it moves the pilot's own accuracy.
func (f forecast) spanned(rows pilotRows) (accuracy stats.Estimate, spans bool) {
	moved := func(own float64) stats.Estimate {
		return f.accuracy.Minus(f.grouped-own).Clip(1/float64(len(rows.Sizes)), 1)
	}
	return rows.groups.Span(f.accuracy, moved(f.single), moved(f.clustered))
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
// the pilot's rows, the excess from learning the machine on those same rows,
// and the theory's own. Unscaled is the accuracy before the noise was scaled.
func forecastInterval(accuracy, unscaled, excess float64, rows int) stats.Estimate {
	edge := 0.5 / float64(rows)
	probit := func(a float64) float64 { return distuv.UnitNormal.Quantile(min(max(a, edge), 1-edge)) }
	z, sampling := probit(accuracy), stats.Wilson(accuracy, rows)
	change := changeError * (z - probit(unscaled))
	rest := stats.Z99 * math.Sqrt(excess+modelError*modelError+change*change)
	low := distuv.UnitNormal.CDF(z - math.Hypot(z-probit(sampling.Low), rest))
	high := distuv.UnitNormal.CDF(z + math.Hypot(probit(sampling.High)-z, rest))
	if sampling.High > 1-edge { // the pilot cannot tell this from a machine that never errs
		high = 1
	}
	return stats.Estimate{Value: accuracy, Low: min(low, accuracy), High: max(high, accuracy)}
}
