// Package postgres reads a table of a PostgreSQL database, through a cursor in one read-only snapshot.
package postgres

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/store/relation"
	"example.com/embedverify/internal/read/table"
)

// Read hands s one table of the database, and returns its name.
func Read(s *table.Scan, a Address, ask table.Ask) (name string, err error) {
	conn, t, err := a.begin(s.Context, s.Request, ask)
	if conn == nil {
		return "", err
	}
	defer conn.Close(context.WithoutCancel(s.Context)) // which ends the transaction
	if err == nil {
		err = t.read(s, conn, func(columns []column, vector *column) (relation.Cursor, error) {
			x, err := findIndex(s.Context, conn, t, vector, "")
			if err != nil {
				return nil, err
			} else if x != nil {
				s.Origin.Metric, s.Origin.Index = x.info.Metric, x.info.Kind
			}
			return declare(s.Context, conn, columns, t.from()+t.order())
		})
	}
	switch {
	case err == nil:
	case s.Context.Err() != nil:
		err = s.Context.Err()
	case conn.IsClosed():
		err = fmt.Errorf("the connection was lost after %d rows: %w", s.Rows, a.withoutPassword(err))
	}
	return t.Name, err
}

// readOnly begins a transaction. Without its second setting, a scan of a large table may begin in its middle.
const readOnly = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL synchronize_seqscans = off; SET LOCAL extra_float_digits = 3"

// begin connects, begins a transaction and chooses a table. The caller closes any connection, even with an error.
func (a Address) begin(ctx context.Context, r table.Request, ask table.Ask) (*pgx.Conn, source, error) {
	conn, err := pgx.ConnectConfig(ctx, a.config)
	if err != nil {
		return nil, source{}, a.withoutPassword(err)
	}
	if err := conn.PgConn().Exec(ctx, readOnly).Close(); err != nil {
		return conn, source{}, err
	}
	tables, err := list(ctx, conn)
	if err != nil {
		return conn, source{}, err
	}
	choices := make([]relation.Choice, len(tables))
	for i, t := range tables {
		choices[i] = relation.Choice{Name: t.Name, FullName: t.Schema + "." + t.Name, OnRequest: t.OnRequest,
			Describe: func() (table.Fields, error) { return fieldsOf(t.columns()), nil }}
	}
	i, err := relation.Choose(r, ask, "table", choices)
	if err != nil {
		return conn, source{}, err
	}
	return conn, tables[i], nil
}

// read hands s the table. It gives open the columns to select, and the one among them of pgvector's type, if there is one.
func (t source) read(s *table.Scan, conn *pgx.Conn, open func(columns []column, vector *column) (relation.Cursor, error)) error {
	columns := t.columns()
	for _, m := range relation.Members(s.Request, t.Names) {
		columns = append(columns, memberOf(columns[m.Column], m))
	}
	if err := judgeText(s.Context, conn, columns, t.from()); err != nil {
		return err
	}
	filtered, err := t.filtered(s.Context, conn)
	if err != nil {
		return err
	} else if filtered {
		s.Warn("the table has row security, so only the rows that this user may see were read")
	}
	if len(t.Withheld) > 0 {
		s.Warn("this user may not select the columns %s, so they were left out", cell.Listed(t.Withheld))
	}
	return relation.Read(s, fieldsOf(columns), func(chosen []int) (relation.Cursor, error) {
		picked := relation.Pick(columns, chosen)
		if at := slices.IndexFunc(picked, func(c column) bool { return c.extension != "" }); at >= 0 {
			return open(picked, &picked[at])
		}
		return open(picked, nil)
	})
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
