package history

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"

	"example.com/embedverify/internal/dataset/remote"
	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/outfile"
)

// Rows writes the rows that a history is to hold, with a [sketch.Writer].
type Rows func(ctx context.Context, files remote.Files, prefix string) (sketch.Traits, []sketch.File, error)

// Commit adds a run with its report and, unless they are nil, replaces the accepted rows. It does all or nothing.
func (f *Folder) Commit(ctx context.Context, run Run, report []byte, rows Rows) (err error) {
	defer func() {
		if f.sweep(context.WithoutCancel(ctx)); err != nil {
			err = fmt.Errorf("the history %s was not updated: %w", f.path, err)
		}
	}()
	// Data without a history.json is then known to be damage, and never a first update that was stopped.
	if f.written == nil {
		if err := f.writeState(ctx, f.state); err != nil {
			return err
		}
	}
	next := f.state
	saved, err := f.writeReport(ctx, run.Number, report)
	if err != nil {
		return err
	}
	next.Runs, next.Reports = last(next.Runs, run, mostRuns), last(next.Reports, saved, mostReports)
	if rows != nil {
		traits, parts, err := rows(ctx, f.files, f.place(fmt.Sprintf("rows-%06d", run.Number)))
		if err != nil {
			return cmp.Or(f.changed(ctx), err)
		}
		next.Accepted = &accepted{Report: saved, Traits: traits, Method: sketch.Method}
		for _, part := range parts {
			next.Accepted.Parts = append(next.Accepted.Parts, file{path.Base(part.Name), part.Checksum})
		}
		if err := f.holds(ctx, next.Accepted); err != nil {
			return cmp.Or(f.changed(ctx), fmt.Errorf("%w; the workers must write to the same folder as this machine", err))
		}
		if err := f.changed(ctx); err != nil { // On a shared disk whose locks do not work, nothing else would tell.
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return f.writeState(ctx, next)
}

// changed returns [remote.ErrChanged] if another run has ended since the folder was opened.
// That run has swept away the files that this one was reading and writing, which is no damage.
func (f *Folder) changed(ctx context.Context) error {
	if _, now, _ := f.readState(ctx); now != nil && !bytes.Equal(now, f.written) {
		return remote.ErrChanged
	}
	return nil
}

// last returns the last few of a list and one more.
func last[T any](list []T, one T, most int) []T {
	return append(slices.Clone(list[max(0, len(list)+1-most):]), one)
}

// sweep removes the files of older states, and of updates that were stopped. One that stays is removed by the next run.
func (f *Folder) sweep(ctx context.Context) {
	// After a failure, only the file itself can say which state holds.
	s, written, err := f.readState(ctx)
	if err != nil {
		return
	}
	f.state, f.written = s, written
	names, _ := f.files.List(ctx, f.root)
	named := s.files()
	for _, name := range names {
		stale := outfile.IsStaged(name)
		if found := dataName.FindStringSubmatch(name); found != nil && !named[name] {
			// Without a lock, the files of the next run may be those of one that is still going.
			run, _ := strconv.Atoi(found[1])
			stale = f.unlock != nil || run < f.Next()
		}
		if stale {
			_ = f.files.Remove(ctx, f.place(name))
		}
	}
}
