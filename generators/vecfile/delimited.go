package vecfile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// readDelimited reads CSV, TSV and their kin, and plain lines of labels or documents.
func readDelimited(s *scan) error {
	head, err := s.in.head()
	if err != nil {
		return err
	}
	var d dialect
	if s.goal <= words {
		d = vectorDialect(head)
	} else if found, ok := s.textDialect(head); ok {
		d = found
	} else {
		return readLines(s)
	}
	s.source.Format = map[byte]string{'\t': "tsv", ' ': "text", ',': "csv", ';': "csv", '|': "csv"}[d.separator]
	rows, more, err := lookahead(d.rows(s.in))
	if err != nil {
		return err
	}
	width := commonWidth(slices.DeleteFunc(slices.Clone(rows), textRow.isBlank))
	if width == 1 {
		s.source.Format = "csv"
	}
	first := rows
	rows = s.dropUpperHeaders(s.dropTitles(rows, width), width)
	if len(rows) == 0 {
		return errors.New("expected a table, but found no rows")
	}
	names, named := s.header(rows, width)
	top, mayRepeat := rows[0], named && s.goal <= words
	if named {
		rows = rows[1:]
	}
	source := replay(rows, more)
	if mayRepeat {
		source = s.withoutRepeats(top, source)
	}
	if above := len(first) - len(rows) - 1; !named && above >= 0 && first[above].isBlank() && len(first[above].cells) == width && width > 1 {
		s.warn("passed over line %d, a row of empty cells above the table; if it is a null vector, give the file a header", first[above].line)
	}
	body := slices.DeleteFunc(slices.Clone(rows), func(r textRow) bool { return len(r.cells) != width || mayRepeat && slices.Equal(r.cells, top.cells) })
	if len(body) == 0 {
		return fmt.Errorf("expected rows below the header %s, but found none", quoted(strings.Join(names, string(d.separator))))
	}
	if err := checkDims(width, false); err != nil {
		return err
	}
	fields := make(schema, width)
	for i, name := range names {
		fields[i] = describe(name, i, body)
		fields[i].unnamed = !named
	}
	p, err := s.plan(fields)
	if err != nil {
		return err
	}
	t := &textTable{source: s.evenRows(source, width, len(p.wide) == width || width == 1)}
	if len(p.wide) > 0 && s.goal == vectors {
		t.source = s.withoutTotals(t.source, fields[0].kind == numberKind)
	}
	if t.decimalComma, err = decimalComma(body, p.wide); err != nil {
		return err
	}
	return s.readTable(t, fields, p)
}

// evenRows checks each row's width, and passes over blank rows. In a table of
// nothing but dimensions, empty cells between two rows are how a null vector is
// written, so there they stay.
func (s *scan) evenRows(next func() (textRow, error), width int, bare bool) func() (textRow, error) {
	var held []textRow
	return func() (textRow, error) {
		for len(held) == 0 || held[len(held)-1].cells == nil {
			row, err := next()
			if errors.Is(err, io.EOF) && len(held) > 0 {
				s.warn("passed over %d rows of empty cells at the end", len(held))
			}
			switch {
			case err != nil:
				return row, err
			case !row.isBlank() && len(row.cells) != width:
				return row, fmt.Errorf("line %d: expected %d cells, as in the other rows, but found %d", row.line, width, len(row.cells))
			case !row.isBlank():
				held = append(held, row)
			case bare && len(row.cells) == width:
				held = append(held, textRow{line: row.line})
			}
		}
		row := held[0]
		held = held[1:]
		return row, nil
	}
}

var totalName = regexp.MustCompile(`(?i)^(grand |sub)?(total|sum|mean|average)s?:?$`)

// withoutTotals refuses a spreadsheet's row of totals. Where the first column
// is text, that may be a word with its vector, so a last such row earns only a warning.
func (s *scan) withoutTotals(next func() (textRow, error), numbered bool) func() (textRow, error) {
	var last textRow
	isTotal := func(r textRow) bool { return len(r.cell(0)) < 16 && totalName.MatchString(trimBlanks(r.cell(0))) }
	return func() (textRow, error) {
		row, err := next()
		if errors.Is(err, io.EOF) && isTotal(last) {
			s.warn("read line %d, %s, as a vector; delete it if it sums up the others", last.line, quoted(last.cell(0)))
		}
		if last = row; err == nil && numbered && isTotal(row) {
			err = fmt.Errorf("line %d: expected a vector, but found %s; delete the row of totals", row.line, quoted(row.cell(0)))
		}
		return row, err
	}
}

var thousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)

// decimalComma reports whether the numbers in columns are written as 0,5.
func decimalComma(rows []textRow, columns []int) (bool, error) {
	var doubt error
	for _, row := range rows {
		for _, column := range columns {
			cell := trimBlanks(row.cell(column))
			switch _, ok := anyNumber(cell); {
			case !ok:
			case strings.Contains(cell, "."):
				return false, nil
			case !strings.Contains(cell, ","):
			case !thousands.MatchString(cell):
				return true, nil
			case doubt == nil:
				doubt = fmt.Errorf("line %d: the comma in %s may mark decimals or thousands; save the numbers with a decimal point and no grouping", row.line, quoted(cell))
			}
		}
	}
	return false, doubt
}
