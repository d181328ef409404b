// Package pipeline is the one run that the command and verifytest share: it
// chooses the checks, runs them, compares with the baseline, and saves the report.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate/badrows"
	"example.com/embedverify/gate/decision"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/outfile"
	"example.com/embedverify/internal/parallel"
	"example.com/embedverify/report"
	"example.com/embedverify/report/record"
)

// Options are what the user chose.
type Options struct {
	Settings checks.Settings
	// Own are the user's own checks.
	Own        []checks.Check
	Only, Skip []string
	// Lacks holds the kinds of input that the run does not have, each with the
	// way to give it. It is nil for work that runs no check.
	Lacks map[checks.Need]string
	// IDs says that the set has ids. A baseline that has them too then meets the needs for earlier rows.
	IDs bool
	// Shared says that the options come from a file that may serve several commands.
	Shared          bool
	Strict, Verbose bool
	// Baseline is the path of an earlier report, and Out those to save this one in.
	Baseline string
	Out      []string
	// BadRows is the file to list the bad rows in.
	BadRows string
	// Inputs are the files that no output may replace.
	Inputs []string
}

// A Pipeline is one run.
type Pipeline struct {
	Options
	// List holds the selected checks.
	List     []checks.Check
	baseline *report.Report
	input    checks.Input
	outcome  checks.Outcome
	badRows  iter.Seq[checks.BadRow]
}

// New refuses whatever can be refused before any large file is read.
func New(o Options) (p *Pipeline, err error) {
	p = &Pipeline{Options: o}
	if o.Baseline != "" {
		if p.baseline, err = report.Load(o.Baseline); err != nil {
			return nil, err
		}
	}
	if o.Lacks != nil {
		if err := p.choose(); err != nil {
			return nil, err
		}
	}
	return p, cmp.Or(o.Settings.Validate(o.Own...), p.checkOutputs(), p.followBaseline())
}

func (p *Pipeline) checkOutputs() error {
	inputs := append(slices.Clip(p.Inputs), p.Baseline)
	if err := report.CheckPaths(p.Out, inputs); err != nil || p.BadRows == "" {
		return err
	}
	_, err := badrows.For(p.BadRows)
	return cmp.Or(err, outfile.Check(p.BadRows, inputs))
}

// Warn adds warnings to the report.
func (p *Pipeline) Warn(warnings ...string) {
	p.outcome.Warnings = append(p.outcome.Warnings, warnings...)
}

// Run applies the selected checks to an input, or to a part of it, and returns what they found.
func (p *Pipeline) Run(ctx context.Context, in checks.Input) (*checks.Outcome, error) {
	in.Earlier = cmp.Or(in.Earlier, p.earlier())
	out, err := checks.Run(ctx, p.List, p.Settings, in)
	if err == nil {
		p.Add(out, in)
	}
	return out, err
}

// Add adds to the report what was found in an input.
func (p *Pipeline) Add(out *checks.Outcome, in checks.Input) {
	all := &p.outcome
	all.Results, all.Measures = append(all.Results, out.Results...), append(all.Measures, out.Measures...)
	all.Warnings, all.Answers = append(all.Warnings, out.Warnings...), append(all.Answers, out.Answers...)
	all.Streamed = append(all.Streamed, out.Streamed...)
	if !in.Control {
		in.Set, in.Reference, in.Words = cmp.Or(in.Set, p.input.Set), cmp.Or(in.Reference, p.input.Reference), cmp.Or(in.Words, p.input.Words)
		p.input = in
	}
}

// Report judges the run, and names the causes if it failed.
func (p *Pipeline) Report(ctx context.Context) (*report.Report, error) {
	r := report.New(p.List, p.Settings, &p.outcome, p.input)
	r.Strict, r.Verbose = p.Strict, p.Verbose
	p.requireComparisons(r.Results)
	if p.Settings.NewModel && len(r.Answers) == 0 {
		r.Answers = []string{"The index must be rebuilt: vectors of two models seldom share one. To test that, give the old ones as --reference."}
	}
	if err := p.compare(r); err != nil {
		return nil, err
	}
	found, err := checks.Diagnose(ctx, p.input, p.Settings, decision.Of((*record.Report)(r)).Damaged())
	if err != nil {
		return nil, err
	}
	r.Causes, r.BadRows = found.Causes, p.BadRows
	rows := slices.Collect(found.BadRows)
	for _, res := range r.Results {
		if !decision.Of((*record.Report)(r)).Blocks(res) {
			continue
		}
		for _, c := range res.Causes {
			if r.Causes = append(r.Causes, c); c.BadRows != nil {
				for row := range c.BadRows {
					row.Cause = cmp.Or(row.Cause, c.Cause)
					rows = append(rows, row)
				}
			}
		}
	}
	p.badRows = slices.Values(rows)
	r.RowSummary, err = checks.Summarize(ctx, p.input)
	return r, err
}

// Save writes the report's files. The list of bad rows is written even if it is empty, so that none is left from an earlier run.
func (p *Pipeline) Save(r *report.Report) error {
	if err := r.Save(p.Out...); err != nil || p.BadRows == "" {
		return err
	}
	write, err := badrows.For(p.BadRows)
	if err != nil {
		return err
	}
	return outfile.Replace(outfile.File{Path: p.BadRows, Write: func(w io.Writer) error { return write(w, p.badRows) }})
}

// Message returns an error as text that is safe to show: one line, unless it has the stack of a check that broke.
func Message(err error) string {
	lines, between := strings.Split(err.Error(), "\n"), "; "
	if _, broke := errors.AsType[parallel.Panic](err); broke {
		between = "\n"
	}
	for i, line := range lines {
		lines[i] = display.Text(strings.TrimLeft(line, "\t"))
	}
	return strings.Join(lines, between)
}
