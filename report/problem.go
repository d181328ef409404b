package report

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate"
	"example.com/embedverify/internal/display"
)

// A problem is one reason that a run fails. Its text is safe to show.
type problem struct {
	Name, Text string
	// Explained marks a fault for which the report's causes speak.
	Explained bool
}

func newProblem(id, name, text string) problem {
	return problem{Name: display.Name(id, name), Text: display.Text(text)}
}

// problems gives the reasons that fail the run, damage first: a check of the theory that moves with it is only a symptom.
func (r *Report) problems() []problem {
	var damage, rest []problem
	for _, why := range r.Decision.Reasons {
		text, fresh := r.explain(why)
		if !why.Fails || !fresh {
			continue
		}
		p, rules := newProblem(why.ID, why.Case, text), r.Rules[why.Check]
		p.Explained = len(r.Causes) > 0 && !rules.Own && !rules.Floor && slices.Contains(r.Decision.Faulty(), why.Check)
		if rules.Topic == checks.Soundness {
			damage = append(damage, p)
		} else {
			rest = append(rest, p)
		}
	}
	return append(damage, rest...)
}

// explain puts a reason into words. It is false for a result whose change has been explained already.
func (r *Report) explain(why gate.Reason) (text string, fresh bool) {
	if at := slices.IndexFunc(r.Changes(), func(c gate.Change) bool { return about(why, c) }); at >= 0 {
		return r.account(r.Changes()[at]), true
	}
	if at := slices.IndexFunc(r.Results, func(res checks.Result) bool { return res.ID == why.ID && res.Case == why.Case }); at >= 0 {
		c, compared := r.Change(r.Results[at])
		return r.why(r.Results[at]), !compared || !r.changeBlocks(c)
	}
	return "not compared: " + why.Note, true
}

func (r *Report) whyIdle() string {
	if len(r.Results) == 0 {
		return "no check could run"
	}
	return display.Text("every selected check was skipped; " + r.Results[0].ID + ": " + r.Results[0].Note)
}

// why says why a result fails the run, and what to try.
func (r *Report) why(res checks.Result) string {
	metrics := "error " + errorText(res) + ", tolerance " + gap(res.Unit, res.Tolerance)
	if res.Error == nil {
		metrics = ""
	}
	switch {
	case res.Verdict == checks.NotRejected:
		return display.Join("; ", "this control was not rejected, so the check has shown nothing", metrics, res.Note)
	case res.Verdict == checks.Skipped:
		return "asked for, but not checked: " + res.Note
	case res.Verdict == checks.Inconclusive && r.Rules[res.ID].Floor && !res.DefaultMinimum:
		return "not shown to meet your minimum, which is within sampling error: " + cmp.Or(res.Note, metrics)
	case res.Verdict == checks.Inconclusive:
		return "inconclusive: " + cmp.Or(res.Note, metrics)
	}
	return cmp.Or(res.Note, metrics)
}

// account says what moved, and what to try.
func (r *Report) account(c gate.Change) string {
	if c.After == nil || c.Status == gate.Incomparable {
		return c.Note
	}
	rule, _, _ := r.RuleOf(c.ID)
	moved, advice := "rose", rule.Rose
	if c.After.Value < c.Before.Value {
		moved, advice = "fell", rule.Fell
	}
	for _, res := range r.Results {
		if c.Was == "" || res.ID != c.ID || res.Case != c.Case {
			continue
		}
		// A theory check's advice is on how to fit the theory, not on what changed.
		if moved, advice = "the error "+moved, ""; r.Rules[res.ID].Topic != checks.Theory {
			advice = res.Note
		}
	}
	return display.Join("; ", fmt.Sprintf("%s from %s to %s", moved, show(c, c.Before.Value), show(c, c.After.Value)), c.Note, advice)
}

// show shows one of a change's metrics: an error is a gap, and a measure a level.
func show(c gate.Change, x float64) string {
	if c.Was != "" {
		return gap(c.Unit, x)
	}
	return level(c.Unit, x)
}
