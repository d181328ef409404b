package report

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate"
	"example.com/embedverify/internal/outfile"
)

// Save writes the report to each path, in the format that its extension names.
// No file is ever half written, and none is replaced until all are ready.
func (r *Report) Save(paths ...string) error {
	return Files{Reports: paths}.save(context.Background(), r, nil, nil)
}

// Files are those that a run writes.
type Files struct {
	Reports []string
	// BadRows is the list of bad rows. It is written even if it is empty, so that none is left from an earlier run.
	BadRows string
}

// Start begins a run, unless one of the files could not be written, or would be written over an input or into its history.
func (f Files) Start(ctx context.Context, o gate.Options, inputs []string) (*gate.Run, error) {
	inputs = append(slices.Clip(inputs), o.Baseline)
	if o.History != "" {
		if err := outfile.Outside(o.History, inputs); err != nil {
			return nil, err
		}
		inputs = append(inputs, o.History)
	}
	for _, path := range f.Reports {
		format, err := formatOf(path)
		if err := cmp.Or(err, outfile.Check(path, inputs)); err != nil {
			return nil, err
		}
		o.Stored = o.Stored || format == JSON
	}
	if f.BadRows != "" {
		_, err := rowWriterFor(f.BadRows)
		if err := cmp.Or(err, outfile.Check(f.BadRows, inputs)); err != nil {
			return nil, err
		}
	}
	return gate.Start(ctx, o)
}

// Finish decides a run, writes the files, and only then enters the run in its history. If it
// returns a report and an error, the run was decided, but something could not be written.
func (f Files) Finish(ctx context.Context, run *gate.Run, verbose bool) (*Report, error) {
	record, badRows, err := run.Finish(ctx)
	if err != nil {
		return nil, err
	}
	r := &Report{record, verbose}
	r.BadRows = f.BadRows
	if err := f.save(ctx, r, badRows, run.Err); err != nil {
		return r, err
	}
	return r, run.Commit(ctx, record)
}

// save replaces all the files, or none. Failed says whether the bad rows could all be read.
func (f Files) save(ctx context.Context, r *Report, badRows iter.Seq[checks.BadRow], failed func() error) error {
	var files []outfile.File
	for _, path := range f.Reports {
		format, err := formatOf(path)
		if err != nil {
			return err
		}
		data, err := r.encode(format, false)
		if err != nil {
			return err
		}
		files = append(files, outfile.Bytes(path, data))
	}
	if f.BadRows != "" {
		write, err := rowWriterFor(f.BadRows)
		if err != nil {
			return err
		}
		untilInterrupted := func(yield func(checks.BadRow) bool) {
			badRows(func(row checks.BadRow) bool { return ctx.Err() == nil && yield(row) })
		}
		files = append(files, outfile.File{Path: f.BadRows, Write: func(w io.Writer) error { return cmp.Or(write(w, untilInterrupted), ctx.Err(), failed()) }})
	}
	return outfile.Replace(files...)
}

func formatOf(path string) (Format, error) {
	var known []string
	for _, f := range formats() {
		if slices.Contains(encoders[f].extensions, strings.ToLower(filepath.Ext(path))) {
			return f, nil
		}
		known = append(known, encoders[f].extensions[0])
	}
	return "", fmt.Errorf("cannot tell the format of %s: end its name in one of %s", path, strings.Join(known, ", "))
}
