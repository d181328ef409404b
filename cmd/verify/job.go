package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators/vecfile"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/gate"
	"example.com/embedverify/report"
)

// A job is one run of a command: the shared flags, and where output goes.
type job struct {
	sharedFlags
	stdin          io.Reader
	stdout, stderr io.Writer
	progress       *progress
	baseline       *report.Report
}

func (j *job) settings() checks.Settings {
	return checks.Settings{Seed: j.Seed, Tolerances: j.Tolerance, Progress: j.progress.update}
}

// choose returns the checks that --only and --skip select, for a command that feeds the given needs.
func (j *job) choose(s checks.Settings, needs ...checks.Need) ([]checks.Check, error) {
	lacks := map[checks.Need]string{
		checks.NeedsSet:       "verify data FILE",
		checks.NeedsReference: "verify data FILE --reference FILE",
		checks.NeedsWords:     "verify words TABLE",
		checks.NeedsNothing:   "verify theory",
	}
	for _, need := range needs {
		delete(lacks, need)
	}
	return gate.Choose(checks.All(), j.Only, j.Skip, s, lacks)
}

// prepare refuses whatever can be refused before any large file is read.
func (j *job) prepare(s checks.Settings, inputs ...string) (err error) {
	if err := s.Validate(); err != nil {
		return err
	}
	if err := report.CheckPaths(j.Out, append(filesOf(inputs), j.Baseline, j.Config)); err != nil {
		return err
	}
	if j.Baseline == "" {
		return nil
	}
	if j.baseline, err = report.Load(j.Baseline); err != nil {
		return err
	}
	return j.baseline.Admits(s)
}

// filesOf adds to the inputs the files that they stand for: a folder's shards,
// and what standard input is redirected from.
func filesOf(inputs []string) []string {
	files := slices.Clone(inputs)
	for _, input := range inputs {
		if input == "-" {
			input = "/dev/stdin"
		}
		inside, _ := vecfile.Files(input) // the reader will say what is wrong
		files = append(files, inside...)
	}
	return files
}

// check runs the checks, and delivers their report.
func (j *job) check(ctx context.Context, list []checks.Check, s checks.Settings, inputs ...checks.Input) error {
	outcome, err := checks.Run(ctx, list, s, inputs...)
	if err != nil {
		return err
	}
	return j.deliver(report.New(list, s, outcome, inputs...))
}

// deliver judges a report, writes it wherever it was asked for, and returns its verdict as an error.
func (j *job) deliver(r *report.Report) error {
	r.Strict = j.Strict
	if j.baseline != nil {
		if err := r.Compare(j.baseline); err != nil {
			return err
		}
	}
	j.warn(r.Warnings)
	// Files come first: a closed pipe on standard output ends the process.
	saved := r.Save(j.Out...)
	if err := errors.Join(saved, r.Write(j.stdout, report.Format(j.Format))); err != nil {
		return err
	}
	switch r.ExitCode() {
	case 0:
		return nil
	case exitFailed:
		return errFailed
	}
	return errors.New(strings.Join(r.Problems(), "; "))
}

func (j *job) warn(warnings []string) {
	j.progress.clear()
	for _, w := range warnings {
		fmt.Fprintln(j.stderr, "warning:", display.Text(w))
	}
}

func merge(into, from *checks.Outcome) {
	into.Results = append(into.Results, from.Results...)
	into.Measures = append(into.Measures, from.Measures...)
	into.Warnings = append(into.Warnings, from.Warnings...)
}
