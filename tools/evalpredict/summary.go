package main

import (
	"fmt"
	"math"
	"strings"
)

const tableHeader = "| study | forecasts | measured | error: mean | worst | bias | closed form: mean | worst | pilot's own: mean " +
	"| covered | single classifiers | half-width | threshold's cost |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|"

// A summary is a line of the table. Its metrics are fractions.
type summary struct {
	count                           int
	forecast, closedForm, pilotsOwn errorSummary
	// covered is the share of intervals that hold the mean accuracy, and single
	// the share that hold one classifier's accuracy on its own test rows.
	covered, single           float64
	measured, halfWidth, cost float64
}

type errorSummary struct{ mean, worst, bias float64 }

func (e *errorSummary) add(difference, weight float64) {
	e.mean += weight * math.Abs(difference)
	e.bias += weight * difference
	e.worst = max(e.worst, math.Abs(difference))
}

func summarise(all []comparison) summary {
	s, weight := summary{count: len(all)}, 1/float64(len(all))
	for _, c := range all {
		f := c.forecast
		s.forecast.add(f.Value-c.measured, weight)
		s.closedForm.add(c.closedForm-c.measured, weight)
		s.pilotsOwn.add(c.pilotsOwn-c.measured, weight)
		holds := func(accuracy float64) bool { return *f.Low <= accuracy && accuracy <= *f.High }
		if holds(c.measured) {
			s.covered += weight
		}
		for _, accuracy := range c.single {
			if holds(accuracy) {
				s.single += weight / float64(len(c.single))
			}
		}
		s.measured += weight * c.measured
		s.halfWidth += weight * (*f.High - *f.Low) / 2
		s.cost += weight * (c.best - c.measured)
	}
	return s
}

func (s summary) row(name string) string {
	row := fmt.Sprintf("| %s | %d | %.1f%% | %.1f | %.1f | %+.1f | %.1f | %.1f | %.1f | %.1f%% | %.0f%% | %.1f | %.1f |", name, s.count, 100*s.measured,
		100*s.forecast.mean, 100*s.forecast.worst, 100*s.forecast.bias, 100*s.closedForm.mean, 100*s.closedForm.worst,
		100*s.pilotsOwn.mean, 100*s.covered, 100*s.single, 100*s.halfWidth, 100*s.cost)
	return strings.ReplaceAll(row, "| NaN", "| –")
}
