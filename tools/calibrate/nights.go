package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate"
	"example.com/embedverify/generators"
	"example.com/embedverify/report"
)

// beyondRows lists the checks that are no part of the row gate. They name no row, and cost far more.
var beyondRows = []string{"concentration/*", "universality/*", "lssvm/*", "drift/neighbours", "drift/distances", "drift/accuracy", "drift/index"}

// A morning is what the gate says of a night.
type morning struct {
	failed []string
	causes []checks.Cause
	// listed holds the ids of the bad rows.
	listed []string
}

// judge runs the checks, but for some, on a night as the command does: against the earlier vectors, or else against their report alone.
func judge(ctx context.Context, night *generators.Night, reference bool, skip []string) (m morning, err error) {
	dir, err := os.MkdirTemp("", "calibrate")
	if err != nil {
		return m, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	in, baseline := checks.Input{Set: night.After, Reference: night.Before}, ""
	if !reference {
		in.Reference, baseline = nil, filepath.Join(dir, "baseline.json")
		if _, err := runGate(ctx, checks.Input{Set: night.Before}, gate.Options{Skip: skip}, report.Files{Reports: []string{baseline}}); err != nil {
			return m, err
		}
	}
	return wake(ctx, dir, in, gate.Options{Skip: skip, Baseline: baseline})
}

// wake runs the gate, which lists the bad rows in a folder.
func wake(ctx context.Context, dir string, in checks.Input, o gate.Options) (m morning, err error) {
	badRows := filepath.Join(dir, "bad.csv")
	r, err := runGate(ctx, in, o, report.Files{BadRows: badRows})
	if err != nil {
		return m, err
	}
	text, err := os.ReadFile(badRows)
	if err != nil {
		return m, err
	}
	records, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	for k := 1; k < len(records); k++ {
		m.listed = append(m.listed, records[k][1])
	}
	for _, why := range r.Decision.Reasons {
		if why.Fails {
			m.failed = append(m.failed, why.ID)
		}
	}
	m.causes = r.Causes
	return m, err
}

func runGate(ctx context.Context, in checks.Input, o gate.Options, files report.Files) (*report.Report, error) {
	o.IDs, o.Lacks = true, map[checks.Need]string{}
	for _, c := range checks.All() {
		if !in.Has(c.Needs) {
			o.Lacks[c.Needs] = "more input"
		}
	}
	run, err := files.Start(ctx, o, nil)
	if err != nil {
		return nil, err
	}
	defer run.Close()
	if _, err := run.Check(ctx, in); err != nil {
		return nil, err
	}
	return files.Finish(ctx, run, false)
}

// mistake says how the gate was wrong about a night, or returns "".
func (m morning) mistake(night *generators.Night) string {
	var names, notes []string
	for _, c := range m.causes {
		names, notes = append(names, c.Cause), append(notes, c.Note)
	}
	if mistake := night.Mistake(len(m.failed) > 0, names, m.listed); mistake != "" {
		return fmt.Sprintf("%s; %v failed: %q", mistake, m.failed, notes)
	}
	return ""
}
