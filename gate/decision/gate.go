package decision

import (
	"slices"

	"example.com/embedverify/checks"
	"example.com/embedverify/report/record"
)

// ExitCode returns 2 if every check was skipped, 1 if the run failed, and otherwise 0.
func (g Gate) ExitCode() int {
	switch {
	case g.Idle():
		return 2
	case len(g.Failed()) > 0:
		return 1
	}
	return 0
}

// Verdict returns the verdict of the whole run. A run that did not fail is
// inconclusive if any result is, if nothing could be checked, or if a figure
// could not be compared with the baseline.
func (g Gate) Verdict() checks.Verdict {
	open := slices.ContainsFunc(g.Results, func(res checks.Result) bool { return res.Verdict == checks.Inconclusive && !g.Advisory(res) }) ||
		slices.ContainsFunc(g.Changes(), func(c record.Change) bool { return c.Status == record.Incomparable })
	switch code := g.ExitCode(); {
	case code == 1:
		return checks.Failed
	case code == 2 || open:
		return checks.Inconclusive
	}
	return checks.Passed
}

// Idle reports whether the run checked nothing. Without a minimum, accuracy is
// a measure and has no result, but to measure it is to have run.
func (g Gate) Idle() bool {
	if len(g.Results) == 0 {
		return len(g.Measures) == 0
	}
	gated := func(m checks.Measure) bool {
		_, check, ok := g.Measure(m.ID)
		return ok && !slices.ContainsFunc(g.Results, func(res checks.Result) bool { return res.ID == check })
	}
	return !slices.ContainsFunc(g.Results, func(res checks.Result) bool { return res.Verdict != checks.Skipped }) &&
		!slices.ContainsFunc(g.Measures, gated)
}

// Failed returns the ids of the results and measures that fail the run.
func (g Gate) Failed() (ids []string) {
	for _, c := range g.Changes() {
		if g.ChangeBlocks(c) {
			ids = append(ids, c.ID)
		}
	}
	for _, res := range g.Results {
		if g.Blocks(res) {
			ids = append(ids, res.ID)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

// Damaged returns the checks that found a fault which fails the run. One that
// fails it only by being undecided, skipped or lost has found none.
func (g Gate) Damaged() (ids []string) {
	for _, c := range g.Changes() {
		if c.Status == record.Worse {
			ids = append(ids, c.Check)
		}
	}
	for _, res := range g.Results {
		if res.Verdict == checks.Failed && g.Blocks(res) {
			ids = append(ids, res.ID)
		}
	}
	return ids
}

// Blocks reports whether a result fails the run by its own verdict. A baseline
// excuses what it could itself judge, since the comparison then decides; but it
// never excuses a control, a user's minimum, or a failure of what passed in it.
func (g Gate) Blocks(res checks.Result) bool {
	rules := g.Rules(res.ID)
	c, compared := g.Change(res)
	switch {
	case res.Verdict == checks.NotRejected:
		return true
	case res.Verdict == checks.Skipped:
		return res.Required
	case res.Verdict != checks.Failed && res.Verdict != checks.Inconclusive:
		return false
	case rules.Floor:
		return g.Strict || res.Error == nil || *res.Error > res.Tolerance
	case g.Upgraded(res.ID, res.Unit):
		return false
	case res.Verdict == checks.Inconclusive:
		return g.Strict && !g.Advisory(res) && (!compared || c.Was == checks.Passed)
	case !compared:
		return !g.Advisory(res)
	case c.Status == record.Incomparable:
		// A check of the theory may be undecided at one size and fail at another, but damage is damage at any size.
		return c.Was == checks.Passed || c.Was == checks.Inconclusive && rules.Topic == checks.Soundness
	}
	return false
}

// ChangeBlocks reports whether a change from the baseline fails the run.
func (g Gate) ChangeBlocks(c record.Change) bool {
	if c.Status == record.Incomparable {
		return g.Strict && !g.Upgraded(c.Check, c.Unit)
	}
	return c.Status == record.Worse || c.Status == record.Lost
}

// Advisory reports whether a result is only shown. With ids or a new model the
// question is whether the vectors broke, and many sound sets fail the theory.
func (g Gate) Advisory(res checks.Result) bool {
	return g.Rules(res.ID).Topic == checks.Theory && (g.Settings.NewModel || g.Input("set").IDs || g.besideSearch(res) || g.NewCase(res))
}

// NewCase reports whether a result is a case that its check has gained since the
// baseline's release. Sound vectors may always have failed it, unseen.
func (g Gate) NewCase(res checks.Result) bool {
	_, compared := g.Change(res)
	known := slices.ContainsFunc(g.Changes(), func(c record.Change) bool { return c.ID == res.ID && c.Was != "" })
	return known && !compared && g.Baseline.Version != "" && g.Baseline.Version != g.Version
}

// besideSearch reports whether a search has answered the user's question, which
// is about recall, and no tolerance of theirs asks about this result too.
func (g Gate) besideSearch(res checks.Result) bool {
	_, asked := g.Settings.Tolerances[res.ID]
	return g.Input("corpus").Kind != "" && len(g.Answers) > 0 && !asked
}

// Upgraded reports whether a check has the same input and tolerance as in the
// baseline, so that only this release's method can have moved its figure.
// A theorem is a test of that very method, and no fingerprint covers the ids by
// which an absolute check matches rows, so neither is excused.
func (g Gate) Upgraded(check string, unit checks.Unit) bool {
	if g.Baseline == nil || !g.Baseline.Upgraded {
		return false
	}
	return g.BuiltIn(check) && unit != checks.Allowance && !g.Rules(check).Error.Absolute
}

// Changes returns the comparison with the baseline, if there is one.
func (g Gate) Changes() []record.Change {
	if g.Baseline == nil {
		return nil
	}
	return g.Baseline.Changes
}

// Change returns the comparison of a result's error with the baseline's.
func (g Gate) Change(res checks.Result) (record.Change, bool) {
	for _, c := range g.Changes() {
		if c.ID == res.ID && c.Case == res.Case && c.Was != "" {
			return c, true
		}
	}
	return record.Change{}, false
}
