package gate

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/dataset/sketch"
)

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
		var rows *sketch.Table
		if rows, err = sketchesOf(ctx, set); err == nil {
			r.RowSummary = new(rows.Store())
		}
	}
	return r, badRows, cmp.Or(run.Err(), err)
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
