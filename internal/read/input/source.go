package input

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/dataset/spill"
	"example.com/embedverify/internal/read/table"
)

// Open returns the rows of an embedding set.
func Open(ctx context.Context, o Options, in Input) (generators.Source, error) {
	return newOpener(o, in).open(ctx)
}

// CanRescan reports whether a source that this package opened can be scanned again, as one with a pipe in it cannot.
func CanRescan(source generators.Source) bool {
	switch s := source.(type) {
	case generators.Shards:
		return !slices.ContainsFunc(s, func(part generators.Source) bool { return !CanRescan(part) })
	case *tagged:
		return CanRescan(s.rows) && (s.file.held != nil || CanRescan(s.file.shard))
	case *shard:
		return !isPipe(s.path)
	}
	return true
}

// An opener opens one input.
type opener struct {
	Options
	Input
	request table.Request
	// files holds those of the tags that were read, for a reference to share.
	files map[tagsKey]*tags
	// lines holds their lines, on disk if they are very many.
	lines *spill.Table[struct{}]

	// isReference makes the column optional, unless ReferenceColumn names it.
	isReference bool
	// excluded holds more files that are no shards of a folder.
	excluded []string
}

func newOpener(o Options, in Input) *opener {
	r := table.Request{
		Column: table.Ask{Flag: "--column", Name: o.Column}, NoDimension: o.LabelColumn,
		DType: o.DType, Dims: o.Dims, UnpackBits: o.UnpackBits,
	}
	for role, names := range o.tags() {
		if len(names) == 1 && !isTagsFile(names[0]) {
			r.Tags[role] = table.Ask{Flag: "--" + table.Role(role).Noun() + "s", Name: names[0], OrFile: true}
		}
		r.Positional = r.Positional || len(names) > 0 && r.Tags[role].Flag == ""
	}
	if len(o.Labels) == 0 || slices.Equal(o.Labels, []string{""}) {
		r.Tags[table.Label] = table.Ask{Flag: "--label-column", Name: o.LabelColumn}
	}
	return &opener{Options: o, Input: in, request: r, files: map[tagsKey]*tags{}, lines: &spill.Table[struct{}]{}, excluded: o.TagNames()}
}

func (o *opener) open(ctx context.Context) (generators.Source, error) {
	shards, err := o.shards(ctx)
	if err != nil {
		return nil, err
	}
	return o.join(ctx, shards)
}

// shards returns the files and stores that the paths stand for.
func (o *opener) shards(ctx context.Context) (all []*shard, err error) {
	if o.Dims < 0 {
		return nil, fmt.Errorf("--dims must be positive, not %d", o.Dims)
	}
	if len(o.Paths) == 0 {
		return nil, errors.New("no file to read")
	}
	for i, path := range o.Paths {
		if path == "-" && slices.Contains(o.Paths[:i], "-") {
			return nil, errors.New("standard input can be read only once")
		}
		if s := o.shard(path); s.store != nil || !isFolder(path) {
			all = append(all, s)
			continue
		}
		inside, err := folder(ctx, path, o.excluded)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for _, file := range inside {
			all = append(all, &shard{opener: o, path: file, name: file})
		}
	}
	m := newMeter(setName(o.shard(o.Paths[0]), len(o.Paths)), all, o.Progress)
	for _, s := range all {
		s.meter = m
	}
	return all, nil
}

// Files returns the shards that paths stand for.
func Files(ctx context.Context, paths ...string) (files []string, err error) {
	shards, err := newOpener(Options{}, Input{Paths: paths}).shards(ctx)
	for _, s := range shards {
		files = append(files, s.path)
	}
	return files, err
}
