package sqlite

import (
	"strings"

	"example.com/embedverify/internal/read/store/relation"
	"example.com/embedverify/internal/read/table"
)

// order returns the clause that gives the rows in the order of their key, whichever columns are read.
// A view has an order of its own.
func (t *source) order() string {
	var keys []string
	for _, key := range t.keys {
		keys = append(keys, relation.Quote(key))
	}
	switch {
	case keys != nil:
		return " ORDER BY " + strings.Join(keys, ", ")
	case t.kind == "table":
		return " NOT INDEXED" // so by rowid
	}
	return ""
}

// warnOfOrder says so if rows are matched by position, and were written in another order than they are read.
func (t *source) warnOfOrder(s *table.Scan) error {
	if !s.Positional || t.kind != "table" || len(t.keys) == 0 {
		return nil
	}
	hasRowid, err := Strings(s.Context, t.tx, "SELECT name FROM pragma_table_list(?) WHERE NOT wr", t.name)
	if err != nil || hasRowid == nil {
		return err
	}
	moved, err := Strings(s.Context, t.tx, "SELECT 1 FROM (SELECT _rowid_ < lag(_rowid_) OVER ("+t.order()+") AS moved FROM "+relation.Quote(t.name)+") WHERE moved LIMIT 1")
	if moved != nil {
		s.Warn("rows are read in the order of the key %s, which is not the order in which they were written; a file beside them must be in the order of the key", strings.Join(t.keys, ", "))
	}
	return err
}
