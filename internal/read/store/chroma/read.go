// Package chroma reads a collection from the folder of a persistent Chroma, of the versions 0.4 to 1.x.
//
// The database, chroma.sqlite3, lists the rows with their metadata. A row's vector
// is in the last entry of the log that wrote it, or else in the collection's index.
package chroma

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"slices"

	"example.com/embedverify/internal/read/store/relation"
	"example.com/embedverify/internal/read/store/sqlite"
	"example.com/embedverify/internal/read/table"
)

// Database is the name of the database in a store's folder.
const Database = "chroma.sqlite3"

// IsStore reports whether a database is Chroma's, whatever its name.
func IsStore(ctx context.Context, tx *sql.Tx) (bool, error) {
	found, err := sqlite.Strings(ctx, tx, "SELECT name FROM sqlite_schema WHERE name IN ('embeddings_queue', 'collections', 'segments')")
	return len(found) == 3, err
}

// Read hands s one collection of the store in dir, and returns its name.
func Read(s *table.Scan, tx *sql.Tx, dir string, ask table.Ask) (string, error) {
	r, err := choose(s.Context, tx, ask)
	if err != nil {
		return r.name, err
	}
	s.Origin.Metric, s.Origin.Index = r.metric, r.kind()
	if s.Goal.NeedsVectors() { // whatever the keys of the metadata are called
		s.Column.Name = cmp.Or(s.Column.Name, ownFields()[vectorColumn].Name)
	}
	fields, err := r.describe()
	if err != nil {
		return r.name, err
	}
	return r.name, withIndex(filepath.Join(dir, r.vectors), func(x *index) error {
		r.index = x
		return relation.Read(s, fields, r.open)
	})
}

// choose returns a reader of the collection that is asked for. With an error, it may lack even a name.
func choose(ctx context.Context, tx *sql.Tx, ask table.Ask) (*reader, error) {
	r := &reader{ctx: ctx, tx: tx}
	all, err := collections(ctx, tx)
	if err != nil {
		return r, err
	}
	choices := make([]relation.Choice, len(all))
	for i, c := range all {
		choices[i] = relation.Choice{Name: c.name, FullName: c.path}
	}
	i, err := relation.Choose(table.Request{}, ask, "collection", choices)
	if err != nil {
		return r, err
	}
	if r.collection = all[i]; !filepath.IsLocal(r.vectors) {
		return r, errors.New("the store is damaged: a segment's id is no name for a folder")
	}
	r.settings, err = r.configured(ctx, tx)
	return r, err
}

// The columns that every collection has. A column for each key of the metadata follows.
const (
	idColumn = iota
	vectorColumn
	documentColumn
)

func ownFields() table.Fields {
	return table.Fields{
		idColumn:       {Name: "id", Kind: table.Text, Key: true},
		vectorColumn:   {Name: "embedding", Kind: table.List, DType: "float32"},
		documentColumn: {Name: "document", Kind: table.Text},
	}
}

func (r *reader) describe() (table.Fields, error) {
	keys, err := sqlite.Strings(r.ctx, r.tx, `SELECT DISTINCT key FROM embedding_metadata JOIN embeddings USING (id)
		WHERE segment_id = ? AND key != 'chroma:document' ORDER BY key`, r.metadata)
	r.keys = append([]string{documentColumn: "chroma:document"}, keys...)
	fields := ownFields()
	for _, name := range keys {
		if slices.ContainsFunc(ownFields(), func(own table.Field) bool { return own.Name == name }) {
			name = "metadata." + name
		}
		fields = append(fields, table.Field{Name: name, Kind: table.Text})
	}
	return fields, err
}
