package gate

import (
	"encoding/json"
	"strings"

	"example.com/embedverify/checks"
)

// migrate gives a record of release 0.1.0 or 0.2.0 what later ones store: its rules, and its decision.
func migrate(r *Record, verdict checks.Verdict, data []byte) {
	var old struct {
		Settings struct {
			Ungrouped *bool `json:"ungrouped"`
			OneDraw   *bool `json:"one_draw"`
		} `json:"settings"`
	}
	_ = json.Unmarshal(data, &old) // The caller has decoded these bytes, and a key of another type counts as absent.
	// Release 0.1.0 has neither key. It grouped no near-copies, and drew its random vectors once.
	first := old.Settings.Ungrouped == nil
	r.Settings.Ungrouped = first || *old.Settings.Ungrouped
	oneDraw := old.Settings.OneDraw == nil || *old.Settings.OneDraw

	r.takeRules(nil)
	for id, rules := range r.Rules {
		rules.Method = 0
		if first && id == "health/collapse" { // Release 0.2.0 added the test of rank to its error.
			rules.Retired = []string{id}
		}
		if id == "compress/target" { // Its measured recalls are made as they were.
			rules.Retired = []string{"compress/forecast"}
		}
		if oneDraw && strings.HasPrefix(id, "recovery/") && r.Input("words").Kind != "" {
			rules.Method = -1
		}
		r.Rules[id] = rules
	}
	r.Decision = storedDecision(r, verdict)
}

// storedDecision spells out the verdict that an old record holds. Its reasons are whatever failed.
func storedDecision(r *Record, verdict checks.Verdict) Decision {
	d := Decision{Verdict: verdict, Reasons: []Reason{}}
	switch {
	case r.idle():
		d.ExitCode, d.Reasons = 2, []Reason{{Kind: NothingRan}}
	case verdict == checks.Failed:
		// Those releases let every check fail a run.
		strict := *r
		strict.Rules = map[string]Rules{}
		d.ExitCode, d.Reasons = 1, Decide(&strict).Reasons
	}
	return d
}
