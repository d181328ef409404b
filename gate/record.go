package gate

import (
	"maps"
	"slices"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/dataset/sketch"
)

// Version is the release of embedverify, which every record holds.
const Version = "0.3.1"

// A Record is what one run found and how it was decided, with all that is needed to repeat it.
type Record struct {
	Version  string          `json:"version"`
	Settings checks.Settings `json:"settings"`
	// Strict fails the run on whatever is inconclusive, or could not be compared.
	Strict   bool     `json:"strict"`
	Decision Decision `json:"decision"`
	// Checks lists the ids that were selected, whether or not they could run.
	Checks []string `json:"checks"`
	// Inputs describes what the checks were run on, controls aside.
	Inputs []Input `json:"inputs"`
	checks.Outcome
	// Causes says what broke, the one that explains most first. It is empty on a sound run.
	Causes []checks.Cause `json:"causes"`
	// BadRows is the file in which the bad rows were listed, if any, and BadRowCount how many are known.
	BadRows     string `json:"bad_rows,omitempty"`
	BadRowCount int    `json:"bad_row_count"`
	// Uncompared names each comparison that was asked for and had nothing to compare with, and why.
	Uncompared []string `json:"uncompared,omitempty"`
	// First marks the run that starts a baseline or a history, and so cannot be expected to compare anything.
	First bool `json:"first,omitempty"`
	// Baseline is nil until the record is compared with an earlier one.
	Baseline *Comparison `json:"baseline,omitempty"`
	// History is nil without one.
	History *Turnover `json:"history,omitempty"`
	// Rules holds those of each check that has a result or a measure, by id.
	Rules map[string]Rules `json:"rules"`
	// RowSummary lets a later run compare row with row. It is nil without ids.
	RowSummary *sketch.Stored `json:"row_summary,omitempty"`
}

// Rules are what a check declared, and whether the user asked for it.
type Rules struct {
	checks.Gate
	// Method is the version of the check's method.
	Method int `json:"method"`
	// Asked marks a check that the user selected by a pattern, or gave a tolerance.
	Asked bool `json:"asked,omitempty"`
	// Own marks a check that did not come with the release.
	Own bool `json:"own,omitempty"`
	// Retired lists the metrics, in a migrated record, whose method had changed before methods had versions.
	Retired []string `json:"retired,omitempty"`
}

// Counts reports whether the check's own verdict can fail a run. Many sound sets do not fit the theory.
func (r Rules) Counts() bool { return r.Topic != checks.Theory || r.Asked }

// NewRecord returns the record of a run, given what [checks.Run] took and what it returned. It is not yet decided.
func NewRecord(list []checks.Check, s checks.Settings, out *checks.Outcome, inputs ...checks.Input) *Record {
	r := &Record{
		Version: Version, Settings: s.WithDefaults(), Checks: []string{}, Causes: []checks.Cause{},
		Inputs: describe(s, inputs, out.Streamed),
	}
	r.Settings.Progress = nil
	r.Results = append([]checks.Result{}, out.Results...)
	r.Measures = append([]checks.Measure{}, out.Measures...)
	r.Warnings = append([]string{}, out.Warnings...)
	r.Answers, r.Kept = slices.Clone(out.Answers), out.Kept
	for _, c := range list {
		r.Checks = append(r.Checks, c.ID)
	}
	r.takeRules(list)
	return r
}

// takeRules stores the rules of each check, built in or listed, that has a result or a measure.
func (r *Record) takeRules(list []checks.Check) {
	builtIn := checks.All()
	r.Rules = map[string]Rules{}
	for _, c := range slices.Concat(builtIn, list) {
		measured := func(m checks.Measure) bool {
			_, declared := c.Gate.Measures[m.ID]
			return declared || m.Check == c.ID
		}
		if !slices.ContainsFunc(r.Results, func(res checks.Result) bool { return res.ID == c.ID }) && !slices.ContainsFunc(r.Measures, measured) {
			continue
		}
		_, asked := r.Settings.Tolerances[c.ID]
		own := !slices.ContainsFunc(builtIn, func(b checks.Check) bool { return b.ID == c.ID && b.Doc == c.Doc })
		r.Rules[c.ID] = Rules{Gate: c.Gate, Method: c.Method, Asked: asked, Own: own}
	}
}

// Input returns the first input that is of one of the kinds, or the zero value.
func (r *Record) Input(kinds ...string) Input {
	if at := slices.IndexFunc(r.Inputs, func(in Input) bool { return slices.Contains(kinds, in.Kind) }); at >= 0 {
		return r.Inputs[at]
	}
	return Input{}
}

// RuleOf returns the rule of a measure, and the check that declares it. Most
// measures have none: τ̂ is a scale, and others describe the data or repeat what an error says.
func (r *Record) RuleOf(measure string) (rule checks.Rule, check string, ok bool) {
	for _, check := range slices.Sorted(maps.Keys(r.Rules)) {
		if rule, ok := r.Rules[check].Measures[measure]; ok {
			return rule, check, true
		}
	}
	return rule, "", false
}

// Changes returns the comparison with the earlier run, if there is one.
func (r *Record) Changes() []Change {
	if r.Baseline == nil {
		return nil
	}
	return r.Baseline.Changes
}

// Change returns the comparison of a result's error with the earlier run's.
func (r *Record) Change(res checks.Result) (Change, bool) {
	for _, c := range r.Changes() {
		if c.ID == res.ID && c.Case == res.Case && c.Was != "" {
			return c, true
		}
	}
	return Change{}, false
}
