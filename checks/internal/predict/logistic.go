package predict

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/embedverify/internal/kernelml/pilot"
	"example.com/embedverify/internal/stats"
)

// tuningOptimism is how far the best of the forecasts of linear ridge regression lies above logistic regression
// with a cross-validated penalty, in the probit of the accuracy: 0.7 points at 80%. The best forecast is
// partly the luckiest, and cross-validation does not find the best penalty. docs/predict.md names the sets that gave it.
const tuningOptimism = 0.025

// logistic returns the forecaster of logistic regression. With its penalty tuned, that learns at the pace
// of linear ridge regression, which has a theory. Its level may differ, above all with many classes.
// So it is cross-validated on the pilot, and the curve moves by as much of the gap as chance does not explain.
func (s *search) logistic(ctx context.Context) (forecaster, error) {
	hits, err := pilot.LogisticHits(ctx, s.rows.X, s.rows.Class, s.rows.groups.Groups)
	if err != nil {
		return nil, err
	}
	n := len(hits)
	ridge, err := s.best(ctx, n-n/pilot.Folds, nil, []float64{linear})
	if err != nil {
		return nil, err
	}
	expected := shifted(ridge.accuracy.Value, -tuningOptimism)
	gap, disagreements := stat.Mean(hits, nil)-expected, floats.Distance(hits, ridge.hits, 1)
	variance := (1 + disagreements) * s.rows.groups.MeanSize(n) / float64(n*n)
	shift := -tuningOptimism
	if gap*gap > variance { // the positive part of James and Stein's rule
		shift += probit(expected+gap-variance/gap, n) - probit(expected, n)
	}
	return func(ctx context.Context, size int, _, _ []float64) (forecast, error) {
		f, err := s.best(ctx, size, nil, []float64{linear})
		e := stats.Estimate{Value: shifted(f.accuracy.Value, shift), Low: shifted(f.accuracy.Low, shift), High: shifted(f.accuracy.High, shift)}
		f.accuracy, f.balanced = e.Clip(1/float64(len(s.rows.Sizes)), 1), shifted(f.balanced, shift)
		f.promised = shifted(f.promised, shift)
		return f, err
	}, nil
}

// shifted moves a share on the probit scale.
func shifted(share, by float64) float64 {
	return distuv.UnitNormal.CDF(distuv.UnitNormal.Quantile(min(share, 1)) + by)
}
