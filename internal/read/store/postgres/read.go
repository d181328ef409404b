// Package postgres reads a table of a PostgreSQL database, through a cursor in one read-only snapshot.
package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/embedverify/internal/read/store/relation"
	"example.com/embedverify/internal/read/table"
)

// Read hands s one table of the database, and returns its name.
func Read(s *table.Scan, a Address, ask table.Ask) (name string, err error) {
	conn, err := pgx.ConnectConfig(s.Context, a.config)
	if err != nil {
		return "", a.withoutPassword(err)
	}
	defer conn.Close(context.WithoutCancel(s.Context)) // which ends the transaction
	name, err = read(s, conn, ask)
	switch {
	case err == nil:
	case s.Context.Err() != nil:
		err = s.Context.Err()
	case conn.IsClosed():
		err = fmt.Errorf("the connection was lost after %d rows: %w", s.Rows, a.withoutPassword(err))
	}
	return name, err
}

func read(s *table.Scan, conn *pgx.Conn, ask table.Ask) (string, error) {
	// Without the second setting, a scan of a large table may begin in its middle.
	const begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL synchronize_seqscans = off; SET LOCAL extra_float_digits = 3"
	if err := conn.PgConn().Exec(s.Context, begin).Close(); err != nil {
		return "", err
	}
	tables, err := list(s.Context, conn)
	if err != nil {
		return "", err
	}
	choices := make([]relation.Choice, len(tables))
	for i, t := range tables {
		choices[i] = relation.Choice{Name: t.Name, FullName: t.Schema + "." + t.Name, OnRequest: t.OnRequest,
			Describe: func() (table.Fields, error) { return fieldsOf(t.columns()), nil }}
	}
	i, err := relation.Choose(s.Request, ask, "table", choices)
	if err != nil {
		return "", err
	}
	return tables[i].Name, tables[i].read(s, conn)
}

// A source is a table or a view. The four lists have an entry for each column.
type source struct {
	Schema, Name        string
	OnRequest, Filtered bool
	Names, Types        []string
	Arrays              []bool
	// Keys has a column's place in the primary key, from 1, or else 0.
	Keys []int32
}

// list looks through domains and arrays to the type of the elements. Views and
// partitions repeat other tables, so they are read only on request.
func list(ctx context.Context, conn *pgx.Conn) ([]source, error) {
	rows, _ := conn.Query(ctx, `
		SELECT n.nspname::text, c.relname::text, c.relkind NOT IN ('r', 'p') OR c.relispartition, pg_catalog.row_security_active(c.oid),
			array_agg(a.attname::text ORDER BY a.attnum), array_agg(coalesce(e.typname, t.typname)::text ORDER BY a.attnum),
			array_agg(e.oid IS NOT NULL ORDER BY a.attnum), array_agg(coalesce(array_position(k.conkey, a.attnum), 0) ORDER BY a.attnum)
		FROM pg_catalog.pg_class c
		JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
		JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
		JOIN pg_catalog.pg_type d ON d.oid = a.atttypid
		JOIN pg_catalog.pg_type t ON t.oid = coalesce(nullif(d.typbasetype, 0), d.oid)
		LEFT JOIN pg_catalog.pg_type e ON e.typarray = t.oid
		LEFT JOIN pg_catalog.pg_constraint k ON k.conrelid = c.oid AND k.contype = 'p'
		WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
		GROUP BY n.nspname, c.oid, c.relname, c.relkind, c.relispartition ORDER BY 2, 1`)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[source]) // which gives the query's error
}

func (t source) columns() []column {
	columns := make([]column, len(t.Names))
	for i, name := range t.Names {
		columns[i] = columnOf(name, t.Types[i], t.Arrays[i])
		columns[i].Key = t.Keys[i] == 1 && slices.Max(t.Keys) == 1
	}
	return columns
}

func (t source) read(s *table.Scan, conn *pgx.Conn) error {
	columns := t.columns()
	for _, m := range relation.Members(s.Request, t.Names) {
		columns = append(columns, memberOf(columns[m.Column], m))
	}
	from := " FROM " + relation.Quote(t.Schema) + "." + relation.Quote(t.Name)
	if err := judgeText(s.Context, conn, columns, from); err != nil {
		return err
	}
	if t.Filtered {
		s.Warn("the table has row security, so only the rows that this user may see were read")
	}
	return relation.Read(s, fieldsOf(columns), func(chosen []int) (relation.Cursor, error) {
		return declare(s.Context, conn, relation.Pick(columns, chosen), from+t.order())
	})
}

// order is that of the primary key. A table has no order of its own, and an update moves a row.
func (t source) order() string {
	keys := make([]string, slices.Max(t.Keys))
	for i, place := range t.Keys {
		if place > 0 { // with the table's name, or it would mean the selected text
			keys[place-1] = relation.Quote(t.Name) + "." + relation.Quote(t.Names[i])
		}
	}
	if len(keys) == 0 {
		return ""
	}
	return " ORDER BY " + strings.Join(keys, ", ")
}

// judgeText looks at the columns of text and JSON, which may spell vectors.
func judgeText(ctx context.Context, conn *pgx.Conn, columns []column, from string) error {
	var at []int
	var names []string
	for i, c := range columns {
		if c.Kind == table.Text {
			at, names = append(at, i), append(names, c.Name)
		}
	}
	if len(at) == 0 {
		return nil
	}
	cursor, err := declare(ctx, conn, relation.Pick(columns, at), from)
	if err != nil {
		return err
	}
	fields, err := relation.Judge(names, cursor)
	for i, f := range fields {
		f.Key = columns[at[i]].Key
		columns[at[i]].Field = f
	}
	return err
}
