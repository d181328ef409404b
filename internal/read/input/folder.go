package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// besideData matches what is saved beside shards. The last are the results that Hugging Face's datasets caches.
var besideData = regexp.MustCompile(`(?i)^(\.|_[^=]*$|(readme|licen[cs]e|config|state|dataset_info|dataset_dict|` +
	`(meta|metadata|labels?|ids|groups)([_-]?\d+)?)(\.|$)|cache-[0-9a-f]{8,}.*\.arrow$)`)

// folder lists the shards in dir and in the folders below it, less the excluded files.
func folder(ctx context.Context, dir string, excluded []string) ([]string, error) {
	files, err := walk(ctx, dir)
	if err != nil {
		return nil, err
	}
	if err := foreignStore(dir, len(files) == 0); err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(path string) bool {
		return slices.ContainsFunc(excluded, func(name string) bool { other, _ := splitTagsFile(name); return sameFile(path, other) })
	})
	var kinds []string
	for _, path := range files {
		if kind := formatNamed(stream.Extension(path)).name; !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	// These are often saved beside the shards, as a model, an index of them or the texts of an index.
	for _, aside := range []string{"pickle", "torch", "faiss"} {
		if len(kinds) > 1 {
			kinds = slices.DeleteFunc(kinds, func(kind string) bool { return kind == aside })
			files = slices.DeleteFunc(files, func(path string) bool { return formatNamed(stream.Extension(path)).name == aside })
		}
	}
	switch {
	case len(files) == 0:
		return nil, errors.New("the folder holds no file with the extension of a known format")
	case len(kinds) > 1:
		return nil, fmt.Errorf("the folder holds files of several formats (%s); name the shards, as in %s",
			cell.Listed(kinds), filepath.Join(dir, "*"+filepath.Ext(files[0])))
	}
	slices.SortFunc(files, func(a, b string) int { return cmp.Or(cmp.Compare(table.Padded(a), table.Padded(b)), cmp.Compare(a, b)) })
	return files, nil
}

// walk returns the files that a folder's manifest lists or, if it has none, those with a known extension.
func walk(ctx context.Context, dir string) (files []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	if files, err = listed(ctx, dir, entries); files != nil || err != nil {
		return files, err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case besideData.MatchString(entry.Name()):
		case entry.IsDir():
			inside, err := walk(ctx, path)
			if err != nil {
				return nil, err
			}
			files = append(files, inside...)
		case isFolder(path):
			return nil, fmt.Errorf("%s is a link to a folder, which is not followed; name the folders one by one", path)
		case formatNamed(stream.Extension(path)).name != "":
			files = append(files, path)
		}
	}
	return files, nil
}

func sameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}

// partition returns the columns in the names of a file's folders, as Hive writes them: label=spam/part-0.parquet.
func partition(path string) map[string]string {
	columns := map[string]string{}
	for name := range strings.SplitSeq(filepath.ToSlash(filepath.Dir(path)), "/") {
		key, value, ok := strings.Cut(name, "=")
		if plain, err := url.PathUnescape(value); err == nil {
			value = plain
		}
		if ok {
			columns[strings.ToLower(key)] = strings.TrimPrefix(value, "__HIVE_DEFAULT_PARTITION__") // which stands for a null
		}
	}
	return columns
}
