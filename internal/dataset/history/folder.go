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
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"

	"example.com/embedverify/internal/dataset/remote"
	"example.com/embedverify/internal/dataset/sketch"
)

const (
	lockName = "lock"
	// A history lists its last mostRuns runs, which is three years of nights, and keeps the reports of a month of them.
	mostRuns, mostReports = 1000, 30
)

var (
	// dataName matches the files that history.json may name, and finds the number of their run.
	dataName = regexp.MustCompile(`^(?:rows|report)-(\d+)(?:-[0-9a-f]+)*\.(?:bin|json\.gz)$`)
	// harmless lists what git, desktops and file systems put in a folder that is otherwise empty.
	harmless = []string{lockName, ".gitkeep", ".gitignore", ".gitattributes", ".DS_Store", "lost+found"}
)

// A Folder is a history that is open for one update. On a disk, other runs wait
// until it is closed. A bucket has no locks: there, the second of two runs to end is refused.
type Folder struct {
	// path is the folder as the user named it, and root as workers must.
	path, root string
	files      remote.Files
	unlock     func()

	state state
	// written is history.json, or nil if there is none.
	written []byte
}

// at returns the folder, unread. Workers may be nil.
func at(path string, workers remote.Workers) (f *Folder, err error) {
	f = &Folder{path: path, root: strings.TrimSuffix(path, "/"), files: remote.Disk}
	switch {
	case workers == nil && remote.IsObject(path):
		return nil, fmt.Errorf("the history %s is not on a disk; only verify-beam keeps one in a bucket", path)
	case workers == nil:
		f.root = path
	case remote.IsObject(path):
		f.files = workers
	default:
		f.files = workers
		f.root, err = filepath.Abs(path)
	}
	return f, err
}

func (f *Folder) place(name string) string { return f.root + "/" + name }

// Runs returns those of a history, the oldest first. It needs no lock, and changes nothing. Workers may be nil.
func Runs(ctx context.Context, path string, workers remote.Workers) ([]Run, error) {
	f, err := at(path, workers)
	if err != nil {
		return nil, err
	}
	s, _, err := f.readState(ctx)
	return s.Runs, err
}

// Open makes the folder if there is none. It refuses one that holds something
// else, and leaves it as it was. Unless workers is nil, they read and write the rows.
func Open(ctx context.Context, path string, workers remote.Workers) (*Folder, error) {
	f, err := at(path, workers)
	if err != nil {
		return nil, err
	}
	// The first look keeps a lock file out of a stranger's folder, and the second sees what another run has just written.
	if _, _, err := f.readState(ctx); err != nil && !errors.Is(err, errEmpty) {
		return nil, err
	}
	if !remote.IsObject(path) {
		if err := os.MkdirAll(path, 0o777); err != nil {
			return nil, fmt.Errorf("cannot make the history: %w", err)
		}
		if f.unlock, err = lockedfile.MutexAt(filepath.Join(path, lockName)).Lock(); err != nil {
			return nil, fmt.Errorf("cannot lock the history: %w", err)
		}
	}
	if f.state, f.written, err = f.readState(ctx); err != nil && !errors.Is(err, errEmpty) {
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
	defer func() {
		if err != nil && f.changed(ctx) != nil {
			err = fmt.Errorf("the history %s cannot be read: %w", f.path, remote.ErrChanged)
		}
	}()
	a := f.state.Accepted
	switch {
	case a == nil:
		return nil, nil, nil
	case a.Method != sketch.Method:
		return nil, nil, f.damaged(fmt.Errorf("its rows were sketched by the method %.40q, which this release does not know", a.Method))
	}
	if err := f.holds(ctx, a); err != nil {
		return nil, nil, f.damaged(err)
	}
	if report, err = f.readReport(ctx, a.Report); err != nil {
		return nil, nil, err
	}
	var parts []sketch.File
	for _, part := range a.Parts {
		parts = append(parts, sketch.File{Name: f.place(part.Name), Checksum: part.Checksum})
	}
	if rows, err = sketch.ReadParts(ctx, f.files, parts, a.Traits); errors.As(err, new(sketch.Damage)) {
		err = f.damaged(err)
	}
	return rows, report, err
}

// holds returns an error unless the folder has each file of the accepted rows.
func (f *Folder) holds(ctx context.Context, a *accepted) error {
	names, err := f.files.List(ctx, f.root)
	slices.Sort(names)
	for _, needed := range append([]file{a.Report}, a.Parts...) {
		if _, found := slices.BinarySearch(names, needed.Name); err == nil && !found {
			return errors.New(needed.Name + " is missing")
		}
	}
	return err
}
