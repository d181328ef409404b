package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// A shard is one file or store.
type shard struct {
	*opener
	// name is for people to read.
	path, name string
	store      *Store
	meter      *meter
	started    atomic.Bool
}

func (o *opener) shard(path string) *shard {
	s := &shard{opener: o, path: path, name: path}
	if path == "-" {
		s.name = "standard input"
	} else if o.Store != nil && !isPipe(path) {
		s.store = o.Store(path)
	}
	if s.store != nil {
		s.name = s.store.Name
	}
	return s
}

// lone returns a shard that is a whole input.
func (o *opener) lone(path string) *shard {
	s := o.shard(path)
	s.meter = newMeter(setName(s, 1), []*shard{s}, o.Progress)
	return s
}

// Scan implements [generators.Source].
func (s *shard) Scan(ctx context.Context, yield func(*generators.Row) error) (generators.Origin, error) {
	scan := &table.Scan{Request: s.request, Yield: yield}
	err := s.run(ctx, scan)
	if s.isReference && s.ReferenceColumn == "" && lacks(err, "--column") && !isPipe(s.path) {
		scan = &table.Scan{Request: s.request, Yield: yield}
		scan.Column.Name = ""
		err = s.run(ctx, scan)
	}
	scan.Origin.Name, scan.Origin.Labels = s.meter.name, s.request.Tags[table.Label].Name
	return scan.Origin, s.forReference(err)
}

// run makes one pass. Its errors begin with the shard's name, but for those of the scan's Yield.
func (s *shard) run(ctx context.Context, scan *table.Scan) (err error) {
	if s.started.Swap(true) && isPipe(s.path) {
		return fmt.Errorf("%s must be read twice, so it cannot be a pipe; save it to a file", s.name)
	}
	var stopped error
	yield := scan.Yield
	scan.Context, scan.Yield = ctx, func(r *table.Row) error { stopped = yield(r); return stopped }
	if s.store != nil {
		err = s.store.Read(scan)
	} else {
		err = s.readFile(ctx, scan)
	}
	scan.Origin.Files = []generators.File{{Name: s.name, Rows: scan.Rows}}
	if err != nil {
		err = fmt.Errorf("%s: %w", s.name, err)
	}
	return cmp.Or(ctx.Err(), stopped, err)
}

func (s *shard) readFile(ctx context.Context, scan *table.Scan) error {
	s.meter.restart(s)
	f, err := stream.Open(ctx, s.path, s.Stdin, s.meter.add)
	if err != nil {
		return err
	}
	found, err := identify(f, s.Format, scan.Request)
	if err == nil {
		scan.Origin.Format, scan.Partition = found.name, partition(s.path)
		err = joinLlamaTexts(scan, f)
	}
	if err == nil {
		err = found.read(scan, f)
	}
	return cmp.Or(f.Close(), err) // that the file changed explains any other error
}

// lacks reports whether err says that the column that a flag names is not there.
func lacks(err error, flag string) bool {
	missing, ok := errors.AsType[*table.NoColumnError](err)
	return ok && missing.Flag == flag
}

// isPipe reports whether a path can be read only once.
func isPipe(path string) bool {
	info, err := os.Stat(path)
	return path == "-" || err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return path != "-" && err == nil && info.IsDir()
}
