package input

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/format/arrayfile"
	"example.com/embedverify/internal/read/limit"
)

// listed returns the files that a folder itself says are its data, or nil if it
// does not say. Such a folder may also hold files that were cached or replaced.
func listed(ctx context.Context, dir string, entries []os.DirEntry) (files []string, err error) {
	for _, entry := range entries {
		switch name, path := entry.Name(), filepath.Join(dir, entry.Name()); {
		case name == "state.json":
			files = datasetFiles(path)
		case name == llamaDocuments:
			if files, err = llamaVectors(entries); err != nil {
				return nil, err
			}
		case name == "_delta_log":
			if files, err = deltaFiles(ctx, path); err != nil {
				return nil, fmt.Errorf("the Delta table's log: %w", err)
			}
		case strings.HasSuffix(name, arrayfile.IndexSuffix):
			files = []string{name}
		case name == ".hoodie", name == "metadata" && isIceberg(path):
			return nil, errors.New("an Iceberg or Hudi table keeps the files of earlier versions, and its log is not read; export the table as Parquet")
		}
		if files != nil {
			break
		}
	}
	for i, name := range files {
		if !filepath.IsLocal(name) || strings.Contains(name, "://") {
			return nil, fmt.Errorf("the folder lists %s as its data, which lies outside it", cell.Quote(name))
		}
		files[i] = filepath.Join(dir, name)
	}
	return files, nil
}

func isIceberg(metadata string) bool {
	entries, _ := os.ReadDir(metadata) // none, if it is a file
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasSuffix(e.Name(), ".metadata.json") })
}

// datasetFiles returns the shards in the state that Hugging Face's save_to_disk writes, or nil if the file is something else.
func datasetFiles(path string) (files []string) {
	var state struct {
		Files []struct{ Filename string } `json:"_data_files"`
	}
	if f, err := os.Open(path); err == nil {
		defer f.Close()
		_ = json.NewDecoder(io.LimitReader(f, limit.Header)).Decode(&state) // which leaves it empty if it fails
	}
	for _, f := range state.Files {
		files = append(files, f.Filename)
	}
	return files
}
