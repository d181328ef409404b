// Package history keeps, in a folder, the rows that a gate has accepted and the runs that it has made.
//
// The file history.json names every other file, with its checksum. An update writes new files beside
// the old ones, replaces history.json, and only then removes what that no longer names. So
// whenever it is stopped, the folder holds either the old history or the new one. docs/history.md gives the format.
package history

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/rogpeppe/go-internal/lockedfile"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/outfile"
)

const (
	lockName = "lock"
	// A history lists its last mostRuns runs, which is three years of nights, and keeps the reports of a month of them.
	mostRuns, mostReports = 1000, 30
)

var (
	// dataName matches the files that history.json may name.
	dataName = regexp.MustCompile(`^(rows-\d+-\d+\.bin|report-\d+\.json\.gz)$`)
	// harmless lists what git, desktops and file systems put in a folder that is otherwise empty.
	harmless = []string{lockName, ".gitkeep", ".gitignore", ".gitattributes", ".DS_Store", "lost+found"}
)

// A Folder is a history that is open for one update. Other runs wait until it is closed.
type Folder struct {
	path   string
	state  state
	unlock func()
}

// Open makes the folder if there is none. It refuses one that holds something else, and leaves it as it was.
func Open(path string) (*Folder, error) {
	// The first look keeps a lock file out of a stranger's folder, and the second sees what another run has just written.
	if _, err := readState(path); err != nil && !errors.Is(err, errEmpty) {
		return nil, err
	}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, fmt.Errorf("cannot make the history: %w", err)
	}
	unlock, err := lockedfile.MutexAt(filepath.Join(path, lockName)).Lock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock the history: %w", err)
	}
	f := &Folder{path: path, unlock: unlock}
	if f.state, err = readState(path); err != nil && !errors.Is(err, errEmpty) {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Close may be called more than once.
func (f *Folder) Close() {
	if f.unlock != nil {
		f.unlock()
		f.unlock = nil
	}
}

// Next returns the number of the next run.
func (f *Folder) Next() int {
	if runs := f.state.Runs; len(runs) > 0 {
		return runs[len(runs)-1].Number + 1
	}
	return 1
}

// Accepted returns the accepted rows, and the report of the run that last changed them. Both are nil if none has.
func (f *Folder) Accepted(ctx context.Context) (rows *sketch.Table, report []byte, err error) {
	a := f.state.Accepted
	if a == nil {
		return nil, nil, nil
	}
	if report, err = readReport(f.path, a.Report); err == nil {
		rows, err = readRows(ctx, f.path, a)
	}
	if err != nil && ctx.Err() == nil {
		return nil, nil, damaged(f.path, err)
	}
	return rows, report, err
}

// Commit adds a run with its report and, unless they are nil, replaces the accepted rows. It does all or nothing.
func (f *Folder) Commit(ctx context.Context, run Run, report []byte, rows *Rows) (err error) {
	defer func() {
		// After a failure, only the file itself can say which state holds.
		if held, unreadable := readState(f.path); unreadable == nil {
			f.state = held
			f.sweep()
		}
		if err != nil {
			err = fmt.Errorf("the history %s was not updated: %w", f.path, err)
		}
	}()
	// Data without a history.json is then known to be damage, and never a first update that was stopped.
	if len(f.state.Runs) == 0 {
		if err := f.state.write(f.path); err != nil {
			return err
		}
	}
	next := f.state
	saved, err := writeReport(f.path, run.Number, report)
	if err != nil {
		return err
	}
	next.Runs, next.Reports = last(next.Runs, run, mostRuns), last(next.Reports, saved, mostReports)
	if rows != nil {
		next.Accepted = &accepted{Report: saved, Traits: rows.Traits, Method: sketch.Method}
		if next.Accepted.Parts, err = writeRows(ctx, f.path, run.Number, rows); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return next.write(f.path)
}

// last returns the last few of a list and one more.
func last[T any](list []T, one T, most int) []T {
	return append(slices.Clone(list[max(0, len(list)+1-most):]), one)
}

// sweep removes the files of older states, and of updates that were stopped. One that stays is removed by the next run.
func (f *Folder) sweep() {
	entries, _ := os.ReadDir(f.path)
	named := f.state.files()
	for _, e := range entries {
		if name := e.Name(); outfile.IsStaged(name) || dataName.MatchString(name) && !named[name] {
			_ = os.Remove(filepath.Join(f.path, name))
		}
	}
}

var errEmpty = errors.New("there is no history yet")

// whyNoState says what a folder without a history.json is.
func whyNoState(path string) error {
	entries, err := os.ReadDir(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is not a history: %w", path, err)
	}
	for _, e := range entries {
		switch name := e.Name(); {
		case name == stateName:
			return fmt.Errorf("%s: %w", path, errEmpty) // Another run has only now begun it.
		case dataName.MatchString(name):
			return damaged(path, errors.New(stateName+" is missing"))
		case !slices.Contains(harmless, name) && !outfile.IsStaged(name):
			return fmt.Errorf("%s is not a history: it holds %q, and no %s; name a new or empty folder", path, name, stateName)
		}
	}
	return fmt.Errorf("%s: %w", path, errEmpty)
}

func damaged(path string, why error) error {
	return fmt.Errorf("the history %s is damaged: %w; restore it from a copy, or start again with an empty folder", path, why)
}
