package predict

import (
	"context"
	"fmt"
	"math"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/display"
)

// A menu is the classifiers among which a target is sought. An empty list stands for the usual range.
type menu struct {
	rows               pilotRows
	best               forecaster
	gammas, bandwidths []float64
}

func (m menu) curve(ctx context.Context) (c curve, _ error) {
	for _, size := range targetSizes() {
		f, err := m.best(ctx, size, m.gammas, m.bandwidths)
		if err != nil {
			return nil, err
		}
		f, _ = f.spanned(m.rows)
		c = append(c, f)
	}
	return c, nil
}

// recommend returns the classifier to train on so many rows. Past the pilot's size, a search keeps to the classifiers that
// the pilot can speak for, and those are regularised too heavily. The best penalty n/γ of ridge regression hardly
// depends on n, so the settings are then those of the pilot's own size, with γ grown in step with the rows.
func (m menu) recommend(ctx context.Context, size int) (forecast, error) {
	pilotSize := len(m.rows.Rows)
	if size <= pilotSize || len(m.gammas) > 0 {
		return m.best(ctx, size, m.gammas, m.bandwidths)
	}
	own, err := m.best(ctx, pilotSize, nil, m.bandwidths)
	if err != nil {
		return own, err
	}
	gamma := min(math.Ceil(roundedUp(own.gamma*float64(size)/float64(pilotSize))), maxGamma)
	return m.best(ctx, size, []float64{gamma}, []float64{own.bandwidth})
}

// answer says how many rows are enough for the target nine times in ten, or that the pilot cannot tell.
func (m menu) answer(ctx context.Context, p *check.Pass, target float64) error {
	c, err := m.curve(ctx)
	if err != nil {
		return err
	}
	enough := c.reaches(target, func(f forecast) float64 { return f.promised })
	likely := c.reaches(target, func(f forecast) float64 { return f.accuracy.Value })
	goal := fmt.Sprintf("%.6g%%", 100*target)
	if math.IsInf(enough, 1) {
		p.Answer(fmt.Sprintf("This pilot cannot tell how many rows reach %s: %s", goal, c[len(c)-1].whyNot(target, likely)))
		return nil
	}
	by, err := m.recommend(ctx, int(enough))
	if err != nil {
		return err
	}
	// The interval holds the sizes whose own interval holds the target.
	least := c.reaches(target, func(f forecast) float64 { return f.accuracy.High })
	most := max(enough, c.reaches(target, func(f forecast) float64 { return f.accuracy.Low }))
	settings := by.settings(m.rows.Names)
	needed := check.Measure{
		ID: "predict/rows-needed", Value: enough, Low: &least, High: &most, Rows: len(m.rows.Rows),
		Note: fmt.Sprintf("enough for %s nine times in ten, with %s; %s would be half of the time", goal, settings, display.Count(int(likely))),
	}
	if by.bandwidth != linear {
		needed.Gamma, needed.Bandwidth = by.gamma, by.bandwidth
	}
	p.Measure(needed)
	p.Answer(fmt.Sprintf("To reach %s nine times in ten, label %s rows, and train with %s.", goal, display.Count(int(enough)), settings))
	return nil
}

// whyNot says why the curve that ends in f promises no number of rows. It never
// rules a target out: more rows can learn from directions that no pilot shows.
func (f forecast) whyNot(target, likely float64) string {
	switch {
	case !math.IsInf(likely, 1):
		return fmt.Sprintf("the forecast gets there at %s rows, but never by more than its own error. Label more rows, and ask again.", display.Count(int(likely)))
	case f.capped || f.beyond || f.accuracy.High >= target:
		return fmt.Sprintf("the forecast levels off at %.1f%%, but a larger pilot may show more. Label more rows, and ask again.", 100*f.accuracy.Value)
	}
	return fmt.Sprintf("the forecast levels off well below it, at %.1f%% (99%% interval: up to %.1f%%). A far larger pilot may show more, "+
		"but other vectors may gain more than more labels.", 100*f.accuracy.Value, 100*f.accuracy.High)
}

// settings says how to train the classifier. Rows that are yet to be labelled will not have the pilot's
// proportions, and at a small γ the scores follow those, so the threshold is given from the mean label.
func (f forecast) settings(classes []string) string {
	switch {
	case f.bandwidth == linear:
		return "the penalty that cross-validation chooses"
	case len(classes) > 2:
		return fmt.Sprintf("gamma %g and bandwidth %g", f.gamma, f.bandwidth)
	}
	sign := "plus"
	if f.offset < 0 {
		sign = "minus"
	}
	return fmt.Sprintf("gamma %g and bandwidth %g, taking a score as %q if it is over the mean training label %s %.3g",
		f.gamma, f.bandwidth, classes[1], sign, math.Abs(f.offset))
}
