package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate"
	"example.com/embedverify/internal/display"
)

// A summary is what the formats for people say outside their tables. Its text is safe to show.
type summary struct {
	// Badge and Line are the verdict in one line, and Leads the answers that checks gave in words.
	Badge    badge
	Line     string
	Leads    []string
	Points   []point
	Problems []problem
	// Accept says how to take the run as the new baseline, if it differs from the old for no known cause.
	Accept string
	// Inputs has a line of facts for each input, and Run those of the run.
	Inputs   [][]string
	Run      []string
	Warnings []string
}

func (r *Report) summary() summary {
	s := summary{
		Badge: verdictBadge(r.Verdict()), Line: cmp.Or(r.firstCause(), r.line()), Leads: texts(r.Answers), Points: r.points(),
		Problems: r.problems(), Run: r.runFacts(), Warnings: texts(r.Warnings),
	}
	for _, in := range r.Inputs {
		s.Inputs = append(s.Inputs, facts(in))
	}
	if len(r.Causes) == 0 && r.ExitCode() != 0 && slices.ContainsFunc(r.Changes(), func(c gate.Change) bool { return c.Status == gate.Worse }) {
		s.Accept = "If the change is meant, make a new baseline: run without --baseline, and with --out FILE.json"
		if r.Baseline.History {
			s.Accept = "If the change is meant, run again with --accept"
		}
	}
	judged := slices.ContainsFunc(r.Results, func(res checks.Result) bool { return r.Rules[res.ID].Counts() })
	switch {
	case r.ExitCode() != 0:
	case slices.ContainsFunc(r.Decision.Reasons, func(why gate.Reason) bool { return why.Accepted }):
		s.Badge = badge{"ACCEPTED", unsure}
	case !judged && r.Baseline == nil:
		s.Badge = badge{"MEASURED", quiet} // Nothing could have failed the run, so it has not passed.
	}
	return s
}

// omitted names what was not compared, with each reason once.
func (r *Report) omitted() []string {
	var reasons byReason
	for _, c := range r.Changes() {
		if c.Status == gate.Incomparable {
			reasons.add(c.ID, c.Note)
		}
	}
	lines := append(reasons.lines(), r.Uncompared...)
	if r.Baseline != nil {
		lines = append(lines, r.Baseline.Omitted...)
	}
	return lines
}

func asFlag(option string) string { return "--" + option }

// byReason gathers names under their reasons, in the order in which those first came.
type byReason struct {
	reasons []string
	names   [][]string
}

func (b *byReason) add(name, reason string) {
	at := slices.Index(b.reasons, reason)
	if at < 0 {
		at, b.reasons, b.names = len(b.reasons), append(b.reasons, reason), append(b.names, nil)
	}
	if !slices.Contains(b.names[at], name) {
		b.names[at] = append(b.names[at], name)
	}
}

func (b *byReason) lines() (lines []string) {
	for i, reason := range b.reasons {
		lines = append(lines, strings.Join(b.names[i], ", ")+": "+reason)
	}
	return lines
}

// runFacts gives the seed, and the settings that differ from the defaults and change the metrics.
func (r *Report) runFacts() []string {
	facts := []string{fmt.Sprint("seed ", r.Settings.Seed)}
	usual := gate.Shaping(checks.Settings{}, asFlag)
	for _, setting := range gate.Shaping(r.Settings, asFlag) {
		if !slices.Contains(usual, setting) {
			facts = append(facts, setting)
		}
	}
	if r.Settings.NewModel {
		facts = append(facts, "--new-model")
	}
	if r.Strict {
		facts = append(facts, "--strict")
	}
	return facts
}

// A tally counts results by verdict.
type tally map[checks.Verdict]int

func (r *Report) tally(keep func(checks.Result) bool) tally {
	t := tally{}
	for _, res := range r.Results {
		if keep(res) {
			t[res.Verdict]++
		}
	}
	return t
}

// some shows a count, or nothing if it is zero.
func some(n int, what string) string {
	if n == 0 {
		return ""
	}
	return display.Count(n) + " " + what
}

func (t tally) String() string {
	return display.Join(", ", some(t[checks.Failed], "failed"), some(t[checks.Inconclusive], "inconclusive"),
		some(t[checks.Passed], "passed"), some(t[checks.Skipped], "skipped"))
}

// line sums up a run that has no cause to name.
func (r *Report) line() string {
	t := r.tally(func(res checks.Result) bool { return r.Rules[res.ID].Counts() || isControl(res) })
	controls := ""
	if n := t[checks.Rejected] + t[checks.NotRejected]; n > 0 {
		controls = fmt.Sprintf("%d of %s rejected", t[checks.Rejected], plural(n, "control", "controls"))
	}
	switch {
	case r.idle():
		return display.Join(": ", "no check could run", r.tally(func(checks.Result) bool { return true }).String())
	case r.Baseline == nil && len(r.Results) == 0:
		return plural(len(r.Measures), "metric", "metrics") + ", with no claim to pass or fail"
	}
	return cmp.Or(display.Join("; ", r.soundness(), r.moves(), t.String(), controls), "no check here can fail the run")
}

// soundness says that no damage was found, if checks for it ran and none of them gives a reason to fail.
func (r *Report) soundness() string {
	sound := func(id string) bool { return r.Rules[id].Topic == checks.Soundness && !r.Rules[id].Floor }
	open := func(why gate.Reason) bool {
		return (why.Fails || why.Accepted) && r.Rules[why.Check].Topic != checks.Theory
	}
	t := r.tally(func(res checks.Result) bool { return sound(res.ID) })
	switch {
	case r.Input("set").Kind == "" || t[checks.Passed] == 0 || r.unexplained() || slices.ContainsFunc(r.Decision.Reasons, open):
		return ""
	case t[checks.Failed] > 0:
		return "no more damage than was accepted before"
	case r.BadRowCount > 0:
		return "no damage was found beyond the tolerances"
	}
	return "no damage was found"
}

// moves counts the changes from a baseline.
func (r *Report) moves() string {
	n := map[gate.Status]int{}
	for _, c := range r.Changes() {
		n[c.Status]++
	}
	moved := display.Join(", ", some(n[gate.Worse], "worse"), some(n[gate.Lost], "lost"), some(n[gate.Incomparable], "not comparable"))
	switch {
	case len(n) == 0 || moved == "" && r.Baseline.History:
		return ""
	case r.Baseline.History:
		return "against the last accepted run, " + moved
	}
	return "against the baseline, " + display.Join(", ", moved, some(n[gate.Same]+n[gate.Better], "no worse"))
}
