package postgres

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/embedverify/internal/read/store/relation"
	"example.com/embedverify/internal/read/table"
)

// fetch takes rows a thousand at a time, so that no statement runs into a
// server's time limit. They are decoded as they arrive, and one is held at a time.
const fetch = "FETCH 1000 FROM verify"

type cursor struct {
	ctx     context.Context
	conn    *pgconn.PgConn
	columns []column
	cells   []table.Cell
	scratch []scratch
	// batch is the result of the last fetch, until it is used up.
	batch *pgconn.ResultReader
}

// declare opens the cursor, of which there is one at a time.
func declare(ctx context.Context, conn *pgx.Conn, columns []column, from string) (relation.Cursor, error) {
	selects := make([]string, len(columns))
	for i, c := range columns {
		selects[i] = c.expression
	}
	if _, err := conn.Exec(ctx, "DECLARE verify NO SCROLL CURSOR FOR SELECT "+strings.Join(selects, ", ")+from); err != nil {
		return nil, err
	}
	n := len(columns)
	return &cursor{ctx: ctx, conn: conn.PgConn(), columns: columns, cells: make([]table.Cell, n), scratch: make([]scratch, n)}, nil
}

func (c *cursor) Next() ([]table.Cell, error) {
	for c.batch == nil || !c.batch.NextRow() {
		if c.batch != nil {
			tag, err := c.batch.Close()
			if c.batch = nil; err != nil {
				return nil, err
			} else if tag.RowsAffected() == 0 {
				return nil, io.EOF
			}
		}
		c.batch = c.conn.ExecParams(c.ctx, fetch, nil, nil, nil, []int16{pgx.BinaryFormatCode})
	}
	values := c.batch.Values()
	if len(values) != len(c.columns) {
		return nil, errWire
	}
	for i, value := range values {
		if value == nil {
			c.cells[i].SetNull()
		} else if err := c.columns[i].decode(&c.scratch[i], &c.cells[i], value); err != nil {
			return nil, fmt.Errorf("%q: %w", c.columns[i].Name, err)
		}
	}
	return c.cells, nil
}

func (c *cursor) Close() error {
	if c.batch != nil {
		if _, err := c.batch.Close(); err != nil {
			return err
		}
	}
	return c.conn.Exec(c.ctx, "CLOSE verify").Close()
}
