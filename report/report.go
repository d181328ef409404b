package report

import (
	"slices"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate"
	"example.com/embedverify/internal/display"
)

// A Report is the record of a run, with the means to write it.
type Report struct {
	*gate.Record
	// Verbose makes the table and the Markdown show every case, note, measure and control.
	Verbose bool `json:"-"`
}

// New returns the decided report of a run, given what [checks.Run] took and what it returned.
func New(list []checks.Check, s checks.Settings, out *checks.Outcome, inputs ...checks.Input) *Report {
	r := gate.NewRecord(list, s, out, inputs...)
	r.Decision = gate.Decide(r)
	return &Report{Record: r}
}

// Load reads a report that was written as [JSON], by this release or an earlier one. It has the decision that was stored.
func Load(path string) (*Report, error) {
	r, err := gate.Load(path)
	if err != nil {
		return nil, err
	}
	return &Report{Record: r}, nil
}

// Compare judges r against an earlier report: see [gate.Record.Compare].
func (r *Report) Compare(earlier *Report) error { return r.Record.Compare(earlier.Record) }

// ExitCode returns 2 if every check was skipped, 1 if the run failed, and otherwise 0.
func (r *Report) ExitCode() int { return r.Decision.ExitCode }

// Verdict returns that of the whole run.
func (r *Report) Verdict() checks.Verdict { return r.Decision.Verdict }

// Problems returns a line for each reason that the exit code is not 0.
func (r *Report) Problems() (lines []string) {
	if r.idle() {
		return []string{r.whyIdle()}
	}
	for _, p := range r.problems() {
		lines = append(lines, display.Join(": ", p.Name, p.Text))
	}
	return lines
}

func (r *Report) idle() bool { return r.Decision.ExitCode == 2 }

// blocks reports whether a result fails the run by its own verdict.
func (r *Report) blocks(res checks.Result) bool {
	return slices.ContainsFunc(r.Decision.Reasons, func(why gate.Reason) bool {
		return why.Fails && !why.OfChange() && why.ID == res.ID && why.Case == res.Case
	})
}

// changeBlocks reports whether a change from the baseline fails the run.
func (r *Report) changeBlocks(c gate.Change) bool {
	return slices.ContainsFunc(r.Decision.Reasons, func(why gate.Reason) bool { return why.Fails && about(why, c) })
}

// about reports whether a reason is that of a change. A measure may share its id with a check.
func about(why gate.Reason, c gate.Change) bool {
	return why.OfChange() && why.ID == c.ID && why.Case == c.Case && why.Note == c.Note && c.Status != gate.Same && c.Status != gate.Better
}

// isTheorem reports whether a result is of generated cases, and not of the user's input.
func isTheorem(res checks.Result) bool { return res.Unit == checks.Allowance }

// isFit reports whether a result says how well the theory fits the user's input.
func (r *Report) isFit(res checks.Result) bool {
	return r.Rules[res.ID].Topic == checks.Theory && !isTheorem(res)
}
