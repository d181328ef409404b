// Package relation feeds the result of an SQL query to the table model. It is what the readers of databases share.
package relation

import (
	"errors"
	"io"
	"slices"
	"strings"

	"example.com/embedverify/internal/read/table"
)

// A Cursor is the open result of a query.
type Cursor interface {
	// Next returns the cells of a row, and io.EOF after the last. Text and bytes
	// stay as they are, while the slice and its vectors may be used again.
	Next() ([]table.Cell, error)
	Close() error
}

// Read hands s a table with the given fields, of which it selects only those that are needed.
func Read(s *table.Scan, fields table.Fields, query func(columns []int) (Cursor, error)) (err error) {
	var cursor Cursor
	defer func() {
		if cursor != nil {
			cursor.Close() // Next has given any error
		}
	}()
	var cells []table.Cell
	place := make([]int, len(fields))
	return s.Read(table.Table{
		Fields: fields,
		Open: func(p table.Plan) (err error) {
			for i, column := range p.Columns() {
				place[column] = i
			}
			cursor, err = query(p.Columns())
			return err
		},
		Next: func() (err error) { cells, err = cursor.Next(); return err },
		Cell: func(column int) *table.Cell { return &cells[place[column]] },
	})
}

// Judge describes columns whose type says little, by the first rows of a cursor over them, which it closes.
func Judge(names []string, cursor Cursor) (table.Fields, error) {
	defer cursor.Close()
	var rows [][]table.Cell
	for size := 0; len(rows) < table.SampleRows && size < table.SampleBytes; {
		cells, err := cursor.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		rows = append(rows, slices.Clone(cells))
		for i := range cells {
			size += len(cells[i].String())
		}
	}
	fields := make(table.Fields, len(names))
	for i, name := range names {
		fields[i] = table.Judge(name, func(yield func(*table.Cell) bool) {
			for _, row := range rows {
				if !yield(&row[i]) {
					return
				}
			}
		})
		fields[i].Quoted = slices.ContainsFunc(rows, func(row []table.Cell) bool { return row[i].IsText() })
	}
	return fields, nil
}

// A Member is a key within a column of JSON, as in --labels metadata.topic.
type Member struct {
	Name   string
	Column int
	Path   []string
}

// Members returns those that the flags name, among the columns with the given names.
func Members(r table.Request, columns []string) (members []Member) {
	find := func(name string) int {
		return slices.IndexFunc(columns, func(c string) bool { return strings.EqualFold(c, name) })
	}
	for _, ask := range append(r.Tags[:], r.Column) {
		column, path, dotted := strings.Cut(ask.Name, ".")
		listed := slices.ContainsFunc(members, func(m Member) bool { return m.Name == ask.Name })
		if dotted && !listed && find(ask.Name) < 0 && find(column) >= 0 {
			members = append(members, Member{ask.Name, find(column), strings.Split(path, ".")})
		}
	}
	return members
}

// Pick returns the items at some positions.
func Pick[T any](items []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, at := range positions {
		picked[i] = items[at]
	}
	return picked
}

// Quote makes an identifier of any name.
func Quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
