// Package delimited reads CSV, TSV and their kin, and plain lines of labels, ids, texts or documents.
package delimited

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// A sheet is a file of rows of cells, all but a few of which have one width.
type sheet struct {
	*table.Scan
	dialect
	width int
}

// Read reads a table, whatever separates its cells.
func Read(scan *table.Scan, f *stream.File) error {
	s := &sheet{Scan: scan}
	var isTable bool
	if s.Goal.NeedsVectors() {
		s.dialect = vectorDialect(f.Head())
	} else if s.dialect, isTable = s.textDialect(f.Head(), f.Ext); !isTable {
		return readLines(scan, f)
	}
	first, rest, err := s.records(f).Sample()
	if err != nil {
		return err
	}
	s.width, s.Origin.Format = commonWidth(first), "csv"
	if name := map[byte]string{'\t': "tsv", ' ': "text"}[s.separator]; name != "" && s.width > 1 {
		s.Origin.Format = name
	}
	if s.width == 0 {
		return errors.New("expected a table, but found no rows")
	}
	if err := limit.Width(s.width, limit.Dims); err != nil {
		return err
	}
	header, first := s.takeHeader(first)
	return s.readBody(header, first, rest.After(first))
}

// readBody reads the rows below the header, of which sample holds the first.
func (s *sheet) readBody(header []string, sample []table.Record, rows table.Records) error {
	repeats := func(r table.Record) bool { return s.Goal.NeedsVectors() && slices.Equal(r.Cells, header) }
	sample = slices.DeleteFunc(slices.Clone(sample), func(r table.Record) bool { return len(r.Cells) != s.width || repeats(r) })
	if len(sample) == 0 {
		return fmt.Errorf("expected rows below the header %s, but found none", s.Quote(strings.Join(header, string(s.separator))))
	}
	fields := make(table.Fields, s.width)
	for i := range fields {
		fields[i] = table.JudgeText(columnName(header, i), i, sample)
		fields[i].Unnamed, fields[i].Key = header == nil, fields[i].Name == "" && i == 0
	}
	t := table.Records(func() (table.Record, error) { return rows() }).Table(fields)
	t.Open = func(p table.Plan) error {
		rows = s.evenRows(s.without(repeats, rows), len(p.Wide) == s.width || s.width == 1)
		if len(p.Wide) > 0 && s.Goal == table.Vectors {
			rows = s.withoutTotals(rows, fields[0].Kind == table.Number, p.Wide[0])
		}
		commas, err := hasDecimalCommas(sample, p.Wide)
		if commas {
			rows = withPoints(rows, p.Wide)
		}
		return err
	}
	return s.Read(t)
}

// readLines reads a tag or a document from each line. A blank line is a row
// without one. A document may begin with its label, as fastText has it.
func readLines(s *table.Scan, f *stream.File) error {
	const mark = "__label__"
	fields := table.Fields{{Kind: table.Text}}
	if s.Lines = s.Goal == table.Tags; s.Lines {
		s.Column.Name = "" // it would be the first line, which is for the caller to judge
	} else if bytes.Contains(f.Head(), []byte(mark)) {
		fields = table.Fields{{Name: "text", Kind: table.Text}, {Name: "label", Kind: table.Text}}
	}
	lines, cells := stream.NewLines(f), make([]string, 2)
	return s.Read(table.Records(func() (table.Record, error) {
		line, err := lines.Next()
		cells[0], cells[1] = line, ""
		switch rest, marked := strings.CutPrefix(line, mark); {
		case s.SeeksTexts():
		case s.Lines:
			cells[0] = unquote(cell.Trim(line))
		case marked:
			cells[1], cells[0], _ = strings.Cut(rest, " ")
		}
		return table.Record{Cells: cells, Line: lines.Number}, err
	}).Table(fields))
}
