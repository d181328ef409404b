package gate

import (
	"cmp"
	"math"
	"path"
	"slices"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/stats"
)

// A metric is a measure, or a check's error, that a baseline holds a run to.
// The Drift of its rule is in its own unit.
type metric struct {
	id, name, check string
	verdict         checks.Verdict // Empty for a measure.
	tolerance       float64
	unit            checks.Unit
	reading         Reading
	checks.Rule
}

// is reports whether g is the same metric as f. A measure may share its id with a check.
func (f metric) is(g metric) bool {
	return f.id == g.id && f.name == g.name && (f.verdict == "") == (g.verdict == "")
}

// judged reports whether a result must have an error and its interval. A theorem
// that fails because too few cases met its premise has none.
func judged(res checks.Result) bool {
	if res.Verdict == checks.Failed {
		return res.Error != nil
	}
	return res.Verdict == checks.Passed || res.Verdict == checks.Inconclusive
}

// defaultDrift is the share of its tolerance by which an error may rise, so that a sound input is flagged on its way to failing.
const defaultDrift = 0.5

// metrics returns those of the record that its rules compare. The shortfall
// below a user's minimum is not one: it depends on the minimum.
func (r *Record) metrics() (list []metric) {
	for _, m := range r.Measures {
		if rule, check, ok := r.RuleOf(m.ID); ok && !slices.Contains(rule.Yardsticks, path.Base(m.Case)) {
			reading := Reading{Value: m.Value, Low: *cmp.Or(m.Low, &m.Value), High: *cmp.Or(m.High, &m.Value), Rows: m.Rows}
			list = append(list, metric{id: m.ID, name: m.Case, check: check, unit: m.Unit, reading: reading, Rule: rule})
		}
	}
	for _, res := range r.Results {
		if rules := r.Rules[res.ID]; judged(res) && !rules.Floor && !rules.Error.Absolute {
			rule := rules.Error
			rule.Drift, rule.Relative, rule.Rose, rule.Fell = max(0, cmp.Or(rule.Drift, defaultDrift))*res.Tolerance, false, "worse", ""
			rule.SameModel = rule.SameModel || rules.SameModel || rules.Topic == checks.Theory
			reading := Reading{Value: *res.Error, Low: *res.Low, High: *res.High, Rows: res.Rows}
			list = append(list, metric{res.ID, res.Case, res.ID, res.Verdict, res.Tolerance, res.Unit, reading, rule})
		}
	}
	return list
}

// against compares f with the baseline's reading. It also returns the drift
// allowed, and the least move the wrong way that would part the intervals and pass that drift.
func (f metric) against(old Reading) (status Status, allowed, detectable float64) {
	now, allowed := f.reading, f.Drift+f.Proportion*old.Value
	rose := now.Value > old.Value
	switch {
	case f.Rows == checks.Counted && old.Value > 0:
		old, now = sampled(old), sampled(now)
	case f.unit == checks.Allowance:
		// A theorem's error changes with the seed, anywhere within its tolerance.
		allowed = math.Abs(f.tolerance - old.Value)
	case f.Relative && rose:
		allowed *= old.Value
	case f.Relative:
		allowed = old.Value - old.Value/(1+f.Drift)
	}
	detectable = max(allowed, old.Value-old.Low+now.High-now.Value)
	if f.Fell == "" || rose && f.Rose != "" {
		detectable = max(allowed, old.High-old.Value+now.Value-now.Low)
	}
	apart := now.Low > old.High || now.High < old.Low
	switch {
	case !apart || math.Abs(now.Value-old.Value) <= allowed:
		return Same, allowed, detectable
	case rose && f.Rose != "", !rose && f.Fell != "":
		return Worse, allowed, detectable
	}
	return Better, allowed, detectable
}

// sampled gives an exact share the interval of a sample.
func sampled(r Reading) Reading {
	if r.Rows > 0 {
		e := stats.Wilson(r.Value, r.Rows)
		r.Low, r.High = min(r.Low, e.Low), max(r.High, e.High)
	}
	return r
}
