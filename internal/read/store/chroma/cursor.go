package chroma

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/store/relation"
	"example.com/embedverify/internal/read/store/sqlite"
	"example.com/embedverify/internal/read/table"
)

// A reader is a cursor over a collection, in the order in which Chroma lists its rows.
type reader struct {
	collection
	ctx   context.Context
	tx    *sql.Tx
	index *index
	// keys has each column's key in the metadata, and entries is from [collection.replay].
	keys    []string
	entries map[string]int64
	settings

	*sqlite.Cursor
	logged *sql.Stmt
	// vectorAt is the place of the vector among the selected columns, or −1.
	vectorAt int
	values   []float64
}

func (r *reader) open(columns []int) (relation.Cursor, error) {
	saved, err := applied(r.ctx, r.tx, r.vectors)
	if err != nil {
		return nil, err
	}
	if r.index.slots == nil {
		saved = 0 // with no index, the log may still have it all
	}
	if r.entries, err = r.replay(r.ctx, r.tx, r.index, cmp.Or(saved, r.index.applied)); err != nil {
		return nil, err
	}
	if r.logged, err = r.tx.PrepareContext(r.ctx, "SELECT vector, coalesce(encoding, '') FROM embeddings_queue WHERE seq_id = ?"); err != nil {
		return nil, err
	}
	r.vectorAt = slices.Index(columns, vectorColumn)
	if r.Cursor, err = r.query(columns); err != nil {
		return nil, err
	}
	return r, nil
}

// query selects the id, an entry of the log and the columns. First come the rows
// that are listed, with no entry. Then come the entries that a writer logged for
// other ids and has yet to list, as Chroma does when it next opens the store.
func (r *reader) query(columns []int) (*sqlite.Cursor, error) {
	listedUpTo, err := applied(r.ctx, r.tx, r.metadata)
	if err != nil {
		return nil, err
	}
	types, err := columnsOf(r.ctx, r.tx, "embedding_metadata")
	if err != nil {
		return nil, err
	}
	value := "coalesce(string_value, int_value, float_value)"
	if slices.Contains(types, "bool_value") {
		value = "coalesce(string_value, int_value, float_value, CASE bool_value WHEN 0 THEN 'false' WHEN 1 THEN 'true' END)"
	}
	listed, logged := []string{"embedding_id", "NULL"}, []string{"q.id", "seq_id"}
	args := []any{r.metadata, r.id, listedUpTo}
	for _, column := range columns {
		if column < documentColumn {
			listed, logged = append(listed, listed[0]), append(logged, logged[0])
			continue
		}
		args = append(args, r.keys[column])
		listed = append(listed, fmt.Sprintf("(SELECT %s FROM embedding_metadata WHERE id = e.id AND key = ?%d)", value, len(args)))
		logged = append(logged, fmt.Sprintf("(SELECT iif(type IN ('true', 'false'), type, value) FROM json_each(q.metadata) WHERE key = ?%d)", len(args)))
	}
	// The index of the table is by id, and the table itself is in the order of adding.
	hint, order := " NOT INDEXED", ""
	if r.listsByID {
		hint, order = "", " ORDER BY 1"
	}
	return sqlite.Query(r.ctx, r.tx, len(listed),
		`SELECT `+strings.Join(listed, ", ")+` FROM embeddings e`+hint+` WHERE segment_id = ?1 UNION ALL
		SELECT `+strings.Join(logged, ", ")+` FROM embeddings_queue q WHERE seq_id > ?3 AND substr(topic, -length(?2)) = ?2
			AND NOT EXISTS (SELECT 1 FROM embeddings WHERE segment_id = ?1 AND embedding_id = q.id)`+order, args...)
}

// Next implements [relation.Cursor].
func (r *reader) Next() ([]table.Cell, error) {
	for {
		cells, err := r.Cursor.Next()
		if err != nil {
			return nil, err
		}
		id, unlisted, cells := cells[0].String(), cells[1].Float(), cells[2:]
		if entry := r.entries[id]; entry == gone || unlisted > 0 && unlisted != float64(entry) {
			continue
		}
		if r.vectorAt < 0 {
			return cells, nil
		}
		stored, err := r.vector(id)
		if err != nil {
			return nil, fmt.Errorf("the row %s: %w", cell.Quote(id), err)
		}
		r.values = slices.Grow(r.values[:0], len(stored)/4)[:len(stored)/4]
		dtype.Float32.Decode(r.values, stored)
		cells[r.vectorAt].SetList(r.values)
		return cells, nil
	}
}

// vector returns the float32 values of a row.
func (r *reader) vector(id string) (stored []byte, err error) {
	if entry, ok := r.entries[id]; ok {
		var encoding string
		err = r.logged.QueryRowContext(r.ctx, entry).Scan(&stored, &encoding)
		if err == nil && (encoding != "FLOAT32" || len(stored)%4 != 0) {
			err = fmt.Errorf("expected FLOAT32 values in the log, but found %d bytes of %s", len(stored), cell.Quote(encoding))
		}
		return stored, err
	}
	if slot, ok := r.index.slots[id]; ok {
		if stored, err = r.index.vector(slot, r.metric == "cosine"); stored != nil || err != nil {
			return stored, err
		}
	}
	return nil, r.lost()
}

func (r *reader) lost() error {
	return fmt.Errorf("its vector is neither in the log nor in the index, so the folder %s, beside the database, is missing, damaged or out of date", r.vectors)
}
