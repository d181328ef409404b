// Package baseline compares a run with an earlier report, by the rules that its checks declare.
package baseline

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate/decision"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/report/record"
)

// Refresh says how to make a new baseline.
const Refresh = "run without --baseline, and with --out FILE.json"

// A comparison is a run and its baseline.
type comparison struct {
	now decision.Gate
	was *record.Report
	// figures are the run's.
	figures []figure
}

// Compare sets r.Baseline, and warns of what it could not compare.
func Compare(r, baseline *record.Report) error {
	if err := errors.Join(Validate(baseline), Admits(baseline, r.Settings)); err != nil {
		return err
	}
	with := comparison{now: decision.Of(r), was: baseline}
	with.figures = figuresOf(r, with.now)
	out := &record.Comparison{Version: baseline.Version, Seed: baseline.Settings.Seed, Inputs: baseline.Inputs, Upgraded: with.upgraded()}
	var unselected, omitted []string
	for _, old := range figuresOf(baseline, with.now) {
		c := with.follow(old)
		switch {
		case c.Status == record.Lost && !slices.Contains(r.Checks, old.check):
			unselected = append(unselected, old.id)
		case c.Status == record.Lost && old.Optional:
			omitted = append(omitted, display.Join(": ", old.id+" has no figure in this run", with.skipNote(old.check)))
		default:
			out.Changes = append(out.Changes, c)
		}
	}
	shared := func(c record.Change) bool { return c.Status != record.Lost || with.skipNote(c.Check) != "" }
	absolute := func(res checks.Result) bool { return with.now.Rules(res.ID).Error.Absolute }
	if !slices.ContainsFunc(out.Changes, shared) && !slices.ContainsFunc(r.Results, absolute) {
		return errors.New("the baseline has no figure in common with this run; make it with the same command and checks")
	}
	if len(unselected) > 0 {
		omitted = append(omitted, strings.Join(slices.Compact(unselected), ", ")+": not selected")
	}
	r.Baseline = out
	Omit(r, omitted...)
	with.excuseNewMethods()
	if added := with.added(); len(added) > 0 {
		Omit(r, fmt.Sprintf("%s: the baseline is from release %s, and has nothing to compare with; to refresh it, %s",
			strings.Join(added, ", "), baseline.Version, Refresh))
	} else if with.otherRelease() {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the baseline was made by release %s, and this is %s", baseline.Version, r.Version))
	}
	return nil
}

// Omit records what a comparison left out, each as "what: why".
func Omit(r *record.Report, omitted ...string) {
	r.Baseline.Omitted = append(r.Baseline.Omitted, omitted...)
	for _, what := range omitted {
		r.Warnings = append(r.Warnings, "not compared with the baseline: "+what)
	}
}

// follow finds a figure of the baseline in the run.
func (with comparison) follow(old figure) record.Change {
	c := record.Change{ID: old.id, Case: old.name, Check: old.check, Was: old.verdict, Before: old.Reading, Unit: old.unit}
	at := slices.IndexFunc(with.figures, old.is)
	if at < 0 {
		c.Status, c.Note = record.Lost, display.Join(": ", "the baseline has this figure, and this run does not", with.whyLost(old.check))
		return c
	}
	now := with.figures[at]
	c.After, c.Unit = &now.Reading, now.unit
	c.Status, c.Allowed, c.Detectable = now.against(old.Reading)
	if old.verdict == checks.Passed && now.verdict == checks.Failed && c.Status != record.Worse {
		c.Status, c.Note = record.Worse, "it passed in the baseline, and fails now"
	}
	with.allowForInputs(&c, now)
	return c
}

// skipNote says why a check was skipped, if it was.
func (with comparison) skipNote(check string) string {
	for _, res := range with.now.Results {
		if res.ID == check && res.Verdict == checks.Skipped {
			return res.Note
		}
	}
	return ""
}

// whyLost says what the baseline's run had, and this one lacks.
func (with comparison) whyLost(check string) string {
	tolerance, had := with.was.Settings.Tolerances[check]
	_, has := with.now.Settings.Tolerances[check]
	switch note := with.skipNote(check); {
	case note != "":
		return note
	case with.was.Input("reference").Kind != "" && with.now.Input("reference").Kind == "":
		return "give --reference, or --skip " + check
	case had && !has:
		return fmt.Sprintf("give --tolerance %s=%g, as the baseline did", check, tolerance)
	}
	return ""
}

func (with comparison) otherRelease() bool {
	return with.was.Version != "" && with.was.Version != with.now.Version
}

// upgraded reports whether the release is all that differs.
func (with comparison) upgraded() bool {
	same := func(a, b record.Input) bool {
		labelled := a.Kind == "documents" || slices.Equal(a.Largest, b.Largest) // a corpus's fingerprint covers its labels
		return a.Kind == b.Kind && a.Fingerprint == b.Fingerprint && a.Dims == b.Dims && labelled
	}
	if !with.otherRelease() || len(with.now.Inputs) == 0 {
		return false
	}
	return slices.EqualFunc(with.was.Inputs, with.now.Inputs, same) && maps.Equal(with.was.Settings.Tolerances, with.now.Settings.Tolerances)
}

// excuseNewMethods takes back the changes that only this release's methods can have made.
func (with comparison) excuseNewMethods() {
	for i, c := range with.now.Changes() {
		rule, _, _ := with.now.Measure(c.ID)
		// Only a file's fingerprint covers the order of its labels, which decides an accuracy.
		labelled := rule.Rows == checks.LearningCurve && c.After != nil && c.After.Rows == c.Before.Rows
		sure := !labelled || with.now.Input("set").DType != ""
		if sure && with.now.ChangeBlocks(c) && with.now.Upgraded(c.Check, c.Unit) {
			c.Status, c.Note = record.Incomparable, "the input is the baseline's, so this release's method moved it; to refresh the baseline, "+Refresh
			with.now.Changes()[i] = c
		}
	}
}

// added returns the built-in checks and cases that have a figure now, and that the baseline's release never had.
func (with comparison) added() (ids []string) {
	for _, f := range with.figures {
		known := slices.Contains(with.was.Checks, f.check) || slices.Contains(ids, f.check)
		if with.otherRelease() && with.now.BuiltIn(f.check) && !known && f.unit != checks.Allowance {
			ids = append(ids, f.check)
		}
		if f.verdict != "" && f.unit != checks.Allowance && with.now.NewCase(checks.Result{ID: f.id, Case: f.name}) {
			ids = append(ids, fmt.Sprintf("%s (%s)", f.id, f.name))
		}
	}
	return ids
}
