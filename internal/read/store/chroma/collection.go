package chroma

import (
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"slices"

	"example.com/embedverify/internal/read/store/sqlite"
)

// A collection has two segments, which each follow its log: one keeps ids and
// metadata in the database, and one keeps vectors in an index.
type collection struct {
	id, name string
	// path is "tenant/database/name", which tells apart collections of one name.
	path              string
	vectors, metadata string
}

func columnsOf(ctx context.Context, tx *sql.Tx, table string) ([]string, error) {
	return sqlite.Strings(ctx, tx, "SELECT name FROM pragma_table_info(?)", table)
}

func collections(ctx context.Context, tx *sql.Tx) ([]collection, error) {
	columns, err := columnsOf(ctx, tx, "collections")
	if err != nil {
		return nil, err
	}
	path := "c.name"
	if slices.Contains(columns, "database_id") { // since 0.4.15
		path = "coalesce((SELECT tenant_id || '/' || name || '/' FROM databases WHERE id = c.database_id), '') || c.name"
	}
	rows, err := tx.QueryContext(ctx, `SELECT c.id, c.name, `+path+`, v.id, m.id FROM collections c
		JOIN segments v ON v.collection = c.id AND v.scope = 'VECTOR'
		JOIN segments m ON m.collection = c.id AND m.scope = 'METADATA' ORDER BY 2, 3`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []collection
	for rows.Next() {
		var c collection
		if err := rows.Scan(&c.id, &c.name, &c.path, &c.vectors, &c.metadata); err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, rows.Err()
}

// applied returns the last entry of the log that a segment has taken in, or 0 if the database does not say.
func applied(ctx context.Context, tx *sql.Tx, segment string) (int64, error) {
	var stored any
	err := tx.QueryRowContext(ctx, "SELECT seq_id FROM max_seq_id WHERE segment_id = ?", segment).Scan(&stored)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	if n, ok := stored.(int64); ok {
		return n, nil
	}
	if b, ok := stored.([]byte); ok && len(b) == 8 { // before 1.0
		return int64(binary.BigEndian.Uint64(b)), nil
	}
	return 0, errors.New("the store is damaged: max_seq_id is malformed")
}
