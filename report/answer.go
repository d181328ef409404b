package report

import (
	"cmp"
	"slices"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate/decision"
)

// An answer keeps one question apart from the others: many sound sets fail a theory check.
type answer struct {
	Question string
	Badge    badge
	Detail   string
}

// theorems is the topic of every result on generated cases.
const theorems checks.Topic = -1

func (v view) topic(res checks.Result) checks.Topic {
	if decision.IsTheorem(res) {
		return theorems
	}
	return v.Rules(res.ID).Topic
}

func (v view) answers() (list []answer) {
	for _, q := range []struct {
		topic                checks.Topic
		question, pass, fail string
	}{
		{theorems, "Do the theorems hold?", "Yes", "No"},
		{checks.Soundness, "Are the vectors broken?", "No sign of it", "Yes"},
		{checks.Theory, "Does the theory describe the vectors?", "Yes", "Not wholly"},
		{checks.Other, "Do the other checks hold?", "Yes", "No"},
	} {
		t := v.tally(func(res checks.Result) bool { return !isControl(res) && v.topic(res) == q.topic })
		if len(t) == 0 && !v.moved(q.topic) || q.topic == checks.Other && list == nil {
			continue
		}
		a := answer{q.question, badge{"Not checked", quiet}, cmp.Or(t.String(), "against the baseline")}
		switch {
		case t[checks.Failed] > 0:
			a.Badge = badge{q.fail, bad}
		case v.moved(q.topic):
			a.Badge = badge{"They have changed", bad}
		case t[checks.Inconclusive] > 0 || v.unmet(q.topic):
			a.Badge = badge{"Not settled", unsure}
		case q.topic == checks.Soundness && v.ExitCode() != 0:
			a.Badge, a.Detail = badge{"Not by these checks", unsure}, a.Detail+", but the run fails on others"
		case t[checks.Passed] > 0:
			a.Badge = badge{q.pass, good}
		}
		if a.Badge.Tone == bad && v.ExitCode() == 0 {
			a.Badge.Tone = unsure // It is excused.
			if q.topic == checks.Soundness {
				a.Badge.Word = "No more than in the baseline"
			}
		}
		list = append(list, a)
	}
	return list
}

// moved reports whether a figure of the user's vectors got worse, if the topic is their soundness.
func (v view) moved(topic checks.Topic) bool {
	return topic == checks.Soundness && slices.ContainsFunc(v.Changes(), func(c Change) bool {
		return c.Status == Worse && c.Unit != checks.Allowance
	})
}

// unmet reports whether a check of the topic fails the run for want of a figure.
func (v view) unmet(topic checks.Topic) bool {
	return slices.ContainsFunc(v.Results, func(res checks.Result) bool { return res.Required && v.topic(res) == topic }) ||
		slices.ContainsFunc(v.Changes(), func(c Change) bool { return v.ChangeBlocks(c) && v.Rules(c.Check).Topic == topic && c.Status != Worse })
}
