package table

import (
	"errors"
	"fmt"
	"io"
)

// A Record is the cells of a row of CSV or JSON, and the line on which it begins.
type Record struct {
	Cells []string
	Line  int
}

// Cell returns "" for a column that the record lacks.
func (r Record) Cell(column int) string {
	if column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Records gives each record in turn, and then io.EOF.
type Records func() (Record, error)

// Sample reads the first records, from which the columns are judged, and returns the others too.
func (next Records) Sample() (first []Record, rest Records, err error) {
	for size := 0; len(first) < SampleRows && size < SampleBytes; {
		r, err := next()
		if errors.Is(err, io.EOF) {
			return first, func() (Record, error) { return Record{}, io.EOF }, nil
		} else if err != nil {
			return nil, nil, err
		}
		first = append(first, r)
		for _, text := range r.Cells {
			size += len(text) + 1
		}
	}
	return first, next, nil
}

// After returns the records of first, and then those of next.
func (next Records) After(first []Record) Records {
	return func() (r Record, err error) {
		if len(first) == 0 {
			return next()
		}
		r, first = first[0], first[1:]
		return r, nil
	}
}

// Table returns the records as a table with the given fields.
func (next Records) Table(fields Fields) Table {
	var r Record
	var c Cell
	return Table{
		Fields: fields,
		Next:   func() (err error) { r, err = next(); return err },
		Cell:   func(column int) *Cell { return c.SetText(r.Cell(column)) },
		Where:  func() string { return fmt.Sprintf("line %d", r.Line) },
	}
}

// JudgeText is [Judge] for a column of records.
func JudgeText(name string, column int, records []Record) Field {
	return Judge(name, func(yield func(*Cell) bool) {
		var c Cell
		for _, r := range records {
			if !yield(c.SetText(r.Cell(column))) {
				return
			}
		}
	})
}
