package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"example.com/embedverify/generators"
	"example.com/embedverify/generators/stores"
	"example.com/embedverify/internal/dataset/remote"
)

// Open implements [cli.Cluster]. It lists the shards, and reads none.
func (c *cluster) Open(ctx context.Context, o stores.Options, patterns ...string) (generators.Source, error) {
	return c.open(ctx, o, alone, patterns)
}

// OpenPair implements [cli.Cluster].
func (c *cluster) OpenPair(ctx context.Context, o stores.Options, patterns, earlier []string) (set, reference generators.Source, err error) {
	// Both would have a worker know of a shard that is not its own.
	switch {
	case o.IDs == nil:
		return nil, nil, errors.New("on Beam, --reference needs --ids: rows are matched by id, and not by position")
	case o.UnpackBits:
		return nil, nil, errors.New("on Beam, --unpack-bits cannot be used with --reference; compare with a --baseline")
	}
	now, before := o, o
	now.ReferenceIDs, now.ReferenceTexts, now.ReferenceColumn = nil, nil, ""
	before.ReferenceIDs, before.Labels, before.Groups, before.LabelColumn, before.Format = nil, nil, nil, "", ""
	if o.ReferenceIDs != nil {
		before.IDs = o.ReferenceIDs
	}
	if o.ReferenceColumn != "" {
		before.Column = o.ReferenceColumn
	}
	if set, err = c.open(ctx, now, newer, patterns); err != nil {
		return nil, nil, err
	}
	if o.ReferenceTexts != nil {
		before.Texts = o.ReferenceTexts
	} else if o.Texts != nil {
		// A column may serve the reference too, but a file holds today's texts.
		if files, _, _ := tagFiles(ctx, o.Texts[0]); len(files) > 0 {
			before.Texts = nil
		}
	}
	if reference, err = c.open(ctx, before, older, earlier); err != nil {
		return nil, nil, fmt.Errorf("the reference: %w", err)
	}
	return set, reference, nil
}

func (c *cluster) open(ctx context.Context, o stores.Options, side side, patterns []string) (*source, error) {
	if o.Table != "" || o.ReferenceTable != "" {
		return nil, errors.New("on Beam, only files are read, and they have no tables; choose the vectors with --column")
	}
	o.Stdin, o.Progress = nil, nil
	s := &source{cluster: c}
	for _, pattern := range patterns {
		paths, err := shardFiles(ctx, pattern)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			s.shards = append(s.shards, shard{Path: path, Files: []string{path}, Options: o.Options, Side: side})
		}
	}
	name := filepath.Base(s.shards[0].Path)
	if len(s.shards) > 1 {
		name = fmt.Sprintf("%s and %d more", name, len(s.shards)-1)
	}
	for i := range s.shards {
		s.shards[i].Set = name
	}
	for role, noun := range tagNouns {
		if err := s.deal(ctx, role, noun); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// deal gives each shard its own file of labels, ids, groups or texts, unless they are a column.
func (s *source) deal(ctx context.Context, role int, noun string) error {
	names := *s.shards[0].tags()[role]
	var files, columns []string
	for _, name := range names {
		paths, column, err := tagFiles(ctx, name)
		switch {
		case err != nil:
			return err
		case len(paths) == 0 && (len(names) > 1 || remote.IsObject(name)):
			return fmt.Errorf("%s: no file of %s matches", name, noun)
		}
		for _, path := range paths {
			files, columns = append(files, path), append(columns, column)
		}
	}
	if len(files) > 0 && len(files) != len(s.shards) {
		return fmt.Errorf("on Beam, %s are a column, or a file for each shard; found %d for %d shards", noun, len(files), len(s.shards))
	}
	for i, file := range files {
		part := &s.shards[i]
		*part.tags()[role], part.Files = []string{file + columns[i]}, append(part.Files, file)
	}
	return nil
}
