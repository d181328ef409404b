package gate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/display"
)

// A comparison is a run and its baseline, which may be the last accepted run of a history.
type comparison struct {
	now, was *Record
	history  bool
	// metrics are the run's.
	metrics []metric
}

// Compare sets r.Baseline, and decides the run again. From then on r fails only on a metric that got
// worse or was lost, and on a failure that the baseline cannot speak for: a control, a user's minimum, or a check that it did not judge.
//
// It is an error if a setting that shapes the metrics differs, or if the two runs have no metric in common.
func (r *Record) Compare(baseline *Record) error {
	if err := errors.Join(baseline.validate(), baseline.admits(r.Settings, plainly), baseline.admitsGroups(r, plainly)); err != nil {
		return err
	}
	with := comparison{now: r, was: baseline, metrics: r.metrics()}
	changes := with.compare()
	shared := func(c Change) bool { return c.Status != Lost || with.skipNote(c.Check) != "" }
	absolute := func(res checks.Result) bool { return r.Rules[res.ID].Error.Absolute }
	if !slices.ContainsFunc(changes.Changes, shared) && !slices.ContainsFunc(r.Results, absolute) {
		return errors.New("the baseline has no metric in common with this run; make it with the same command and checks")
	}
	r.Baseline = changes
	r.Decision = Decide(r)
	return nil
}

func (with comparison) compare() *Comparison {
	out := &Comparison{
		Version: with.was.Version, Seed: with.was.Settings.Seed, Inputs: with.was.Inputs,
		Changes: []Change{}, History: with.history, Upgraded: with.upgraded(),
	}
	var unselected []string
	for _, old := range with.earlierMetrics() {
		switch c := with.follow(old); {
		case with.leavesOut(old):
		case c.Status == Lost && !slices.Contains(with.now.Checks, old.check):
			unselected = append(unselected, old.id)
		case c.Status == Lost && old.Optional:
			out.Omitted = append(out.Omitted, display.Join(": ", old.id+" has no metric in this run", with.skipNote(old.check)))
		default:
			out.Changes = append(out.Changes, c)
		}
	}
	if len(unselected) > 0 {
		out.Omitted = append(out.Omitted, strings.Join(slices.Compact(unselected), ", ")+": not selected")
	}
	if added := with.added(); len(added) > 0 {
		out.Omitted = append(out.Omitted, fmt.Sprintf("%s: the baseline is from release %s, and has nothing to compare with", strings.Join(added, ", "), with.was.Version))
	}
	for _, id := range with.now.Checks {
		if out.Upgraded && with.isNew(id) {
			out.Vouched = append(out.Vouched, id)
		}
	}
	return out
}

// earlierMetrics returns those of the baseline, by this run's rules where it has any.
func (with comparison) earlierMetrics() []metric {
	was := *with.was
	was.Rules = map[string]Rules{}
	maps.Copy(was.Rules, with.was.Rules)
	maps.Copy(was.Rules, with.now.Rules)
	return was.metrics()
}

// leavesOut reports whether a metric of the baseline has nothing to say about this run.
func (with comparison) leavesOut(old metric) bool {
	now := old
	if at := slices.IndexFunc(with.metrics, old.is); at >= 0 {
		now = with.metrics[at]
	}
	unsettled := func(id string) bool {
		return !slices.ContainsFunc(with.now.Results, func(res checks.Result) bool { return res.ID == id && res.Verdict == checks.Passed })
	}
	switch {
	case now.SameModel && with.now.Settings.NewModel:
		return true
	case now.SameModel && with.history:
		// The shape of a living corpus changes, and its rows are compared one by one. Its history only excuses a failure that was accepted.
		return now.verdict != checks.Failed || !with.now.Rules[now.check].Counts()
	}
	return len(now.SupersededBy) > 0 && !slices.ContainsFunc(now.SupersededBy, unsettled)
}

// follow finds a metric of the baseline in the run.
func (with comparison) follow(old metric) Change {
	c := Change{ID: old.id, Case: old.name, Check: old.check, Was: old.verdict, Before: old.reading, Unit: old.unit}
	at := slices.IndexFunc(with.metrics, old.is)
	if at >= 0 {
		c.After, c.Unit = &with.metrics[at].reading, with.metrics[at].unit
	}
	switch {
	case with.otherMethod(old.check, old.id):
		c.Status, c.Note, c.Expected = Incomparable, "the method has changed since the baseline", true
		return c
	case at < 0:
		c.Status, c.Note = Lost, display.Join(": ", "the baseline has this metric, and this run does not", with.whyLost(old.check))
		return c
	}
	now := with.metrics[at]
	c.Status, c.Allowed, c.Detectable = now.against(old.reading)
	if old.verdict == checks.Passed && now.verdict == checks.Failed && c.Status != Worse {
		c.Status, c.Note = Worse, "it passed in the baseline, and fails now"
	}
	with.allowForInputs(&c, now)
	return c
}

// otherMethod reports whether both runs have a check, and made its metric with the given id in different ways.
func (with comparison) otherMethod(check, id string) bool {
	was, had := with.was.Rules[check]
	now, has := with.now.Rules[check]
	return had && has && (was.Method != now.Method || slices.Contains(was.Retired, id))
}

// isNew reports whether the run has a built-in check of the user's input that the baseline lacks, or has by another method.
func (with comparison) isNew(check string) bool {
	rules, ran := with.now.Rules[check]
	theorem := slices.ContainsFunc(with.now.Results, func(res checks.Result) bool { return res.ID == check && res.Unit == checks.Allowance })
	return ran && !rules.Own && !theorem && (!slices.Contains(with.was.Checks, check) || with.otherMethod(check, check))
}

// added returns the checks that have a metric now, and that the baseline's release never had.
func (with comparison) added() (ids []string) {
	for _, m := range with.metrics {
		if with.otherRelease() && with.isNew(m.check) && !slices.Contains(with.was.Checks, m.check) && !with.leavesOut(m) {
			ids = append(ids, m.check)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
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
	note := with.skipNote(check)
	if note == "" && with.was.Input("reference").Kind != "" && with.now.Input("reference").Kind == "" {
		return "give --reference, or --skip " + check
	}
	return note
}

func (with comparison) otherRelease() bool {
	return with.was.Version != "" && with.was.Version != with.now.Version
}

// upgraded reports whether the release is all that differs.
func (with comparison) upgraded() bool {
	same := func(a, b Input) bool {
		labelled := a.Kind == "documents" || slices.Equal(a.Largest, b.Largest) // a corpus's fingerprint covers its labels
		return a.Kind == b.Kind && a.Fingerprint == b.Fingerprint && a.Dims == b.Dims && a.IDs == b.IDs && a.Texts == b.Texts && labelled
	}
	return with.otherRelease() && len(with.now.Inputs) > 0 &&
		slices.EqualFunc(with.was.Inputs, with.now.Inputs, same) && maps.Equal(with.was.Settings.Tolerances, with.now.Settings.Tolerances)
}
