package report

import (
	"cmp"
	"math"
	"path"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/stats"
)

const (
	accuracyID      = "accuracy"
	accuracyCheckID = "lssvm/accuracy"
)

// A rule says how a figure is compared with its baseline. A change must pass
// two tests: disjoint intervals show that it is not chance, and the drift
// tolerance that it matters, however many rows have narrowed the intervals.
type rule struct {
	// check is the id of the check that gives the figure.
	check string
	// drift is the drift tolerance: a difference, or if relative, the excess
	// over 1 of the larger figure divided by the smaller.
	drift    float64
	relative bool
	// rose and fell say what a move that way means. A move with nothing to say is an improvement.
	rose, fell string
	// learnt marks a figure whose true value depends on the number of rows.
	learnt bool
	// counted marks an exact share of the input's rows.
	counted bool
}

// measureRule returns the rule of a measure that is compared. Most are not: τ̂
// is a scale, and others describe the data or repeat what an error says.
func measureRule(id string) (rule, bool) {
	switch id {
	case accuracyID:
		// One point is about the least that teams choose between models on.
		return rule{
			check: accuracyCheckID, drift: 0.01, learnt: true,
			fell: "check that rows and labels still line up, and what was cut or rounded",
		}, true
	case "balanced-accuracy":
		return rule{check: accuracyCheckID, drift: 0.01, learnt: true, fell: "this weighs each class alike"}, true
	case "recovery/accuracy":
		return rule{check: id, drift: 0.01, learnt: true, fell: "sums of these word vectors say less about the labels"}, true
	case "effective-dimension":
		// Noise with a share s of the variance raises it by up to (1 + s)²: 15% lets
		// rounding through, and stops noise of much over a quarter of the deviation.
		return rule{
			check: "health/collapse", drift: 0.15, relative: true,
			rose: "the variance is spread over more directions; look for added noise, or rows from two models",
			fell: "fewer directions hold the variance; look for truncation, a rescaled column, or rows from two models",
		}, true
	case "recovery/exact", "recovery/f1":
		// As for accuracy, but a share of whole documents is the more sensitive figure.
		return rule{
			check: "recovery/documents", drift: 0.02,
			fell: "fewer words can be read back; look for fewer dimensions, coarser rounding, or longer documents",
		}, true
	}
	return rule{}, false
}

// errorRule returns the rule of a check's error. By default it may rise by half
// the tolerance in force, so that a sound input is flagged on its way to failing.
func errorRule(res checks.Result) rule {
	r := rule{check: res.ID, drift: res.Tolerance / 2, rose: "worse"}
	switch res.ID {
	case "health/finite", "health/duplicates":
		r.counted = true
	case "health/zero-rows":
		// Half would be three rows in 500.
		r.counted, r.drift = true, res.Tolerance
	case "concentration/tau":
		// The tolerance spans all sound models, and one model's spread varies far less.
		r.drift = res.Tolerance / 5
	case "universality/eigenvector", "universality/spectrum", "universality/clustering", "drift/neighbours":
		r.learnt = true
	default:
		r.learnt = strings.HasPrefix(res.ID, "lssvm/")
	}
	return r
}

// A tracked figure is one that a baseline holds a run to.
type tracked struct {
	id, name string
	verdict  checks.Verdict // Empty for a measure.
	unit     checks.Unit
	Reading
	rule
}

// is reports whether u is the same figure as t. A measure may share its id with a check.
func (t tracked) is(u tracked) bool {
	return t.id == u.id && t.name == u.name && (t.verdict == "") == (u.verdict == "")
}

// judged reports whether a result must have an error and its interval. A theorem
// that fails because too few cases met its premise has none.
func judged(res checks.Result) bool {
	if res.Verdict == checks.Failed {
		return res.Error != nil || !isTheorem(res)
	}
	return res.Verdict == checks.Passed || res.Verdict == checks.Inconclusive
}

// tracked returns the figures to compare. The shortfall below a minimum accuracy
// is not one: it depends on the minimum, and accuracy itself is compared.
func (r *Report) tracked() []tracked {
	var list []tracked
	for _, m := range r.Measures {
		// A yardstick is not a figure of the user's vectors.
		yardstick := path.Base(m.Case) == "rademacher" || path.Base(m.Case) == "uncompressed"
		if rule, ok := measureRule(m.ID); ok && !yardstick {
			reading := Reading{m.Value, *cmp.Or(m.Low, &m.Value), *cmp.Or(m.High, &m.Value), m.Rows}
			list = append(list, tracked{m.ID, m.Case, "", m.Unit, reading, rule})
		}
	}
	for _, res := range r.Results {
		if judged(res) && res.ID != accuracyCheckID {
			reading := Reading{*res.Error, *res.Low, *res.High, res.Rows}
			list = append(list, tracked{res.ID, res.Case, res.Verdict, res.Unit, reading, errorRule(res)})
		}
	}
	return list
}

// against compares t with the baseline's reading, and returns the drift allowed.
func (t tracked) against(old Reading) (Status, float64) {
	now, allowed := t.Reading, t.drift
	switch {
	case t.counted && old.Value > 0:
		// A pipeline that makes some bad rows makes a varying number of them.
		old, now = old.sampled(), now.sampled()
	case t.unit == checks.Allowance:
		// A theorem's worst case changes with the seed, anywhere within its tolerance.
		allowed = math.Abs(2*t.drift - old.Value)
	case t.relative && now.Value > old.Value:
		allowed *= old.Value
	case t.relative:
		allowed = old.Value - old.Value/(1+t.drift)
	}
	apart := now.Low > old.High || now.High < old.Low
	switch {
	case !apart || math.Abs(now.Value-old.Value) <= allowed:
		return Same, allowed
	case now.Value > old.Value && t.rose != "", now.Value < old.Value && t.fell != "":
		return Worse, allowed
	}
	return Better, allowed
}

// sampled gives an exact share the interval of a sample.
func (r Reading) sampled() Reading {
	if r.Rows > 0 {
		e := stats.Wilson(r.Value, r.Rows)
		r.Low, r.High = min(r.Low, e.Low), max(r.High, e.High)
	}
	return r
}
