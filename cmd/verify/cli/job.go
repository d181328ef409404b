package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate"
	"example.com/embedverify/generators/vecfile"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/report"
)

// A job is one run of a command: the shared flags, and where output goes.
type job struct {
	sharedFlags
	cluster        Cluster
	stdin          io.Reader
	stdout, stderr io.Writer
	progress       *progress
	outputs        report.Files
	run            *gate.Run
}

func (j *job) settings() checks.Settings {
	return checks.Settings{Seed: j.Seed, Tolerances: j.Tolerance, Progress: j.progress.update}
}

// start begins a run that feeds the given needs, and reads the given files. With no needs, it runs no check.
func (j *job) start(ctx context.Context, s checks.Settings, files []string, needs ...checks.Need) (*gate.Run, error) {
	return j.begin(ctx, j.plan(s, needs...), files, "")
}

// begin starts a run with the given options. The job closes it.
func (j *job) begin(ctx context.Context, o gate.Options, files []string, badRows string) (_ *gate.Run, err error) {
	j.outputs = report.Files{Reports: j.Out, BadRows: badRows}
	j.run, err = j.outputs.Start(ctx, o, append(j.filesOf(files), j.Config))
	return j.run, err
}

func (j *job) close() {
	if j.progress.clear(); j.run != nil {
		j.run.Close()
	}
}

// plan returns the options of [job.start].
func (j *job) plan(s checks.Settings, needs ...checks.Need) gate.Options {
	o := gate.Options{
		Settings: s, Only: j.Only, Skip: j.Skip, Shared: j.Config != "", Strict: j.Strict, Baseline: j.Baseline, Workers: j.cluster,
		Spell: func(option string) string { return "--" + option },
	}
	if needs != nil {
		o.Lacks = map[checks.Need]string{
			checks.NeedsSet:        "verify data FILE",
			checks.NeedsReference:  "verify data FILE --reference FILE",
			checks.NeedsEarlier:    "verify data FILE --reference FILE, or --ids with --history or --baseline",
			checks.NeedsIDs:        "verify data FILE --ids IDS, with --history, --baseline or --reference",
			checks.NeedsTexts:      "verify data FILE --texts TEXTS",
			checks.NeedsCorpus:     "verify compress FILE, or --reference and --queries",
			checks.NeedsCodecs:     "verify compress FILE",
			checks.NeedsQueries:    "verify search FILE --queries FILE",
			checks.NeedsIndex:      "verify search with a store that has an index, or with --index or --results",
			checks.NeedsJudgements: "verify search FILE --queries FILE --qrels FILE",
			checks.NeedsWords:      "verify words TABLE",
			checks.NeedsNothing:    "verify theory",
		}
		maps.DeleteFunc(o.Lacks, func(need checks.Need, _ string) bool { return slices.Contains(needs, need) })
	}
	return o
}

// filesOf adds to the inputs the files that they stand for: a folder's shards,
// a pattern's matches, and what standard input is redirected from.
func (j *job) filesOf(inputs []string) []string {
	files := slices.Clone(inputs)
	for _, input := range inputs {
		if input == "-" {
			input = "/dev/stdin"
		}
		inside, _ := vecfile.Files(input) // the reader will say what is wrong
		if j.cluster != nil {
			inside, _ = filepath.Glob(input)
		}
		files = append(files, inside...)
	}
	return files
}

// tagFiles returns the files that labels, ids, groups and texts may come from, with and without a final ":COLUMN".
func tagFiles(o vecfile.Options) []string {
	return withoutColumns(slices.Concat(o.Labels, o.IDs, o.ReferenceIDs, o.Groups, o.Texts, o.ReferenceTexts))
}

// withoutColumns adds to some names each one less its final ":COLUMN".
func withoutColumns(files []string) []string {
	for _, file := range files {
		if at := strings.LastIndex(file, ":"); at > 0 {
			files = append(files, file[:at])
		}
	}
	return files
}

// check runs the checks on the last part of the input, and delivers the report.
func (j *job) check(ctx context.Context, p *gate.Run, in checks.Input) error {
	if _, err := p.Check(ctx, in); err != nil {
		return err
	}
	return j.deliver(ctx, p)
}

// deliver judges a report, writes it wherever it was asked for, and returns its verdict as an error.
func (j *job) deliver(ctx context.Context, p *gate.Run) error {
	// Files come first: a closed pipe on standard output ends the process.
	r, saved := j.outputs.Finish(ctx, p, j.Verbose)
	if r == nil || ctx.Err() != nil && saved != nil {
		return saved
	}
	j.warn(r.Warnings)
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
