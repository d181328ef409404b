package gate

import (
	"slices"

	"example.com/embedverify/checks"
)

// A Decision is the outcome of a whole run.
type Decision struct {
	// ExitCode is 1 if there is something to do, 2 if nothing could be checked, and otherwise 0.
	ExitCode int `json:"exit_code"`
	// Verdict is inconclusive if the run does not fail, but some reason leaves a question open.
	Verdict checks.Verdict `json:"verdict"`
	Reasons []Reason       `json:"reasons"`
}

// A Reason is one thing that keeps a run from a plain pass.
type Reason struct {
	Kind Kind `json:"kind"`
	// Fails says that the reason fails the run.
	Fails bool `json:"fails"`
	// Accepted says that it would, had the user not taken the change as meant.
	Accepted bool `json:"accepted,omitempty"`
	// ID and Case name the result or measure, and Check its check. They are empty for the run as a whole.
	Check string `json:"check,omitempty"`
	ID    string `json:"id,omitempty"`
	Case  string `json:"case,omitempty"`
	Note  string `json:"note,omitempty"`
}

// A Kind is a kind of reason.
type Kind string

const (
	// CheckFailed is a FAIL that no earlier run speaks for.
	CheckFailed Kind = "failed"
	// BelowMinimum is a minimum that is not shown to be met.
	BelowMinimum Kind = "below-minimum"
	// ControlPassed is a control that was not rejected, so that its check has shown nothing.
	ControlPassed Kind = "control-not-rejected"
	// Unchecked is a check that was asked for and skipped.
	Unchecked Kind = "unchecked"
	// Undecided is an inconclusive result.
	Undecided Kind = "inconclusive"
	// MetricWorse and MetricLost are metrics of the earlier run that this one has worse, or lacks.
	MetricWorse Kind = "worse"
	MetricLost  Kind = "lost"
	// NotCompared is a comparison that could not be made.
	NotCompared Kind = "not-compared"
	// NothingRan is a run in which every check was skipped.
	NothingRan Kind = "nothing-ran"
)

// Decide says what fails a run. It is a pure function of the record, in which
// [Record.Compare] has put all that the earlier run has to say.
func Decide(r *Record) Decision {
	d := Decision{Verdict: checks.Passed, Reasons: []Reason{}}
	for _, c := range r.Changes() {
		if kind, fails := r.judgeChange(c); kind != "" {
			d.Reasons = append(d.Reasons, Reason{Kind: kind, Fails: fails, Check: c.Check, ID: c.ID, Case: c.Case, Note: c.Note})
		}
	}
	for _, res := range r.Results {
		if kind, fails := r.judgeResult(res); kind != "" {
			d.Reasons = append(d.Reasons, Reason{Kind: kind, Fails: fails, Check: res.ID, ID: res.ID, Case: res.Case, Note: res.Note})
		}
	}
	for _, what := range r.Uncompared {
		if !r.First {
			d.Reasons = append(d.Reasons, Reason{Kind: NotCompared, Fails: r.Strict, Note: what})
		}
	}
	for i, why := range d.Reasons {
		if why.Fails && r.accepts(why) {
			d.Reasons[i].Fails, d.Reasons[i].Accepted = false, true
		}
	}
	idle := r.idle()
	if idle {
		d.Reasons = append(d.Reasons, Reason{Kind: NothingRan})
	}
	switch {
	case idle && !r.First:
		d.ExitCode, d.Verdict = 2, checks.Inconclusive
	case slices.ContainsFunc(d.Reasons, func(why Reason) bool { return why.Fails }):
		d.ExitCode, d.Verdict = 1, checks.Failed
	case slices.ContainsFunc(d.Reasons, func(why Reason) bool { return !why.Accepted }):
		d.Verdict = checks.Inconclusive
	}
	return d
}

// judgeResult judges a result by its own verdict. The kind is empty if it gives no reason.
func (r *Record) judgeResult(res checks.Result) (kind Kind, fails bool) {
	rules := r.Rules[res.ID]
	change, compared := r.Change(res)
	switch {
	case res.Verdict == checks.NotRejected:
		return ControlPassed, true
	case res.Verdict == checks.Skipped && res.Required:
		return Unchecked, true
	case res.Verdict != checks.Failed && res.Verdict != checks.Inconclusive:
	case rules.Floor && (res.Verdict == checks.Failed || !res.DefaultMinimum):
		return BelowMinimum, true
	case !rules.Counts(), r.Baseline != nil && slices.Contains(r.Baseline.Vouched, res.ID):
	case res.Verdict == checks.Inconclusive:
		return Undecided, r.Strict && (!compared || change.Was == checks.Passed)
	case !compared:
		return CheckFailed, true
	case change.Status == Incomparable && change.Was != checks.Failed:
		return CheckFailed, true
	}
	return "", false // If the earlier run judged it too, the change decides.
}

// judgeChange judges a metric by its change from the earlier run.
func (r *Record) judgeChange(c Change) (kind Kind, fails bool) {
	switch {
	case c.Status == Worse:
		return MetricWorse, true
	case c.Status == Lost:
		return MetricLost, true
	case c.Status == Incomparable && !c.Expected && r.Rules[c.Check].Counts():
		return NotCompared, r.Strict
	}
	return "", false
}

// accepts reports whether the user's word that tonight's change is meant sets a reason aside.
func (r *Record) accepts(why Reason) bool {
	return r.History != nil && r.History.Accept && why.Kind != BelowMinimum && why.Kind != ControlPassed && !r.Rules[why.Check].NeverMeant
}

// idle reports whether the run checked nothing. Without a minimum, accuracy is
// a measure and has no result, but to measure it is to have run.
func (r *Record) idle() bool {
	if len(r.Results) == 0 {
		return len(r.Measures) == 0
	}
	gated := func(m checks.Measure) bool {
		_, check, ok := r.RuleOf(m.ID)
		return ok && !slices.ContainsFunc(r.Results, func(res checks.Result) bool { return res.ID == check })
	}
	return !slices.ContainsFunc(r.Results, func(res checks.Result) bool { return res.Verdict != checks.Skipped }) &&
		!slices.ContainsFunc(r.Measures, gated)
}

// OfChange reports whether the reason is a change from the earlier run, and not a result's own verdict.
func (why Reason) OfChange() bool {
	return why.Kind == MetricWorse || why.Kind == MetricLost || why.Kind == NotCompared
}

// Faulty returns the checks that found a fault which fails the run. One that
// fails it only by being undecided, skipped or lost has found none.
func (d Decision) Faulty() (ids []string) {
	for _, why := range d.Reasons {
		if why.Kind == CheckFailed || why.Kind == MetricWorse || why.Kind == BelowMinimum {
			ids = append(ids, why.Check)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}
