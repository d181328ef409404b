package sqlite

import (
	"context"
	"database/sql"

	"example.com/embedverify/internal/read/table"
)

// foreign refuses the database of a program that packs its vectors into records of its own.
func foreign(ctx context.Context, tx *sql.Tx) error {
	kinds, err := Strings(ctx, tx, `SELECT 'a Milvus Lite database' FROM pragma_table_info('collection_meta') WHERE name = 'blob_field'
		UNION ALL SELECT 'a Qdrant store' FROM sqlite_schema WHERE sql = 'CREATE TABLE points (id TEXT PRIMARY KEY, point BLOB)'`)
	if kinds != nil {
		return table.NotRead(kinds[0])
	}
	return err
}
