// Package decision decides a run: which results and changes fail it, by the rules
// that their checks declare.
package decision

import (
	"maps"
	"slices"

	"example.com/embedverify/checks"
	"example.com/embedverify/report/record"
)

// A Gate is a report with the rules of its checks.
type Gate struct {
	*record.Report
	rules map[string]checks.Gate
}

// Of returns the gate of a report. It sees later changes to the report.
func Of(r *record.Report) Gate {
	rules := map[string]checks.Gate{}
	for _, c := range checks.All() {
		rules[c.ID] = c.Gate
	}
	maps.Copy(rules, r.Own)
	return Gate{r, rules}
}

// Rules returns what the check with the given id declares.
func (g Gate) Rules(id string) checks.Gate { return g.rules[id] }

// BuiltIn reports whether the check came with the release.
func (g Gate) BuiltIn(id string) bool {
	_, known := g.rules[id]
	_, own := g.Own[id]
	return known && !own
}

// Measure returns the rule of a measure, and the check that declares it. Most
// measures have none: τ̂ is a scale, and others describe the data or repeat what an error says.
func (g Gate) Measure(id string) (rule checks.Rule, check string, ok bool) {
	for _, check := range slices.Sorted(maps.Keys(g.rules)) {
		if rule, ok := g.rules[check].Measures[id]; ok {
			return rule, check, true
		}
	}
	return rule, "", false
}

// IsTheorem reports whether a result is of generated cases, and not of the user's input.
func IsTheorem(res checks.Result) bool { return res.Unit == checks.Allowance }
