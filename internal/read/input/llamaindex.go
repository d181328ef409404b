package input

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// LlamaIndex saves its nodes in one file, and their vectors in one for each namespace,
// which is JSON or, whatever its name says, a FAISS index.
const (
	llamaDocuments = "docstore.json"
	llamaIndexes   = "index_store.json"
	llamaSuffix    = "vector_store.json"
)

// llamaVectors returns the one file of vectors that is not empty, or nil if the folder is not LlamaIndex's.
func llamaVectors(entries []os.DirEntry) (files []string, err error) {
	const empty = 100 // bytes, which hold three keys with nothing under them
	found := false
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), llamaSuffix) {
			if found = true; info.Size() > empty || !info.Mode().IsRegular() {
				files = append(files, entry.Name())
			}
		}
	}
	switch {
	case found && files == nil:
		return nil, errors.New("this is LlamaIndex's folder, but it holds no vectors; they are in the vector store that the index was built on")
	case len(files) > 1:
		return nil, fmt.Errorf("LlamaIndex's folder has several files of vectors: %s; name one", cell.Listed(files))
	}
	return files, nil
}

// joinLlamaTexts gives a file of LlamaIndex's vectors the column "document", if that is asked for.
func joinLlamaTexts(s *table.Scan, f *stream.File) error {
	const column = "document"
	if !strings.HasSuffix(f.Path, llamaSuffix) || !slices.ContainsFunc(s.Tags[:], func(a table.Ask) bool { return strings.EqualFold(a.Name, column) }) {
		return nil
	}
	type node struct{ Text string }
	nodes, err := llamaData[node](f, llamaDocuments, "docstore/data")
	if err != nil {
		return err
	}
	if s.Origin.Format == "faiss" { // whose rows are known by their numbers
		indexes, err := llamaData[struct {
			Nodes map[string]string `json:"nodes_dict"`
		}](f, llamaIndexes, "index_store/data")
		if err != nil {
			return err
		}
		byID := nodes
		nodes = map[string]node{}
		for _, index := range indexes {
			for number, id := range index.Nodes {
				if n, ok := byID[id]; ok {
					nodes[number] = n
				}
			}
		}
	}
	s.Extend = func(vectors table.Table) table.Table {
		key := max(0, slices.IndexFunc(vectors.Fields, func(f table.Field) bool { return f.Key }))
		var c table.Cell
		t := vectors.With(table.Fields{{Name: column, Kind: table.Text}}, key, func(int) *table.Cell { return &c })
		t.Next = func() error {
			if err := vectors.Next(); err != nil {
				return err
			}
			n, ok := nodes[vectors.Cell(key).String()]
			if c.SetText(n.Text); !ok {
				return fmt.Errorf("row %d has no node in %s", s.Rows, llamaDocuments)
			}
			return nil
		}
		return t
	}
	return nil
}

// llamaData reads the records under a key of a file beside f. Each is an object, or a string that holds one.
func llamaData[T any](f *stream.File, name, key string) (map[string]T, error) {
	var all map[string]map[string]struct {
		Data json.RawMessage `json:"__data__"`
	}
	file, err := f.Beside(name)
	if err == nil {
		err = json.NewDecoder(io.LimitReader(file, limit.JSONObject)).Decode(&all)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	records := make(map[string]T, len(all[key]))
	for id, stored := range all[key] {
		var record T
		var inner string
		if json.Unmarshal(stored.Data, &inner) == nil {
			stored.Data = []byte(inner)
		}
		if err := json.Unmarshal(stored.Data, &record); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		records[id] = record
	}
	return records, nil
}
