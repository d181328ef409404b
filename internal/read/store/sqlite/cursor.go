package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"io"

	"example.com/embedverify/internal/read/table"
)

// A Cursor gives the rows of a query as cells.
type Cursor struct {
	*sql.Rows
	values, targets []any
	cells           []table.Cell
}

// Query runs a query that selects some number of columns.
func Query(ctx context.Context, tx *sql.Tx, width int, query string, args ...any) (*Cursor, error) {
	rows, err := tx.QueryContext(ctx, query, args...)
	c := &Cursor{Rows: rows, values: make([]any, width), targets: make([]any, width), cells: make([]table.Cell, width)}
	for i := range c.values {
		c.targets[i] = &c.values[i]
	}
	return c, err
}

// Next returns the cells of a row, and io.EOF after the last.
func (c *Cursor) Next() ([]table.Cell, error) {
	if !c.Rows.Next() {
		return nil, cmp.Or(c.Err(), io.EOF)
	}
	if err := c.Scan(c.targets...); err != nil {
		return nil, err
	}
	for i, value := range c.values {
		switch cell := &c.cells[i]; v := value.(type) {
		case int64:
			cell.SetInt(v)
		case float64:
			cell.SetFloat(v)
		case string:
			cell.SetText(v)
		case []byte:
			cell.SetBytes(v)
		default:
			cell.SetNull()
		}
	}
	return c.cells, nil
}

// Strings returns the one column that a query selects.
func Strings(ctx context.Context, tx *sql.Tx, query string, args ...any) ([]string, error) {
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []string
	for rows.Next() {
		var s string
		if err := rows.Scan(&s); err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, rows.Err()
}
