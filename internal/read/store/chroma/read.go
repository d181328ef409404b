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
	all, err := collections(s.Context, tx)
	if err != nil {
		return "", err
	}
	choices := make([]relation.Choice, len(all))
	for i, c := range all {
		choices[i] = relation.Choice{Name: c.name, FullName: c.path}
	}
	i, err := relation.Choose(s.Request, ask, "collection", choices)
	if err != nil {
		return "", err
	}
	r := &reader{collection: all[i], ctx: s.Context, tx: tx}
	if !filepath.IsLocal(r.vectors) {
		return r.name, errors.New("the store is damaged: a segment's id is no name for a folder")
	}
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
