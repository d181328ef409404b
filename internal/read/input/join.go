package input

import (
	"context"
	"fmt"
	"slices"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/table"
)

// join makes one source of the shards, and gives its rows the tags
// that are in files. One file for all the shards has them read in turn.
func (o *opener) join(ctx context.Context, shards []*shard) (generators.Source, error) {
	parts := make(generators.Shards, len(shards))
	for i, s := range shards {
		parts[i] = s
	}
	for _, each := range []bool{true, false} {
		for role := range table.Roles {
			files, err := o.tagsFiles(ctx, role, len(shards))
			if err != nil {
				return nil, o.forReference(err)
			}
			if len(files) == 0 || each != (len(files) == len(shards)) {
				continue
			}
			if len(parts) > len(files) {
				parts = generators.Shards{parts}
			}
			for i, file := range files {
				if parts[i], err = o.tag(ctx, parts[i], *file); err != nil {
					return nil, err
				}
			}
		}
	}
	return parts, nil
}

// tagsFiles reads the files of a role, if there are any.
func (o *opener) tagsFiles(ctx context.Context, role table.Role, shards int) (files []*tags, err error) {
	paths := o.tags()[role]
	if len(paths) == 0 || o.request.Tags[role].Flag != "" {
		return nil, nil
	}
	if len(paths) != 1 && len(paths) != shards {
		return nil, countError{role, fmt.Errorf("%d %ss files for %d shards; give one for each shard, or one for them all", len(paths), role.Noun(), shards)}
	}
	for _, path := range paths {
		if path == "-" && slices.Contains(o.Paths, "-") {
			return nil, fmt.Errorf("standard input cannot hold both the vectors and the %ss", role.Noun())
		}
		key := tagsKey{role, path}
		if o.files[key] == nil {
			if o.files[key], err = o.openTags(ctx, key); err != nil {
				return nil, err
			}
		}
		files = append(files, o.files[key])
	}
	return files, nil
}

// tag joins a file to rows. Where only their count can tell whether its first line
// is a header, they are counted first, if they can be read again.
func (o *opener) tag(ctx context.Context, rows generators.Source, file tags) (generators.Source, error) {
	if file.guessed && CanRescan(rows) {
		count := 0
		if _, err := rows.Scan(ctx, func(*generators.Row) error { count++; return nil }); err != nil {
			return nil, err
		}
		file.settleHeader(count)
	}
	return &tagged{o, rows, file}, nil
}

type tagged struct {
	opener *opener
	rows   generators.Source
	file   tags
}

// Scan implements [generators.Source]. Rows that the file has no tag for are
// counted but not yielded, so that the error is about the count.
func (t *tagged) Scan(ctx context.Context, yield func(*generators.Row) error) (generators.Origin, error) {
	file, count := &t.file, 0
	next := file.open(ctx)
	defer next.stop()
	origin, err := t.rows.Scan(ctx, func(r *generators.Row) error {
		count++
		tag, ok := next.tag()
		switch {
		case !ok:
			return next.err
		case tag == "" && file.role == table.ID:
			return fmt.Errorf("%s: the id of row %d is empty; every row needs one", file.name, count-1)
		}
		*file.role.In(r) = tag
		return yield(r)
	})
	if err != nil {
		return origin, err
	}
	if file.role == table.Label {
		origin.Labels = file.name
	}
	return origin, t.opener.forReference(next.finish(&origin, count))
}

// A countError says that a file's tags do not match the rows.
type countError struct {
	role table.Role
	error
}
