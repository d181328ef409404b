package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate/baseline"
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
	Accept  string
	Answers []answer
	// Inputs has a line of facts for each input, and Run those of the run.
	Inputs   [][]string
	Run      []string
	Warnings []string
}

func (v view) summary() summary {
	s := summary{
		Badge: verdictBadge(v.Verdict()), Line: cmp.Or(v.firstCause(), v.line()), Leads: texts(v.Answers), Points: v.points(),
		Problems: v.problems(), Answers: v.answers(), Run: v.runFacts(), Warnings: texts(v.Warnings),
	}
	for _, in := range v.Inputs {
		s.Inputs = append(s.Inputs, facts(in))
	}
	if len(v.Causes) == 0 && slices.ContainsFunc(v.Changes(), func(c Change) bool { return c.Status == Worse }) {
		s.Accept = "If the change is intended, make a new baseline: " + baseline.Refresh
	}
	judged := slices.ContainsFunc(v.Results, func(res checks.Result) bool { return !v.Advisory(res) })
	if !judged && v.Baseline == nil && v.ExitCode() == 0 {
		s.Badge = badge{"MEASURED", quiet} // Nothing could have failed the run, so it has not passed.
	}
	return s
}

// omitted names what was not compared with the baseline, with each reason once.
func (v view) omitted() []string {
	if v.Baseline == nil {
		return nil
	}
	var reasons byReason
	for _, c := range v.Changes() {
		if c.Status == Incomparable {
			reasons.add(c.ID, c.Note)
		}
	}
	return append(reasons.lines(), v.Baseline.Omitted...)
}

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

// runFacts gives the seed, and the settings that differ from the defaults and change the figures.
func (v view) runFacts() []string {
	facts := []string{fmt.Sprint("seed ", v.Settings.Seed)}
	usual := baseline.Shaping(checks.Settings{})
	for _, setting := range baseline.Shaping(v.Settings) {
		if !slices.Contains(usual, setting) {
			facts = append(facts, setting)
		}
	}
	if v.Settings.NewModel {
		facts = append(facts, "--new-model")
	}
	if v.Strict {
		facts = append(facts, "--strict")
	}
	return facts
}

// A tally counts results by verdict.
type tally map[checks.Verdict]int

func (v view) tally(keep func(checks.Result) bool) tally {
	t := tally{}
	for _, res := range v.Results {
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

func (v view) line() string {
	t := v.tally(func(res checks.Result) bool { return !v.Advisory(res) })
	controls := ""
	if n := t[checks.Rejected] + t[checks.NotRejected]; n > 0 {
		controls = fmt.Sprintf("%d of %s rejected", t[checks.Rejected], plural(n, "control", "controls"))
	}
	switch {
	case v.Idle():
		return display.Join(": ", "no check could run", t.String())
	case v.Baseline == nil && len(v.Results) == 0:
		return plural(len(v.Measures), "figure", "figures") + ", with no claim to pass or fail"
	case v.Baseline == nil:
		return cmp.Or(display.Join("; ", t.String(), controls), "no check here can fail the run")
	}
	n := map[Status]int{}
	for _, c := range v.Changes() {
		n[c.Status]++
	}
	moved := display.Join(", ", some(n[Worse], "worse"), some(n[Lost], "lost"), some(n[Incomparable], "not comparable"),
		some(n[Same]+n[Better], "no worse"))
	open := v.tally(func(res checks.Result) bool {
		_, compared := v.Change(res)
		return v.Blocks(res) || !v.Advisory(res) && (res.Verdict == checks.Inconclusive || res.Verdict == checks.Passed && !compared)
	})
	if moved != "" {
		moved = "against the baseline, " + moved
	}
	return display.Join("; ", moved, open.String(), controls)
}
