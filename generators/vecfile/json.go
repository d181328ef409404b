package vecfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
)

// readJSON reads JSON Lines and lists, which are streamed, and single objects, which are not.
func readJSON(s *scan) error {
	head, err := s.in.head()
	if err != nil {
		return err
	}
	head = bytes.TrimLeft(head, blanks)
	stream := &jsonStream{r: s.in, line: 1}
	lines := func() (jsonValue, error) { return stream.value(maxLine) }
	n, err := valueLength(head)
	switch {
	case len(head) == 0:
		return errors.New("the file is empty")
	case err == nil && len(bytes.TrimLeft(head[n:], blanks)) > 0, head[0] != '[' && head[0] != '{':
		s.source.Format = "jsonl"
		return s.readRecords(oneByOne(lines))
	case head[0] == '[':
		if s.goal <= words && err == nil && (jsonValue{text: string(head[:n])}).isNumbers() {
			return s.readRecords(oneByOne(lines)) // a single vector
		}
		s.source.Format = "json"
		return s.readRecords(oneByOne(stream.items()))
	}
	first, err := stream.value(maxJSONObject)
	if err != nil {
		return err
	}
	if _, err := stream.peek(); errors.Is(err, io.EOF) {
		s.source.Format = "json"
		return s.readObject(first)
	}
	s.source.Format = "jsonl"
	return s.readRecords(oneByOne(func() (jsonValue, error) {
		if v := first; v.text != "" {
			first = jsonValue{}
			return v, nil
		}
		return lines()
	}))
}

// oneByOne makes a record of each value.
func oneByOne(next func() (jsonValue, error)) func() ([]jsonValue, error) {
	return func() ([]jsonValue, error) {
		v, err := next()
		return []jsonValue{v}, err
	}
}

// readRecords reads records as the rows of a table. Each is one or more values,
// whose nested keys, joined by dots, name the columns.
func (s *scan) readRecords(next func() ([]jsonValue, error)) error {
	f := flattener{columns: map[string]int{}}
	rows, more, err := lookahead(func() (textRow, error) {
		parts, err := next()
		if err != nil {
			return textRow{}, err
		}
		f.cells = make([]string, len(f.names))
		for _, part := range parts {
			if err := f.add(part.key, part); err != nil {
				return textRow{}, err
			}
		}
		return textRow{f.cells, parts[0].line}, nil
	})
	if err != nil || len(rows) == 0 {
		return err
	}
	f.closed = true
	fields := make(schema, len(f.names))
	for i, name := range f.names {
		fields[i] = describe(name, i, rows)
		if fields[i].kind == textKind && slices.ContainsFunc(rows, func(r textRow) bool { return r.cell(i) == nestedCell }) {
			fields[i].kind = otherKind
		}
	}
	p, err := s.plan(fields)
	if err != nil {
		return err
	}
	return s.readTable(&jsonTable{textTable: textTable{source: replay(rows, more)}, lines: s.source.Format == "jsonl"}, fields, p)
}

// A jsonTable names a row by its number too, since a JSON list may be all on one line.
type jsonTable struct {
	textTable
	lines bool
	rows  int
}

func (t *jsonTable) next() error {
	t.rows++
	return t.textTable.next()
}

func (t *jsonTable) where() string {
	if t.lines {
		return t.textTable.where()
	}
	return fmt.Sprintf("row %d, on %s", t.rows-1, t.textTable.where())
}

// A flattener turns JSON values into cells.
type flattener struct {
	names   []string
	columns map[string]int
	// closed is set once the columns are settled: later keys are passed over.
	closed bool
	cells  []string
}

// nestedCell stands for a list of strings, lists or objects, which is no vector and no label.
const nestedCell = "<nested list>"

// maxKeys bounds the columns, since each row of the lookahead has a cell for each.
const maxKeys = 1 << 14

func (f *flattener) add(name string, v jsonValue) (err error) {
	cell := v.text
	switch {
	case v.isObject() || v.isArray() && !v.isNumbers():
		return f.addChildren(name, v)
	case cell == "null":
		return nil
	case cell[0] == '"':
		cell, err = jsonString(cell)
	case !v.isArray() && cell != "true" && cell != "false":
		if _, ok := parseNumber(cell); !ok {
			err = fmt.Errorf("expected a JSON value, but found %s", quoted(cell))
		}
	}
	if err != nil {
		return fmt.Errorf("line %d: %w", v.line, err)
	}
	column, known := f.columns[name]
	switch {
	case known && f.cells[column] != "":
		return fmt.Errorf("line %d: the key %s is there twice", v.line, quoted(name))
	case known:
		f.cells[column] = cell
	case len(f.names) == maxKeys:
		return fmt.Errorf("line %d: the records have more keys than the limit of %d", v.line, maxKeys)
	case !f.closed:
		f.columns[name] = len(f.names)
		f.names, f.cells = append(f.names, name), append(f.cells, cell)
	}
	return nil
}

// addChildren opens an object, a list that wraps one value, or a record that is
// itself a list, such as ["cat", [0.1, 0.2]]. Any other list stays one cell.
func (f *flattener) addChildren(name string, v jsonValue) error {
	children, err := v.children()
	if err != nil {
		return err
	}
	if v.isArray() && len(children) > 1 && name != "" {
		return f.add(name, jsonValue{text: strconv.Quote(nestedCell), line: v.line})
	}
	for i, child := range children {
		if v.isArray() && len(children) > 1 {
			child.key = strconv.Itoa(i)
		}
		if err := f.add(dotted(name, child.key), child); err != nil {
			return err
		}
	}
	return nil
}

func dotted(path, key string) string {
	if path == "" || key == "" {
		return path + key
	}
	return path + "." + key
}
