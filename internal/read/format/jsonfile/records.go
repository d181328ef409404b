package jsonfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/table"
)

// keyColumn holds the keys of an object that has a row under each.
const keyColumn = "(key)"

// readRecords reads records as the rows of a table, whose columns are their nested keys, joined by dots.
func readRecords(s *table.Scan, next records) error {
	f := newFlattener()
	first, rest, err := table.Records(func() (table.Record, error) {
		r, err := next()
		if err != nil {
			return table.Record{}, err
		}
		if err = f.flatten(r); err != nil && r.line > 0 {
			err = fmt.Errorf("line %d: %w", r.line, err)
		}
		return table.Record{Cells: f.cells, Line: r.line}, err
	}).Sample()
	if err != nil || len(first) == 0 {
		return err
	}
	fields := make(table.Fields, len(f.names))
	for i, name := range f.names {
		fields[i] = table.JudgeText(name, i, first)
		if fields[i].Kind == table.Text && slices.ContainsFunc(first, func(r table.Record) bool { return r.Cell(i) == otherCell }) {
			fields[i].Kind = table.Other
		}
		fields[i].Key = name == keyColumn || name == nanoID
		fields[i].Quoted = f.quoted[name] || name == keyColumn
	}
	f.settled = true
	return s.Read(f.table(s, fields, rest.After(first)))
}

// table names a row by its number too, since a JSON list may be all on one line.
func (f *flattener) table(s *table.Scan, fields table.Fields, next table.Records) table.Table {
	var row table.Record
	vectors := -1
	where := func() string {
		if row.Line == 0 {
			return fmt.Sprintf("row %d", s.Rows)
		}
		return fmt.Sprintf("row %d, on line %d", s.Rows, row.Line)
	}
	t := table.Records(func() (_ table.Record, err error) {
		if row, err = next(); err == nil && vectors >= 0 && f.isHidden(row, vectors) {
			err = fmt.Errorf("%s: %w", where(), table.ErrTensor)
		}
		return row, err
	}).Table(fields)
	t.Open, t.Where = func(p table.Plan) error { vectors = p.List; return nil }, where
	return t
}

// isHidden reports whether a column is empty because a key above it holds a list
// of several records, where other rows have a list of one.
func (f *flattener) isHidden(row table.Record, column int) bool {
	name := f.names[column]
	for end := 0; end < len(name) && row.Cell(column) == ""; end++ {
		if above, ok := f.columns[name[:end]]; ok && name[end] == '.' && strings.HasPrefix(row.Cell(above), "[[") {
			return true
		}
	}
	return false
}

// A flattener turns JSON values into cells.
type flattener struct {
	names   []string
	columns map[string]int
	// quoted marks the columns that have held a string.
	quoted map[string]bool
	// settled is set once the table's columns are known. Too many keys are then no error.
	settled bool
	cells   []string
}

func newFlattener() *flattener {
	return &flattener{columns: map[string]int{}, quoted: map[string]bool{}}
}

// otherCell stands for a list that holds no numbers, which is no vector and no label.
const otherCell = "<nested>"

func (f *flattener) flatten(r record) error {
	f.cells = make([]string, len(f.names))
	err := f.add(r.key, r.value)
	for i := 0; i < len(r.beside) && err == nil; i++ {
		err = f.add(r.beside[i].key, r.beside[i])
	}
	return err
}

// add opens an object, a list that wraps one value, and a record that is itself
// a list, such as ["cat", [0.1, 0.2]]. Any other list is one cell.
func (f *flattener) add(name string, v value) error {
	several := v.isArray() && len(v.items) > 1
	switch {
	case several && name != "":
		return f.set(name, v.listCell())
	case v.items == nil && !v.isObject():
		if v.kind == '"' && !f.settled {
			f.quoted[name] = true
		}
		return f.set(name, v.text)
	}
	for i, item := range v.items {
		if several {
			item.key = strconv.Itoa(i)
		}
		if err := f.add(table.Dotted(name, item.key), item); err != nil {
			return err
		}
	}
	return nil
}

func (f *flattener) set(name, text string) error {
	column, known := f.columns[name]
	switch {
	case known && f.cells[column] != "":
		return fmt.Errorf("the key %s is there twice", cell.Quote(name))
	case known:
		f.cells[column] = text
	case f.settled && !strings.HasPrefix(text, "[["): // a new key matters only if it hides a column
	case len(f.names) < limit.Keys:
		f.columns[name] = len(f.names)
		f.names, f.cells = append(f.names, name), append(f.cells, text)
	case !f.settled:
		return fmt.Errorf("the records have more keys than the limit of %d", limit.Keys)
	}
	return nil
}

// typedNumber holds the keys under which the exports of MongoDB and DynamoDB put each number.
var typedNumber = []string{"$numberDouble", "$numberInt", "N"}

// listCell spells a list that is not flat: as a list if most of its items are
// numbers, in quotes or not, and by the first list inside it if there is one.
func (v value) listCell() string {
	if inner := v.firstList(); inner != "" {
		return "[" + inner + ", …]"
	}
	texts, numbers := make([]string, len(v.items)), 0
	for i, item := range v.items {
		if len(item.items) == 1 && slices.Contains(typedNumber, item.items[0].key) {
			item = item.items[0]
		}
		if texts[i] = item.text; cell.IsNumber(item.text) {
			numbers++
		} else if item.kind == 'n' {
			texts[i] = "null"
		}
	}
	if 2*numbers > len(texts) {
		return "[" + strings.Join(texts, ",") + "]"
	}
	return otherCell
}

func (v value) firstList() string {
	for _, item := range v.items {
		if inner := item.firstList(); inner != "" {
			return inner
		}
	}
	if v.isFlat() && v.text != "[]" {
		return v.text
	}
	return ""
}
