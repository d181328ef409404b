// Package oldchroma reads a collection from the folder of Chroma 0.3, which
// lists its collections in one Parquet file, and has all their rows in another.
package oldchroma

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.com/embedverify/internal/read/format/columnar"
	"example.com/embedverify/internal/read/store/relation"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// The files of a store.
const (
	Rows        = "chroma-embeddings.parquet"
	collections = "chroma-collections.parquet"
)

const owner = "collection_uuid"

// Read hands s one collection of the store in dir, and returns its name.
func Read(s *table.Scan, dir string, ask table.Ask) (string, error) {
	filled := map[string]bool{}
	if err := list(s, filepath.Join(dir, Rows), owner, "", func(r *table.Row) { filled[r.ID] = true }); err != nil {
		return "", err
	}
	var choices []relation.Choice
	err := list(s, filepath.Join(dir, collections), "uuid", "name", func(r *table.Row) {
		choices = append(choices, relation.Choice{Name: r.Text, FullName: r.ID, OnRequest: !filled[r.ID]})
	})
	if err != nil {
		return "", err
	}
	i, err := relation.Choose(s.Request, ask, "collection", choices)
	if err != nil {
		return "", err
	}
	if s.Goal.NeedsVectors() {
		s.Column.Name = cmp.Or(s.Column.Name, "embedding")
	}
	s.Extend = func(t table.Table) table.Table { return withMetadata(s, only(t, choices[i].FullName)) }
	return choices[i].Name, read(s, filepath.Join(dir, Rows))
}

func read(s *table.Scan, path string) error {
	f, err := stream.Open(s.Context, path, nil, func(int) {})
	if err != nil {
		return err
	}
	err = columnar.ReadParquet(s, f)
	return cmp.Or(f.Close(), err)
}

// list gives each row's value in one column as its ID, and that in another, if it is named, as its Text.
func list(s *table.Scan, path, id, text string, see func(*table.Row)) error {
	r := table.Request{Goal: table.Tags, Role: table.ID, Column: table.Ask{Flag: "Chroma", Name: id}}
	r.Tags[table.Content] = table.Ask{Flag: "Chroma", Name: text}
	if err := read(&table.Scan{Request: r, Context: s.Context, Yield: func(r *table.Row) error { see(r); return nil }}, path); err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(path), err)
	}
	return nil
}

func column(t table.Table, name string) int {
	return slices.IndexFunc(t.Fields, func(f table.Field) bool { return strings.EqualFold(f.Name, name) })
}

// only passes over the rows of other collections.
func only(all table.Table, collection string) table.Table {
	at := column(all, owner)
	t := all.With(nil, at, nil)
	t.Next = func() error {
		err := all.Next()
		for err == nil && all.Cell(at).String() != collection {
			err = all.Next()
		}
		return err
	}
	return t
}

// withMetadata adds a column for each key that is asked for, of the JSON in the column "metadata".
func withMetadata(s *table.Scan, rows table.Table) table.Table {
	var asks []table.Ask
	var more table.Fields
	for _, ask := range s.Tags {
		if ask.Name != "" && column(rows, ask.Name) < 0 && !slices.ContainsFunc(asks, func(a table.Ask) bool { return a.Name == ask.Name }) {
			asks, more = append(asks, ask), append(more, table.Field{Name: ask.Name, Kind: table.Text})
		}
	}
	at := column(rows, "metadata")
	if at < 0 || asks == nil {
		return rows
	}
	var metadata map[string]json.RawMessage
	var c table.Cell
	known := map[string]bool{}
	key := func(i int) string { return strings.TrimPrefix(asks[i].Name, "metadata.") }
	t := rows.With(more, at, func(i int) *table.Cell {
		text := string(metadata[key(i)])
		if text == "null" {
			return c.SetNull()
		}
		_ = json.Unmarshal([]byte(text), &text) // anything but a string stays as it is spelt
		return c.SetText(text)
	})
	t.Next = func() error {
		err := rows.Next()
		for i, ask := range asks {
			if errors.Is(err, io.EOF) && !known[key(i)] && !ask.Optional {
				return ask.NotAmong(append([]string{"id", "document"}, slices.Sorted(maps.Keys(known))...))
			}
		}
		if err != nil {
			return err
		}
		clear(metadata)
		if err := json.Unmarshal([]byte(cmp.Or(rows.Cell(at).String(), "{}")), &metadata); err != nil {
			return fmt.Errorf("row %d: the metadata is not valid JSON: %w", s.Rows, err)
		}
		for name := range metadata {
			known[name] = true
		}
		return nil
	}
	return t
}
