package chroma

import (
	"context"
	"database/sql"
	"fmt"
)

// The operations of the log, which is the table embeddings_queue.
const (
	opAdd = iota
	opUpdate
	opUpsert
	opDelete
)

// gone stands for the entry of an id that was deleted.
const gone = -1

// replay returns, for each id that the log has changed since the index was
// saved, the entry that holds its vector. As in Chroma, adding an id that exists
// changes nothing, and nor does updating one that does not.
func (c collection) replay(ctx context.Context, tx *sql.Tx, x *index, after int64) (map[string]int64, error) {
	// A topic is "persistent://tenant/namespace/" and the collection's id.
	rows, err := tx.QueryContext(ctx, `SELECT seq_id, operation, id, coalesce(length(vector), 0) > 0 FROM embeddings_queue
		WHERE seq_id > ?1 AND substr(topic, -length(?2)) = ?2 ORDER BY seq_id`, after, c.id)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	entries := map[string]int64{}
	for rows.Next() {
		var entry, operation int64
		var id string
		var hasVector bool
		if err := rows.Scan(&entry, &operation, &id, &hasVector); err != nil {
			return nil, err
		}
		_, exists := x.slots[id]
		if last, changed := entries[id]; changed {
			exists = last != gone
		}
		switch operation {
		case opDelete:
			entries[id] = gone
		case opAdd, opUpdate, opUpsert:
			applies := operation == opUpsert || exists == (operation == opUpdate)
			if applies && hasVector {
				entries[id] = entry
			}
		default:
			return nil, fmt.Errorf("entry %d of the log has the operation %d, which Chroma 0.4 to 1.x do not write", entry, operation)
		}
	}
	return entries, rows.Err()
}
