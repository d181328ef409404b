// Package remotetest has workers for tests. They run in the test's process, and get only what would reach another.
package remotetest

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/embedverify/internal/dataset/remote"
)

// Workers do one item at a time.
type Workers struct {
	remote.Files
	// Fetched holds the names of the files that the caller has read itself.
	Fetched sync.Map
	// Fail gives the error of a task, which is then not run, or of a file that the caller reads itself. At first there is none.
	Fail func(name string) error

	folder   string
	prefixes atomic.Int64
}

// New returns workers whose files are removed when the test ends.
func New(t testing.TB) *Workers {
	return &Workers{Files: remote.Disk, Fail: func(string) error { return nil }, folder: t.TempDir()}
}

// Prefix implements [remote.Workers].
func (w *Workers) Prefix() string { return filepath.Join(w.folder, fmt.Sprint(w.prefixes.Add(1))) }

// Read implements [remote.Files].
func (w *Workers) Read(ctx context.Context, name string) ([]byte, error) {
	if err := w.Fail(name); err != nil {
		return nil, err
	}
	w.Fetched.Store(name, true)
	return w.Files.Read(ctx, name)
}

// Run implements [remote.Workers].
func (w *Workers) Run(ctx context.Context, c *remote.Call, items int, take func([]byte) error) error {
	if err := w.Fail(c.Task); err != nil {
		return err
	}
	for item := range items {
		result, err := c.Do(ctx, w.Files, item)
		if err == nil {
			err = take(result)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
