package vecfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// readDelimited reads CSV, TSV and their kin, and plain lines of labels or documents.
func readDelimited(s *scan) error {
	head, err := s.in.head()
	if err != nil {
		return err
	}
	if bytes.IndexByte(head, '\n') < 0 && bytes.Count(head, []byte("\r")) > 1 {
		return errors.New("the lines end in a carriage return alone; save the file again with LF or CRLF line ends")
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
	rows = s.dropTitles(rows, width)
	if len(rows) == 0 {
		return errors.New("expected a table, but found no rows")
	}
	names, named := s.header(rows, width)
	if named {
		rows = rows[1:]
	}
	body := slices.DeleteFunc(slices.Clone(rows), func(r textRow) bool { return len(r.cells) != width })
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
	t := &textTable{source: s.evenRows(replay(rows, more), width, len(p.wide) == width || width == 1)}
	if t.decimalComma, err = decimalComma(body, p.wide); err != nil {
		return err
	}
	return s.readTable(t, fields, p)
}

// dropTitles drops what stands above the table: blank rows, and text that does not fill a row.
func (s *scan) dropTitles(rows []textRow, width int) []textRow {
	for ; len(rows) > 1; rows = rows[1:] {
		row := rows[0]
		if row.isBlank() {
			continue
		}
		// R, and pandas with spaces, give the column of row names no cell in the header.
		if n := len(row.cells); n > 2 && n == width-1 && row.cells[0] != "#" && s.goal <= words {
			if padded := append([]string{""}, row.cells...); s.isHeader(padded, rows[1:]) && !s.isHeader(rows[1].cells, rows[2:]) {
				rows[0].cells = padded
				break
			}
		}
		var counts [listKind + 1]int
		for _, cell := range row.cells {
			k, _ := cellKind(cell)
			counts[k]++
		}
		filled := len(row.cells) - counts[emptyKind]
		short := len(row.cells) != width || width > 1 && filled <= min(2, width/2) && trimBlanks(row.cells[0]) != ""
		data := counts[listKind] > 0 || 2*counts[numberKind] > filled
		if comment := strings.HasPrefix(row.cells[0], "# "); !short || data && !comment || s.goal > words && len(row.cells) == width {
			break
		}
		s.warn("passed over line %d, above the table: %s", row.line, quoted(strings.TrimSpace(strings.Join(row.cells, " "))))
	}
	return rows
}

// header returns the columns' names: those in the first row if it is a header,
// and otherwise their positions, from 0.
func (s *scan) header(rows []textRow, width int) (names []string, named bool) {
	first := rows[0].cells
	if len(first) != width || !s.isHeader(first, rows[1:]) {
		for i := range width {
			names = append(names, strconv.Itoa(i))
		}
		return names, false
	}
	for _, cell := range first {
		names = append(names, trimBlanks(strings.TrimPrefix(cell, "# ")))
	}
	return names, true
}

func (s *scan) isHeader(first []string, below []textRow) bool {
	below = below[:min(len(below), 50)]
	var numbers []float64
	data, names, integers := 0, 0, true
	for i, cell := range first {
		k, _ := cellKind(cell)
		if k == listKind {
			return false
		}
		if v, ok := anyNumber(cell); ok {
			numbers, integers = append(numbers, v), integers && !strings.ContainsAny(cell, ".,eE")
		}
		if under := describe("", i, below).kind; under == numberKind || under == listKind {
			if data++; k == textKind {
				names++
			}
		}
	}
	if s.goal > words {
		return s.namesColumn(first) || trimBlanks(first[0]) == "" && names+len(numbers) > 0 && data > 0 || names > 0
	}
	return 2*names >= max(1, data) || len(numbers) == 0 && (names > 0 || len(below) == 0) || integers && isCount(numbers)
}

// namesColumn reports whether cells hold a name that was asked for, or a usual one.
func (s *scan) namesColumn(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool {
		cell = trimBlanks(cell)
		if _, number := parseNumber(cell); number || cell == "" {
			return false
		}
		usual := labelName.MatchString(cell) || textName.MatchString(cell) || indexName.MatchString(cell) || wordName.MatchString(cell)
		return cell == s.Column || cell == s.ownLabels() || usual && len(cell) > 1 && !strings.Contains(cell, " ")
	})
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
