package predict

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/display"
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

func predictGrid(ctx context.Context, p *check.Pass, rows pilotRows, grid Grid) error {
	s, sizes := newSearch(rows), gridAxis(grid.TrainSizes, learningCurveSizes(len(rows.Rows))...)
	gammas, bandwidths := gridAxis(grid.Gammas), gridAxis(grid.Bandwidths)
	if len(rows.Rows) > quickRows && len(grid.TrainSizes)+len(gammas)+len(bandwidths) == 0 && grid.Target == 0 {
		own, err := s.ownBandwidth(ctx)
		if err != nil {
			return err
		}
		bandwidths = []float64{own}
	}
	var forecasts []forecast
	tick := p.Counter("forecasts", len(sizes))
	for _, size := range sizes {
		for _, gamma := range choices(gammas) {
			for _, bandwidth := range choices(bandwidths) {
				f, err := s.best(ctx, size, gamma, bandwidth)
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
		var c curve
		for _, size := range targetSizes() {
			f, err := s.best(ctx, size, gammas, bandwidths)
			if err != nil {
				return err
			}
			c = append(c, f)
		}
		c.answer(p, grid.Target, len(rows.Rows))
	}
	describePilot(p, rows, forecasts)
	return nil
}

// choices returns each value on its own or, if there is none, the one empty list that asks for a search.
func choices(values []float64) [][]float64 {
	if len(values) == 0 {
		return [][]float64{nil}
	}
	return slices.Collect(slices.Chunk(values, 1))
}

func measureForecast(p *check.Pass, rows pilotRows, f forecast) {
	accuracy, _ := f.spanned(rows)
	m := finding.Measure("predict/accuracy", accuracy, check.Share, len(rows.Rows))
	m.Case = fmt.Sprintf("n=%d,gamma=%g,bandwidth=%g", f.size, f.gamma, f.bandwidth)
	m.TrainSize, m.Gamma, m.Bandwidth = f.size, f.gamma, f.bandwidth
	if len(rows.Sizes) == 2 {
		m.Threshold = &f.threshold
	}
	if slices.Min(rows.Sizes) != slices.Max(rows.Sizes) {
		m.Note = fmt.Sprintf("balanced accuracy %.1f%%", 100*f.balanced)
	}
	switch {
	case f.beyond:
		m.Note = display.Join("; ", m.Note, "pilot too small")
		p.Warn("the pilot is too small for some of the machines: more rows would learn from directions that it does not show, " +
			"so those forecasts run low and have no upper bound; label more rows, or lower --gamma")
	case f.capped:
		m.Note = display.Join("; ", m.Note, "the pilot cannot show more")
		p.Warn("the curve flattens only because the pilot cannot show more: accuracy still rises with gamma where the pilot's reach ends, " +
			"so a larger gamma may beat the forecasts that are marked; label more rows to see")
	}
	p.Measure(m)
}

// describePilot records what a reader needs to use the forecasts, and to judge them.
func describePilot(p *check.Pass, rows pilotRows, forecasts []forecast) {
	n := len(rows.Rows)
	majority := float64(slices.Max(rows.Sizes)) / float64(n)
	note := fmt.Sprintf("always guessing the largest of %d classes; each has a machine against the rest, and the highest score wins", len(rows.Sizes))
	if len(rows.Sizes) == 2 {
		note = fmt.Sprintf("always guessing the larger class; thresholds are for labels −1 for %q and +1 for %q, trained in the proportions %d to %d",
			rows.Names[0], rows.Names[1], rows.Sizes[0], rows.Sizes[1])
	}
	p.Measure(check.Measure{ID: "predict/majority", Value: majority, Unit: check.Share, Rows: n, Note: note})
	p.Measure(check.Measure{ID: "tau", Value: rows.Tau, Rows: n, Note: fmt.Sprintf(
		"the kernel is exp(−‖x − x′‖²/(%.5g × bandwidth))", rows.Tau*float64(rows.Dims))})
	if rows.groups.Groups != nil {
		f := slices.MaxFunc(forecasts, func(a, b forecast) int { return cmp.Compare(a.single-a.grouped, b.single-b.grouped) })
		p.Measure(check.Measure{ID: "predict/group-size", Value: rows.groups.MeanSize(n), Rows: n, Note: display.Join("; ",
			"training rows are taken to be grouped as the pilot's are", rows.groups.Explain(p, "the pilot's own accuracy", f.grouped, f.single))})
	}
	for _, f := range slices.Backward(forecasts) {
		if _, spans := f.spanned(rows); spans {
			prepared.AskForGroups(p, "the pilot's own accuracy", f.single, f.clustered)
			break
		}
	}
	if !slices.ContainsFunc(forecasts, func(f forecast) bool { return f.accuracy.Low > majority }) {
		p.Warn("the pilot does not show that any of these machines beats always guessing the larger class")
	}
}
