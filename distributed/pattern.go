package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"

	"example.com/embedverify/internal/dataset/remote"
)

// matches returns the names that a pattern stands for, in the order of their bytes. As in a shell, a
// wildcard passes over hidden files. A name that ends in a slash is how an object store marks a folder.
func matches(ctx context.Context, pattern string) (names []string, err error) {
	if err := validate(pattern); err != nil {
		return nil, fmt.Errorf("%s: %w", pattern, err)
	}
	err = retriedOn(ctx, pattern, func(fs filesystem.Interface) (err error) {
		names, err = fs.List(ctx, address(widened(pattern)))
		return err
	})
	slices.Sort(names)
	return slices.DeleteFunc(names, func(name string) bool {
		matched, _ := path.Match(pattern, name)
		return remote.IsObject(name) && !matched || strings.HasSuffix(name, "/") || isHidden(name) && !isHidden(pattern)
	}), err
}

// validate also refuses what a shell would take otherwise than [path.Match] does, since shards would be lost unseen.
func validate(pattern string) error {
	switch {
	case strings.Contains(pattern, "**"):
		return errors.New("** is not supported; give a * for each folder")
	case strings.Contains(pattern, "[!"):
		return errors.New("write [^ in place of [! to leave characters out")
	}
	_, err := path.Match(pattern, "")
	return err
}

// widened returns a pattern for a bucket that has no wildcard but *, and matches at least as much.
// Beam lists only the keys that begin with all that stands before the first *, even if ? or [ is among it.
func widened(pattern string) string {
	at := strings.IndexAny(pattern, `*?[\`)
	if at < 0 || !remote.IsObject(pattern) {
		return pattern
	}
	return pattern[:at] + "*" + strings.Repeat("/*", strings.Count(pattern[at:], "/"))
}

func isHidden(name string) bool { return strings.HasPrefix(filepath.Base(name), ".") }

// isOdd reports whether a name on the disk is that of a folder, a pipe or a device.
func isOdd(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.Mode().IsRegular()
}

// shardFiles returns the files of a pattern. It refuses a folder: to pass over one would lose rows unseen.
func shardFiles(ctx context.Context, pattern string) ([]string, error) {
	const advice = "name the shards with a pattern, as in 'corpus/part-*.parquet'"
	paths, err := matches(ctx, pattern)
	if err == nil && len(paths) == 0 {
		return nil, fmt.Errorf("%s: no file matches; %s", pattern, advice)
	}
	if at := slices.IndexFunc(paths, isOdd); at >= 0 {
		return nil, fmt.Errorf("%s is not a plain file; %s", paths[at], advice)
	}
	return paths, err
}

// tagFiles reads PATTERN or PATTERN:COLUMN, and finds no file for the name of a column. The column keeps its colon.
func tagFiles(ctx context.Context, name string) (paths []string, column string, err error) {
	for end := len(name); end > 0 && remote.IsObject(name[:end]) == remote.IsObject(name); end = strings.LastIndexByte(name[:end], ':') {
		if validate(name[:end]) != nil {
			continue // the name of a column need not be a pattern
		}
		paths, err = matches(ctx, name[:end])
		if paths = slices.DeleteFunc(paths, isOdd); len(paths) > 0 || err != nil {
			return paths, name[end:], err
		}
	}
	return nil, "", nil
}
