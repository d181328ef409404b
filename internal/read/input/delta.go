package input

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/table"
)

// In a Delta log, a commit is VERSION.json. A checkpoint is the table at a version, in one Parquet file or in numbered parts.
var deltaName = regexp.MustCompile(`^(\d{20})\.(json|checkpoint(?:\.\d{10}\.(\d{10}))?\.parquet)$`)

var errDeletions = errors.New("rows were deleted by deletion vectors, which are not read; run REORG TABLE … APPLY (PURGE), or export the table as Parquet")

// deltaFiles replays a Delta table's log, from its first commit or else from a checkpoint, and returns the files that are left.
func deltaFiles(ctx context.Context, log string) ([]string, error) {
	entries, err := os.ReadDir(log)
	if err != nil {
		return nil, err
	}
	commits, parts := map[int]string{}, map[int][]string{}
	start, last := -1, -1
	for _, entry := range entries {
		m := deltaName.FindStringSubmatch(entry.Name())
		if m == nil {
			continue
		}
		last, _ = strconv.Atoi(m[1]) // they come in order
		if path := filepath.Join(log, entry.Name()); m[2] == "json" {
			commits[last] = path
		} else {
			parts[last] = append(parts[last], path)
		}
		if count, _ := strconv.Atoi(m[3]); commits[0] == "" && m[2] != "json" && len(parts[last]) == max(1, count) {
			start = last
		}
	}
	live := deltaState{}
	for i := 0; i < len(parts[start]) && err == nil; i++ {
		err = live.restore(ctx, parts[start][i])
	}
	for version := start + 1; version <= last && err == nil; version++ {
		if commits[version] == "" {
			return nil, fmt.Errorf("version %d is missing", version)
		}
		err = live.replay(commits[version])
	}
	if err != nil {
		return nil, err
	}
	return live.files()
}

// A deltaState holds the table's files, each with whether some of its rows are deleted.
type deltaState map[string]bool

// restore adds the files in a checkpoint.
func (d deltaState) restore(ctx context.Context, path string) error {
	request := table.Request{Goal: table.Tags, Role: table.ID, Column: table.Ask{Flag: "a checkpoint", Name: "add.path"}}
	read := func(r table.Request) error {
		return readOne(ctx, Options{}, Input{Paths: []string{path}}, &table.Scan{Request: r, Yield: func(r *table.Row) error {
			if r.ID != "" {
				d[r.ID] = r.Label != ""
			}
			return nil
		}})
	}
	marked := request
	marked.Tags[table.Label] = table.Ask{Flag: "deletions", Name: "add.deletionVector.storageType"}
	if err := read(marked); !lacks(err, "deletions") {
		return err
	}
	return read(request)
}

// replay applies a commit. Its actions have no order, and one may add again a file that it removes.
func (d deltaState) replay(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	added := deltaState{}
	for actions := json.NewDecoder(io.LimitReader(f, limit.JSONObject)); ; {
		var action struct {
			Add, Remove struct {
				Path           string
				DeletionVector *struct{}
			}
		}
		if err := actions.Decode(&action); errors.Is(err, io.EOF) {
			maps.Copy(d, added)
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w", filepath.Base(path), err)
		}
		if delete(d, action.Remove.Path); action.Add.Path != "" {
			added[action.Add.Path] = action.Add.DeletionVector != nil
		}
	}
}

func (d deltaState) files() (files []string, err error) {
	for uri, deletions := range d {
		name, err := url.PathUnescape(uri)
		if deletions {
			err = errDeletions
		}
		if err != nil {
			return nil, err
		}
		files = append(files, name)
	}
	if files == nil {
		return nil, errors.New("it lists no files")
	}
	return files, nil
}
