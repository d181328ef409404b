package vecfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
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
