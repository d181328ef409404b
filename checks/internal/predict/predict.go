package predict

import (
	"context"
	"fmt"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/kernelml/prep"
)

// Accuracy makes the forecasts that checks.Predict describes.
func Accuracy(ctx context.Context, s check.Settings, pilot *generators.Set, grid Grid) (*check.Outcome, error) {
	if err := grid.Validate(); err != nil {
		return nil, err
	}
	return prepared.WithCopies(ctx, s, pilot, "predict", func(p *check.Pass, all, pair *prep.Set) error {
		rows, err := choosePilot(ctx, p, all, pair, grid.AllClasses)
		if err != nil {
			return err
		}
		if err := predictGrid(ctx, p, rows, grid); err != nil {
			return err
		}
		return doubtPilot(ctx, p, pair)
	})
}

func choosePilot(ctx context.Context, p *check.Pass, all, pair *prep.Set, allClasses bool) (rows pilotRows, err error) {
	rows.Set = all
	if rows.groups, err = prepared.Groups.Get(ctx, p); err != nil {
		return rows, err
	}
	if !allClasses {
		rows = pilotRows{pair, rows.groups.OfPair(all.Class)}
	}
	if swallowed := rows.groups.Swallowed(rows.Class); swallowed != nil {
		return rows, check.BadInput(fmt.Errorf("cannot predict: most rows of class %q are in one group, which shows nothing of how other groups "+
			"of it would fare; give finer --groups, or --groups none", rows.Names[swallowed[0]]))
	}
	if len(rows.Names) < len(all.Names) {
		p.Warn(fmt.Sprintf("the forecasts are for %q against %q alone, of %d classes; --all-classes takes them all, and --classes names another pair",
			pair.Names[0], pair.Names[1], len(all.Names)))
	}
	return rows, nil
}

// A search of the bandwidth at every size takes three times the fits of one bandwidth,
// and with γ tuned it gains a fraction of a point. Up to quickRows that takes under
// a second. Past it, a plain learning curve keeps to the pilot's own best bandwidth.
const quickRows = 500

// chooseForecaster returns the forecaster of the grid's classifier, and the bandwidths to give it.
func chooseForecaster(ctx context.Context, rows pilotRows, grid Grid) (best forecaster, bandwidths []float64, err error) {
	s := newSearch(rows)
	switch {
	case grid.Classifier == Logistic:
		best, err = s.logistic(ctx)
		return best, nil, err
	case len(rows.Rows) > quickRows && len(grid.TrainSizes)+len(grid.Gammas)+len(grid.Bandwidths) == 0 && grid.Target == 0:
		own, err := s.ownBandwidth(ctx)
		return s.best, []float64{own}, err
	}
	return s.best, gridAxis(grid.Bandwidths), nil
}

func predictGrid(ctx context.Context, p *check.Pass, rows pilotRows, grid Grid) error {
	best, bandwidths, err := chooseForecaster(ctx, rows, grid)
	if err != nil {
		return err
	}
	sizes, gammas := gridAxis(grid.TrainSizes, learningCurveSizes(len(rows.Rows))...), gridAxis(grid.Gammas)
	var forecasts []forecast
	tick := p.Counter("forecasts", len(sizes))
	for _, size := range sizes {
		for _, gamma := range choices(gammas) {
			for _, bandwidth := range choices(bandwidths) {
				f, err := best(ctx, size, gamma, bandwidth)
				if err != nil {
					return err
				}
				forecasts = append(forecasts, f)
				measureForecast(p, rows, f)
			}
		}
		tick()
	}
	if grid.Target > 0 {
		if err := (menu{rows, best, gammas, bandwidths}).answer(ctx, p, grid.Target); err != nil {
			return err
		}
	}
	describePilot(p, rows, grid.Classifier, forecasts)
	return nil
}

// choices returns each value on its own or, if there is none, the one empty list that asks for a search.
func choices(values []float64) [][]float64 {
	if len(values) == 0 {
		return [][]float64{nil}
	}
	return slices.Collect(slices.Chunk(values, 1))
}
