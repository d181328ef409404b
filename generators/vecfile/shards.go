package vecfile

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Files returns the shards that paths stand for. A folder stands for the files
// in it that are of one format, in the order of their names, with numbers
// compared as numbers. Hidden files, and the notes and settings that are saved
// beside data, are passed over.
func Files(paths ...string) ([]string, error) { return shards(paths, nil) }

// shards is Files, but leaves the labels files out of a folder.
func shards(paths, labelFiles []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, errors.New("no file to read")
	}
	var files []string
	for i, path := range paths {
		if path == "-" && slices.Contains(paths[:i], "-") {
			return nil, errors.New("standard input can be read only once")
		}
		if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		inside, err := folder(path, labelFiles)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		files = append(files, inside...)
	}
	return files, nil
}

var besideData = regexp.MustCompile(`(?i)^([._]|(readme|licen[cs]e|config|state|dataset_info|dataset_dict|(meta|metadata|labels?)([_-]?\d+)?)(\.|$))`)

// folder lists the shards in dir and in the folders below it, as in a partitioned table.
func folder(dir string, labelFiles []string) ([]string, error) {
	var files, kinds []string
	err := filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry os.DirEntry, err error) error {
		if err != nil || filepath.Clean(path) == filepath.Clean(dir) {
			return err
		}
		if besideData.MatchString(entry.Name()) {
			if entry.IsDir() {
				return filepath.SkipDir
			}
			return nil
		}
		if entry.Type()&os.ModeSymlink != 0 {
			if target, err := os.Stat(path); err == nil && target.IsDir() {
				return fmt.Errorf("%s is a link to a folder, which is not followed; name the folders one by one", path)
			}
		}
		f, known := formatNamed(strings.TrimPrefix(extension(path), "."))
		if known && !entry.IsDir() && !slices.ContainsFunc(labelFiles, func(other string) bool { return sameFile(path, other) }) {
			files = append(files, path)
			if !slices.Contains(kinds, f.name) {
				kinds = append(kinds, f.name)
			}
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case len(files) == 0:
		return nil, errors.New("the folder holds no file with the extension of a known format")
	case len(kinds) > 1:
		return nil, fmt.Errorf("the folder holds files of several formats (%s); name the shards, as in %s",
			listed(kinds), filepath.Join(dir, "*"+filepath.Ext(files[0])))
	}
	slices.SortFunc(files, func(a, b string) int { return cmp.Or(cmp.Compare(padded(a), padded(b)), cmp.Compare(a, b)) })
	return files, nil
}

var digits = regexp.MustCompile(`\d+`)

// padded makes part-2 sort before part-10.
func padded(name string) string {
	return digits.ReplaceAllStringFunc(name, func(n string) string { return fmt.Sprintf("%020s", n) })
}

func sameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return path == "-" || err == nil && !info.IsDir()
}

func displayName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// setName names an input in a report.
func setName(paths []string) string {
	name := filepath.Base(displayName(paths[0]))
	if len(paths) > 1 {
		return fmt.Sprintf("%s and %d more", name, len(paths)-1)
	}
	return name
}
