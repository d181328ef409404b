package report

import (
	"slices"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate/baseline"
	"example.com/embedverify/gate/decision"
	"example.com/embedverify/report/record"
)

// Version is the release of embedverify, which every report records.
const Version = "0.2.0"

// A Report is what one run found. It has the fields of [record.Report].
type Report record.Report

// The parts of a report, which package [record] describes.
type (
	Input      = record.Input
	Class      = record.Class
	Comparison = record.Comparison
	Change     = record.Change
	Reading    = record.Reading
	Status     = record.Status
)

// The values of [record.Status].
const (
	Same         = record.Same
	Better       = record.Better
	Worse        = record.Worse
	Lost         = record.Lost
	Incomparable = record.Incomparable
)

// New returns the report of a run, given what [checks.Run] took and what it returned.
func New(list []checks.Check, s checks.Settings, out *checks.Outcome, inputs ...checks.Input) *Report {
	r := &Report{Version: Version, Settings: s.WithDefaults(), Checks: []string{}, Causes: []checks.Cause{}, Inputs: describe(inputs, out.Streamed)}
	r.Settings.Progress = nil
	builtIn := checks.All()
	for _, c := range list {
		r.Checks = append(r.Checks, c.ID)
		if slices.ContainsFunc(builtIn, func(b checks.Check) bool { return b.ID == c.ID && b.Doc == c.Doc }) {
			continue
		}
		if r.Own == nil {
			r.Own = map[string]checks.Gate{}
		}
		r.Own[c.ID] = c.Gate
	}
	r.Results = append([]checks.Result{}, out.Results...)
	r.Measures = append([]checks.Measure{}, out.Measures...)
	r.Warnings = append([]string{}, out.Warnings...)
	r.Answers = slices.Clone(out.Answers)
	return r
}

func (r *Report) record() *record.Report { return (*record.Report)(r) }

// A view is a report, with the gate that says which of its parts fail the run.
type view struct{ decision.Gate }

func (r *Report) view() view { return view{decision.Of(r.record())} }

// ExitCode returns 2 if every check was skipped, 1 if the run failed, and otherwise 0.
func (r *Report) ExitCode() int { return r.view().ExitCode() }

// Verdict returns the verdict of the whole run. A run that did not fail is
// inconclusive if a result that counts is, if nothing could be checked, or if a
// figure could not be compared with the baseline.
func (r *Report) Verdict() checks.Verdict { return r.view().Verdict() }

// Problems returns a line for each reason that the exit code is not 0.
func (r *Report) Problems() (lines []string) {
	v := r.view()
	if v.Idle() {
		return []string{v.whyIdle()}
	}
	for _, p := range v.problems() {
		lines = append(lines, p.Name+": "+p.Text)
	}
	return lines
}

// Admits returns an error that names a setting, if a run with settings s cannot
// be compared with r. Seeds, sample sizes, twins and tolerances may differ.
func (r *Report) Admits(s checks.Settings) error { return baseline.Admits(r.record(), s) }

// Compare judges r against an earlier report. From then on r fails only on a
// figure that got worse or was lost, and on a failure that the baseline cannot speak
// for: a control, a user's minimum, or a check that it did not judge.
//
// It is an error if the settings differ as [Report.Admits] describes, or if the
// two reports have no figure in common.
func (r *Report) Compare(earlier *Report) error {
	return baseline.Compare(r.record(), earlier.record())
}
