package checks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/prep"
)

// Predict forecasts the accuracy of the RBF LS-SVM on two classes, for each
// machine of the grid, from the labelled rows of pilot. No machine of the size
// asked for is trained, so that size may be larger than the pilot.
//
// Each forecast is a measure "predict/accuracy", with the threshold to use and
// a 99% interval. It is the mean over training sets, for classes in the pilot's
// proportions. The larger class, or the first of s.Classes, has label −1. The
// outcome has no results; its warnings say when the forecasts are less sure.
func Predict(ctx context.Context, s Settings, pilot *generators.Set, grid Grid) (*Outcome, error) {
	if err := grid.Validate(); err != nil {
		return nil, err
	}
	return withPair(ctx, s, pilot, "predict", func(p *Pass, all, pair *prep.Set) error {
		if len(all.Names) > 2 {
			p.Warn(fmt.Sprintf("the forecasts are for %q against %q alone, of %d classes; --classes names another pair",
				pair.Names[0], pair.Names[1], len(all.Names)))
		}
		if err := predictGrid(ctx, p, pair, grid); err != nil {
			return err
		}
		return doubtPilot(ctx, p, pair)
	})
}

// withPair cleans, samples and prepares a set as a run does, and gives do all
// its classes and the pair. A set with no pair is an error, which names the task.
func withPair(ctx context.Context, s Settings, set *generators.Set, task string, do func(p *Pass, all, pair *prep.Set) error) (*Outcome, error) {
	if set == nil {
		return nil, fmt.Errorf("cannot %s without a labelled set", task)
	}
	return Run(ctx, []Check{{ID: task, Run: func(ctx context.Context, p *Pass) error {
		pair, err := preparedPair.get(ctx, p)
		if why, ok := errors.AsType[inapplicable](err); ok {
			return inputError{fmt.Errorf("cannot %s: %s", task, string(why))}
		}
		if err != nil {
			return err
		}
		all, err := prepared.get(ctx, p)
		if err != nil {
			return err
		}
		p.reported = true
		return do(p, all, pair)
	}}}, s, Input{Set: set})
}

func predictGrid(ctx context.Context, p *Pass, pair *prep.Set, grid Grid) error {
	forecasts, err := grid.forecast(ctx, pair, p.progress)
	if err != nil {
		return err
	}
	rows := len(pair.Rows)
	majority := float64(slices.Max(pair.Sizes)) / float64(rows)
	for _, f := range forecasts {
		m := estimateMeasure("predict/accuracy", f.accuracy, Share, rows)
		m.Case = fmt.Sprintf("n=%d,gamma=%g,bandwidth=%g", f.size, f.gamma, f.bandwidth)
		m.TrainSize, m.Gamma, m.Bandwidth, m.Threshold = f.size, f.gamma, f.bandwidth, &f.threshold
		if f.among > 1 {
			m.Note = fmt.Sprintf("best of %d", f.among)
		}
		if pair.Sizes[0] != pair.Sizes[1] {
			m.Note = join("; ", m.Note, fmt.Sprintf("balanced accuracy %.1f%%", 100*f.balanced))
		}
		if f.beyond {
			m.Note = join("; ", m.Note, "pilot too small")
			p.Warn("the pilot is too small for some of the machines: more rows would learn from directions that it does not show, " +
				"so those forecasts run low and have no upper bound; label more rows, or lower --gamma")
		}
		p.Measure(m)
	}
	p.Measure(Measure{ID: "predict/majority", Value: majority, Unit: Share, Rows: rows, Note: fmt.Sprintf(
		"always guessing the larger class; thresholds are for labels −1 for %q and +1 for %q, trained in the proportions %d to %d",
		pair.Names[0], pair.Names[1], pair.Sizes[0], pair.Sizes[1])})
	p.Measure(Measure{ID: "tau", Value: pair.Tau, Rows: rows, Note: fmt.Sprintf(
		"the kernel is exp(−‖x − x′‖²/(%.5g × bandwidth))", pair.Tau*float64(pair.Dims))})
	if !slices.ContainsFunc(forecasts, func(f forecast) bool { return f.accuracy.Low > majority }) {
		p.Warn("the pilot does not show that any of these machines beats always guessing the larger class")
	}
	return nil
}

// doubtPilot warns of a pair that is plainly not what the theory behind the forecasts assumes.
func doubtPilot(ctx context.Context, p *Pass, pair *prep.Set) error {
	// The forecasts never expand the kernel, so its shape is no concern of theirs.
	list, err := Select(All(), []string{"concentration/law", "universality/*", "lssvm/twin"}, []string{"universality/kernel-shape"})
	if err != nil {
		return err
	}
	// The rows go back about their own origin, so that equal lengths still show.
	x := mat.DenseCopyOf(pair.X)
	two := &generators.Set{Name: p.Input.Set.Name, X: x}
	for i, c := range pair.Class {
		floats.Sub(x.RawRowView(i), pair.Origin)
		two.Labels = append(two.Labels, pair.Names[c])
	}
	s := p.Settings
	s.Standardize, s.Normalize = false, false
	out, err := Run(ctx, list, s, Input{Set: two})
	if err != nil {
		return err
	}
	var failed []string
	for _, r := range out.Results {
		if r.Verdict == Failed {
			failed = append(failed, r.ID)
		}
	}
	if failed != nil {
		p.Warn("the forecasts are less sure than their intervals say, because the rows fail " + strings.Join(failed, ", ") + "; verify data says why")
	}
	return nil
}
