package predict

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/display"
)

func measureForecast(p *check.Pass, rows pilotRows, f forecast) {
	f, _ = f.spanned(rows)
	m := finding.Measure("predict/accuracy", f.accuracy, check.Share, len(rows.Rows))
	m.Case, m.TrainSize = fmt.Sprintf("n=%d,classifier=%s", f.size, Logistic), f.size
	if f.bandwidth != linear {
		m.Case, m.Gamma, m.Bandwidth = fmt.Sprintf("n=%d,gamma=%g,bandwidth=%g", f.size, f.gamma, f.bandwidth), f.gamma, f.bandwidth
		if len(rows.Sizes) == 2 {
			m.Threshold = &f.threshold
		}
	}
	if slices.Min(rows.Sizes) != slices.Max(rows.Sizes) {
		m.Note = fmt.Sprintf("balanced accuracy %.1f%%", 100*f.balanced)
	}
	switch {
	case f.beyond:
		m.Note = display.Join("; ", m.Note, "pilot too small")
		p.Warn("the pilot is too small for some of the classifiers: more rows would learn from directions that it does not show, " +
			"so those forecasts run low and have no upper bound; label more rows to see")
	case f.capped:
		m.Note = display.Join("; ", m.Note, "the pilot cannot show more")
		p.Warn("the curve flattens only because the pilot cannot show more: accuracy still rises as the penalty falls where the pilot's reach ends, " +
			"so a smaller penalty may beat the forecasts that are marked; label more rows to see")
	}
	p.Measure(m)
}

// describePilot records what a reader needs to use the forecasts, and to judge them.
func describePilot(p *check.Pass, rows pilotRows, classifier Classifier, forecasts []forecast) {
	n := len(rows.Rows)
	majority := check.Measure{ID: "predict/majority", Value: float64(slices.Max(rows.Sizes)) / float64(n), Unit: check.Share, Rows: n}
	switch {
	case classifier == Logistic:
		majority.Note = fmt.Sprintf("always guessing the largest of %d classes; the forecasts are for L2-regularised logistic regression, "+
			"with its penalty chosen by cross-validation", len(rows.Sizes))
	case len(rows.Sizes) == 2:
		majority.Note = fmt.Sprintf("always guessing the larger class; thresholds are for labels −1 for %q and +1 for %q, trained in the proportions %d to %d",
			rows.Names[0], rows.Names[1], rows.Sizes[0], rows.Sizes[1])
	default:
		majority.Note = fmt.Sprintf("always guessing the largest of %d classes; each has a classifier against the rest, and the highest score wins", len(rows.Sizes))
	}
	p.Measure(majority)
	if classifier != Logistic {
		p.Measure(check.Measure{ID: "tau", Value: rows.Tau, Rows: n, Note: fmt.Sprintf(
			"the kernel is exp(−‖x − x′‖²/(%.5g × bandwidth))", rows.Tau*float64(rows.Dims))})
	}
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
	if !slices.ContainsFunc(forecasts, func(f forecast) bool { return f.accuracy.Low > majority.Value }) {
		p.Warn("the pilot does not show that any of these classifiers beats always guessing the larger class")
	}
}
