package gate

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/dataset/remote"
	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/dataset/summary"
)

// Options are what the user chose.
type Options struct {
	Settings checks.Settings
	// Own are the user's own checks.
	Own        []checks.Check
	Only, Skip []string
	// Lacks holds the kinds of input that the run does not have, each with the
	// way to give it. It is nil for work that runs no check.
	Lacks map[checks.Need]string
	// IDs says that the set has ids. A history, or a baseline that has them too, then meets the needs for earlier rows.
	IDs bool
	// Shared says that the options come from a file that may serve several commands.
	Shared bool
	Strict bool
	// Baseline is the path of an earlier report. Stored says that this run's is saved in a form that can be one.
	Baseline string
	Stored   bool
	// History is the folder of earlier runs. Accept takes this run's rows into it, whatever has changed.
	History string
	Accept  bool
	// Workers, if set, read and write the history's rows.
	Workers remote.Workers
	// Spell names the options in errors.
	Spell Speller
}

// A Run is one use of the gate: [Start], [Run.Check] for each input, [Run.Finish], [Run.Commit] and [Run.Close].
type Run struct {
	Options
	// List holds the selected checks.
	List []checks.Check

	baseline   *Record
	history    *openHistory
	earlier    *checks.Earlier
	uncompared []string

	input    checks.Input
	outcome  checks.Outcome
	sessions []*checks.Session
}

// Start refuses whatever can be refused before any large file is read. It waits for any other run that has the history open.
func Start(ctx context.Context, o Options) (_ *Run, err error) {
	run := &Run{Options: o, outcome: checks.Outcome{Kept: checks.Kept{}}}
	if run.Spell == nil {
		run.Spell = plainly
	}
	defer func() {
		if err != nil {
			run.Close()
		}
	}()
	steps := []func() error{func() error { return o.Settings.Validate(o.Own...) }, run.openBaseline, run.choose, func() error { return run.openHistory(ctx) }}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return run, nil
}

func (run *Run) openBaseline() (err error) {
	if run.Baseline == "" {
		return nil
	}
	if run.baseline, err = Load(run.Baseline); err != nil {
		return err
	}
	run.earlier = &checks.Earlier{Name: "the baseline", Kept: run.baseline.Kept}
	if stored := run.baseline.RowSummary; stored != nil {
		if run.earlier.Rows, err = stored.Open(); err != nil {
			return err
		}
	}
	// An accuracy compares only with one that left out rows in the same way.
	if run.baseline.Settings.Ungrouped && !run.Settings.Ungrouped && run.baseline.Input("set").Classes > 0 {
		run.Settings.Ungrouped = true
		run.Warn("near-copies are not grouped, since the baseline did not group them; to group them, make a new baseline")
	}
	run.Settings.Search.Metric = cmp.Or(run.Settings.Search.Metric, run.baseline.Settings.Search.Metric)
	return run.baseline.admits(run.Settings, run.Spell)
}

// Warn adds warnings to the record.
func (run *Run) Warn(warnings ...string) {
	run.outcome.Warnings = append(run.outcome.Warnings, warnings...)
}

// Check applies the selected checks to an input, or to a part of it, and returns what they found.
func (run *Run) Check(ctx context.Context, in checks.Input) (_ *checks.Outcome, err error) {
	in.Earlier = cmp.Or(in.Earlier, run.earlier)
	if run.Settings, err = run.Settings.For(ctx, in); err != nil {
		return nil, err
	}
	if err := run.admitRows(ctx, in.Set); err != nil {
		return nil, err
	}
	session := checks.NewSession(run.List, run.Settings, in)
	out, err := session.Run(ctx)
	if err = cmp.Or(lost(in), err); err == nil {
		run.Add(out, in)
		run.sessions = append(run.sessions, session)
	}
	return out, err
}

// Err returns the failure of any workers that hold the run's rows. What was found in them is then not to be trusted.
func (run *Run) Err() error { return lost(run.input) }

func lost(in checks.Input) (err error) {
	for _, set := range []*generators.Set{in.Set, in.Reference} {
		if set != nil && set.Summary != nil {
			err = cmp.Or(err, set.Summary.Sketches.Err())
		}
	}
	if in.Earlier != nil {
		err = cmp.Or(err, in.Earlier.Rows.Err())
	}
	return err
}

// admitRows refuses a set that cannot be set beside the earlier rows.
func (run *Run) admitRows(ctx context.Context, set *generators.Set) error {
	switch {
	case set == nil:
		return nil
	case set.Texts == nil && set.IDs != nil && run.earlier != nil && run.earlier.Rows != nil && run.earlier.Rows.Texts && !run.Accept:
		return errors.New(run.earlier.Name + " has texts, and this run has none, so every edit would look like damage; give " + run.Spell("texts"))
	case run.history != nil:
		return run.history.match(ctx, set, run.Options)
	}
	return nil
}

// Add adds to the record what was found in an input.
func (run *Run) Add(out *checks.Outcome, in checks.Input) {
	all := &run.outcome
	all.Results, all.Measures = append(all.Results, out.Results...), append(all.Measures, out.Measures...)
	all.Warnings, all.Answers = append(all.Warnings, out.Warnings...), append(all.Answers, out.Answers...)
	all.Streamed = append(all.Streamed, out.Streamed...)
	maps.Copy(all.Kept, out.Kept)
	if !in.Control {
		in.Set, in.Reference, in.Words = cmp.Or(in.Set, run.input.Set), cmp.Or(in.Reference, run.input.Reference), cmp.Or(in.Words, run.input.Words)
		run.input = in
	}
}

// sketchesOf returns the sketch of each of a set's rows, which a reader has made already.
func sketchesOf(ctx context.Context, set *generators.Set) (*sketch.Table, error) {
	if set.Summary != nil {
		return set.Summary.Sketches, nil
	}
	if set.X == nil {
		return nil, errors.New("the set has no matrix")
	}
	drawn, err := summary.Of(ctx, summary.Table{X: set.X, IDs: set.IDs, Texts: set.Texts}, summary.Options{Sample: 1})
	if err != nil {
		return nil, err
	}
	return drawn.Sketches, nil
}
