package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/dataset/history"
	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/rowcheck/movement"
)

// A Turnover says how a run's rows differ from those that its history had accepted.
type Turnover struct {
	// Run numbers the runs of a history, from 1.
	Run    int `json:"run"`
	Added  int `json:"added"`
	Edited int `json:"edited"`
	Gone   int `json:"gone"`
	// Accept says that the user took the changes as meant.
	Accept bool `json:"accept,omitempty"`
}

// Taken reports whether the history takes in the rows of the run.
func (r *Record) Taken() bool {
	return r.History != nil && (r.Decision.ExitCode == 0 || r.Decision.ExitCode == 1 && r.History.Accept)
}

// An openHistory is a history that one run has to itself.
type openHistory struct {
	folder *history.Folder
	// rows are those accepted so far, and last is the run that last changed them. Both are nil until one has.
	rows *sketch.Table
	last *Record
	// tonight pairs the run's rows with those.
	tonight *sketch.Matching
}

func (run *Run) openHistory(ctx context.Context) error {
	switch {
	case run.History == "" && run.Accept:
		return fmt.Errorf("%s needs %s; to accept a change from a baseline, save a new one", run.Spell("accept"), run.Spell("history"))
	case run.History == "":
		return nil
	case !run.IDs:
		return fmt.Errorf("%s follows each row by its id; give %s", run.Spell("history"), run.Spell("ids"))
	}
	folder, err := history.Open(ctx, run.History, run.Workers)
	if err != nil {
		return err
	}
	h := &openHistory{folder: folder}
	run.history = h
	rows, report, err := folder.Accepted(ctx)
	if rows == nil {
		return err
	}
	if h.last, err = decode(report); err != nil {
		return fmt.Errorf("the history %s: %w", run.History, err)
	}
	h.rows, run.earlier = rows, &checks.Earlier{Name: "the history", Rows: rows, Kept: h.last.Kept}
	return nil
}

// match pairs a set's rows with the accepted ones, and refuses the history of another corpus.
func (h *openHistory) match(ctx context.Context, set *generators.Set, o Options) error {
	now, err := sketchesOf(ctx, set)
	if err != nil {
		return err
	}
	if h.rows == nil {
		h.tonight = sketch.Unmatched(now)
		return nil
	}
	h.tonight = sketch.Match(now, h.rows)
	unrelated := !o.Accept && h.tonight.Unrelated()
	if err := cmp.Or(now.Err(), h.rows.Err()); err != nil {
		return err
	}
	if unrelated {
		what := "id"
		if h.tonight.ByText() {
			what = "text"
		}
		return fmt.Errorf("the history %s is of another corpus: hardly any %s of its %d rows is in this one; name another folder or, if the whole corpus was replaced, give %s",
			o.History, what, h.rows.Len(), o.Spell("accept"))
	}
	return nil
}

// compare gives a record its turnover and, unless it has a baseline, compares it with the last accepted run.
func (h *openHistory) compare(r *Record, accept bool) {
	m := h.tonight
	r.History = &Turnover{Run: h.folder.Next(), Added: m.Now.Len() - m.Pairs, Edited: m.Edits, Gone: m.Gone(), Accept: accept}
	if h.last == nil || r.Baseline != nil {
		return
	}
	with := comparison{now: r, was: h.last, history: true, metrics: r.metrics()}
	r.Baseline = with.compare()
	if h.last.admits(r.Settings, plainly) != nil || h.last.admitsGroups(r, plainly) != nil {
		// The rows are compared all the same. Only an accuracy depends on such settings, and tonight's will be tomorrow's yardstick.
		for i, c := range r.Baseline.Changes {
			if c.Was == "" {
				r.Baseline.Changes[i].Status, r.Baseline.Changes[i].Note = Incomparable, "the settings differ from those of the last accepted run"
			}
		}
	}
}

func (h *openHistory) commit(ctx context.Context, r *Record) error {
	kept := *r
	kept.RowSummary = nil // The history has every row.
	report, err := json.Marshal(&kept)
	if err != nil {
		return err
	}
	line := history.Run{
		Number: r.History.Run, Time: time.Now().UTC().Truncate(time.Second), Verdict: string(r.Decision.Verdict),
		Rows: h.tonight.Now.Len(), Added: r.History.Added, Edited: r.History.Edited, Gone: r.History.Gone, BadRows: r.BadRowCount,
		Taken: r.Taken(), Accept: r.History.Accept, NewModel: r.Settings.NewModel,
	}
	if len(r.Causes) > 0 {
		line.Cause = r.Causes[0].Cause
	} else if at := slices.IndexFunc(r.Decision.Reasons, func(why Reason) bool { return why.Fails }); at >= 0 {
		line.Cause = r.Decision.Reasons[at].Check
	}
	var rows history.Rows
	if line.Taken {
		rows = movement.Accepted(h.tonight, movement.Options{Directions: r.Settings.Normalize}, line.Accept || line.NewModel)
	}
	return h.folder.Commit(ctx, line, report, rows)
}
