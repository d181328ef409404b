package gate

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"slices"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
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
	if err == nil {
		run.Add(out, in)
		run.sessions = append(run.sessions, session)
	}
	return out, err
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

// Finish compares and decides the run, and names the causes if it failed. It also returns every row that is known to be bad.
func (run *Run) Finish(ctx context.Context) (*Record, iter.Seq[checks.BadRow], error) {
	r := NewRecord(run.List, run.Settings, &run.outcome, run.input)
	r.Strict, r.Uncompared, r.First = run.Strict, run.uncompared, run.first()
	run.markAsked(r)
	if run.Settings.NewModel && len(r.Answers) == 0 {
		r.Answers = []string{"The index must be rebuilt: vectors of two models seldom share one. To test that, give the old ones as " + run.Spell("reference") + "."}
	}
	if run.baseline != nil {
		if err := cmp.Or(run.baseline.admitsGroups(r, run.Spell), r.Compare(run.baseline)); err != nil {
			return nil, nil, err
		}
	}
	if run.history != nil {
		run.history.compare(r, run.Accept)
	}
	r.Decision = Decide(r)
	badRows, err := run.diagnose(ctx, r)
	if set := run.input.Set; err == nil && set != nil && set.IDs != nil {
		var rows *sketch.Ledger
		if rows, err = sketchesOf(ctx, set); err == nil {
			r.RowSummary = new(rows.Store())
		}
	}
	return r, badRows, err
}

// diagnose gives a record its causes, and returns the bad rows.
func (run *Run) diagnose(ctx context.Context, r *Record) (iter.Seq[checks.BadRow], error) {
	var lists []iter.Seq[checks.BadRow]
	for _, session := range run.sessions {
		found, err := session.Diagnose(ctx, r.Decision.Faulty())
		if err != nil {
			return nil, err
		}
		r.Causes, r.BadRowCount, lists = append(r.Causes, found.Causes...), r.BadRowCount+found.BadRowCount, append(lists, found.BadRows)
	}
	return func(yield func(checks.BadRow) bool) {
		for _, list := range lists {
			for row := range list {
				if !yield(row) {
					return
				}
			}
		}
	}, nil
}

// first reports whether the run starts the rows that later ones are compared with.
func (run *Run) first() bool {
	if run.History != "" {
		return run.history.rows == nil
	}
	return run.IDs && run.Stored && run.baseline == nil && run.input.Reference == nil
}

// Commit enters a finished run in the history, if there is one.
func (run *Run) Commit(ctx context.Context, r *Record) error {
	if run.history == nil {
		return nil
	}
	return run.history.commit(ctx, r)
}

// Close lets the next run open the history.
func (run *Run) Close() {
	if run.history != nil {
		run.history.folder.Close()
	}
}

// markAsked marks the checks that Only names. A comparison among them that was skipped fails the run, unless its pattern names another that ran.
func (run *Run) markAsked(r *Record) {
	for _, pattern := range run.Only {
		matched, _ := checks.Select(run.List, []string{pattern}, nil) // none, if Skip took them all
		asked := func(res checks.Result) bool {
			return slices.ContainsFunc(matched, func(c checks.Check) bool { return c.ID == res.ID })
		}
		ran := slices.ContainsFunc(r.Results, func(res checks.Result) bool { return asked(res) && res.Verdict != checks.Skipped })
		for i, res := range r.Results {
			if asked(res) {
				rules := r.Rules[res.ID]
				rules.Asked = true
				r.Rules[res.ID], r.Results[i].Required = rules, res.Required || !ran && matched[0].Needs.Compares()
			}
		}
	}
}

// sketchesOf returns the sketch of each of a set's rows, which a reader has made already.
func sketchesOf(ctx context.Context, set *generators.Set) (*sketch.Ledger, error) {
	if set.Census != nil {
		return set.Census.Ledger, nil
	}
	if set.X == nil {
		return nil, errors.New("the set has no matrix")
	}
	drawn, err := summary.Of(ctx, summary.Table{X: set.X, IDs: set.IDs, Texts: set.Texts}, summary.Options{Sample: 1})
	if err != nil {
		return nil, err
	}
	return drawn.Ledger, nil
}
