package check

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/internal/stats/seed"
)

// A Pass is one check at work on one input. It is not safe for concurrent use.
type Pass struct {
	Input Input
	// Settings have their defaults filled in.
	Settings Settings
	// Tolerance is the one in force for this check.
	Tolerance float64

	check    Check
	run      *run
	reported bool
	err      error
}

// Report records a finding, which the verdict rule then judges.
func (p *Pass) Report(f Finding) {
	if !stats.Finite(f.Error) || !stats.Finite(f.Low) || !stats.Finite(f.High) || f.Low > f.Error || f.Error > f.High {
		p.err = fmt.Errorf("%g [%g, %g] is not an error within its interval", f.Error, f.Low, f.High)
		return
	}
	tolerance := cmp.Or(f.Tolerance, p.Tolerance)
	if f.Certain {
		tolerance = 0
	}
	r := p.result(f.Case, Decide(f.Low, f.High, tolerance, f.Control || p.Input.Control))
	r.Tolerance, r.DefaultMinimum = tolerance, f.DefaultMinimum
	r.Measured, r.Expected = present(f.Measured), present(f.Expected)
	r.Error, r.Low, r.High = &f.Error, &f.Low, &f.High
	r.Rows, r.Plot, r.Note, r.Causes = f.Rows, f.Plot, f.Note, f.Causes
	if r.Verdict == Passed && stats.Finite(f.Resolution) {
		r.Resolution = f.Resolution
	}
	if r.Verdict == Inconclusive && f.Rows > 0 {
		what, sample := "rows", DefaultRows
		if p.check.Needs == NeedsWords {
			what, sample = "documents", DefaultDocuments
		}
		r.Note = display.Join("; ", toSettle(f, p.Tolerance, what, cmp.Or(p.Settings.Sample, sample)), r.Note)
	}
	if r.Verdict != Passed && r.Verdict != Rejected {
		r.Note = display.Join("; ", f.Advice, r.Note)
	}
	p.add(r)
}

// ToleranceOr returns the tolerance that the user gave the check, or else one that suits a case better than the default.
func (p *Pass) ToleranceOr(tolerance float64) float64 {
	if _, given := p.Settings.Tolerances[p.check.ID]; given {
		return p.Tolerance
	}
	return tolerance
}

// Skip records that the check does not apply. Say why, and what to pass.
func (p *Pass) Skip(why string) { p.skip(why, false) }

// skip records a skip. To give a comparison a tolerance is to ask for it.
func (p *Pass) skip(why string, required bool) {
	r := p.result("", Skipped)
	if p.Input.Control {
		r.Verdict = NotRejected
	}
	_, asked := p.Settings.Tolerances[p.check.ID]
	r.Note, r.Required = why, required || asked && p.check.Needs.Compares() && !p.excused()
	p.add(r)
}

// excused reports whether the check has nothing to say, because the model is meant to differ.
func (p *Pass) excused() bool { return p.Settings.NewModel && p.check.Gate.SameModel }

// Fail records that a case could not be judged, though it had to be. It has no metric.
func (p *Pass) Fail(name string, control bool, why string) {
	r := p.result(name, Failed)
	if control || p.Input.Control {
		r.Verdict = NotRejected
	}
	r.Note = why
	p.add(r)
}

// Measure records a metric with no claim attached. One that is not finite, or
// that another check has already recorded, is left out.
func (p *Pass) Measure(m Measure) {
	p.reported = true
	m.Check = p.check.ID
	m.Case = display.Join("/", p.Input.Case, m.Case)
	m.Subject = cmp.Or(m.Subject, p.subject())
	m.Low, m.High = present(m.Low), present(m.High)
	same := func(o Measure) bool { return o.ID == m.ID && o.Case == m.Case }
	if out := p.run.out; stats.Finite(m.Value) && !p.Input.Control && !slices.ContainsFunc(out.Measures, same) {
		out.Measures = append(out.Measures, m)
	}
}

// Warn records something that the reader of the report should know.
func (p *Pass) Warn(warning string) {
	if out := p.run.out; !p.Input.Control && !slices.Contains(out.Warnings, warning) {
		out.Warnings = append(out.Warnings, warning)
	}
}

// Answer records a sentence that answers the user's question. A report begins with it.
func (p *Pass) Answer(sentence string) {
	if out := p.run.out; !p.Input.Control && !slices.Contains(out.Answers, sentence) {
		out.Answers = append(out.Answers, sentence)
	}
}

// Rand returns a random stream that depends only on the seed, the check's id and name.
func (p *Pass) Rand(name string) *rand.Rand {
	return seed.Rand(p.Settings.Seed, p.check.ID+"/"+name)
}

// Check returns the check that is at work.
func (p *Pass) Check() Check { return p.check }

// Reads returns the parts that any of the selected checks reads.
func (p *Pass) Reads() Parts { return p.run.reads }

// Progress tells of long work.
func (p *Pass) Progress(task string, done, total int) {
	if p.Settings.Progress != nil {
		p.Settings.Progress(task, done, total)
	}
}

// Counter returns a function to call as each of total pieces of a task ends.
func (p *Pass) Counter(task string, total int) func() {
	var (
		lock sync.Mutex
		done int
	)
	p.Progress(task, 0, total)
	return func() {
		lock.Lock()
		defer lock.Unlock()
		done++
		p.Progress(task, done, total)
	}
}

func (p *Pass) result(name string, v Verdict) Result {
	return Result{
		ID: p.check.ID, Case: display.Join("/", p.Input.Case, name), Subject: p.subject(),
		Verdict: v, Tolerance: p.Tolerance, Unit: p.check.Unit, Claim: p.check.Doc.Claim,
	}
}

func (p *Pass) add(r Result) {
	p.reported = true
	out := p.run.out
	if slices.ContainsFunc(out.Results, func(o Result) bool { return o.ID == r.ID && o.Case == r.Case }) {
		p.err = fmt.Errorf("case %q is reported twice", r.Case)
	}
	out.Results = append(out.Results, r)
}

// present drops a metric that JSON cannot hold.
func present(x *float64) *float64 {
	if x == nil || !stats.Finite(*x) {
		return nil
	}
	return x
}
