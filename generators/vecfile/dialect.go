package vecfile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A dialect is a way to split text into cells.
type dialect struct {
	// separator is ' ' for runs of blanks.
	separator byte
	// literal marks text with a record a line, in which a quote need not be closed.
	literal bool
}

// rows returns a function that gives each record of r in turn, and then io.EOF.
func (d dialect) rows(r io.Reader) func() (textRow, error) {
	if d.literal {
		lines := newLineReader(r)
		return func() (textRow, error) {
			for {
				line, err := lines.next()
				if err != nil || strings.Trim(line, " ") != "" {
					return textRow{d.split(line), lines.number}, err
				}
			}
		}
	}
	limited := &recordLimit{r: r}
	records := csv.NewReader(limited)
	records.Comma, records.FieldsPerRecord, records.TrimLeadingSpace = rune(d.separator), -1, d.separator != '\t'
	line := 0
	return func() (textRow, error) {
		limited.taken = 0
		cells, err := records.Read()
		switch bad, _ := errors.AsType[*csv.ParseError](err); {
		case limited.taken > maxLine:
			return textRow{}, fmt.Errorf("the record after line %d: %w", line, errLongLine)
		case bad != nil:
			return textRow{}, fmt.Errorf("line %d: %w; a cell that holds a quote must be in quotes, with that one doubled", bad.StartLine, bad.Err)
		case err != nil:
			return textRow{}, err
		}
		line, _ = records.FieldPos(0)
		return textRow{cells, line}, nil
	}
}

func (d dialect) split(line string) []string {
	var cells []string
	if d.separator == ' ' {
		cells = strings.FieldsFunc(line, func(c rune) bool { return c == ' ' || c == '\t' })
	} else {
		cells = strings.Split(line, string(d.separator))
	}
	for i, cell := range cells {
		cells[i] = unquote(cell)
	}
	return cells
}

// recordLimit ends a record that grows past the limit, as one with an unclosed quote does.
type recordLimit struct {
	r     io.Reader
	taken int
}

func (l *recordLimit) Read(b []byte) (int, error) {
	if l.taken > maxLine {
		return 0, errLongLine
	}
	n, err := l.r.Read(b)
	l.taken += n
	return n, err
}

// A fit says how well a dialect suits the start of a file.
type fit struct {
	dialect
	// width is the commonest count of cells, and even the share of records that have it.
	width int
	even  float64
	// numeric counts the bytes in cells that are numbers or lists of them.
	numeric int
	// first is the first record of that width.
	first []string
}

func (d dialect) try(head []byte) fit {
	const enough = 100
	var rows []textRow
	for next := d.rows(bytes.NewReader(head)); len(rows) < enough; {
		row, err := next()
		if err != nil {
			break
		}
		rows = append(rows, row)
	}
	if len(head) == headSize && len(rows) > 1 && len(rows) < enough {
		rows = rows[:len(rows)-1] // it was cut short
	}
	rows = slices.DeleteFunc(rows, textRow.isBlank)
	f := fit{dialect: d, width: commonWidth(rows)}
	count := 0
	for _, row := range rows {
		if len(row.cells) != f.width {
			continue
		}
		if count++; count == 1 {
			f.first = row.cells
		}
		for _, cell := range row.cells {
			if k, _ := cellKind(cell); k == numberKind || k == listKind {
				f.numeric += len(cell) + 1
			}
		}
	}
	f.even = float64(count) / float64(max(1, len(rows)))
	return f
}

func (r textRow) isBlank() bool {
	return !slices.ContainsFunc(r.cells, func(cell string) bool { return trimBlanks(cell) != "" })
}

// commonWidth returns the commonest count of cells. Of equals, the widest wins.
func commonWidth(rows []textRow) (width int) {
	counts := map[int]int{}
	for _, row := range rows {
		n := len(row.cells)
		if counts[n]++; counts[n] > counts[width] || counts[n] == counts[width] && n > width {
			width = n
		}
	}
	return width
}

// separators returns the fits of the usual separators, the least likely to occur by chance first.
func separators(head []byte) []fit {
	tabs := dialect{'\t', true}.try(head)
	if quoting := (dialect{separator: '\t'}).try(head); tabs.even < 1 && quoting.even > tabs.even && quoting.width > 1 {
		tabs = quoting
	}
	fits := []fit{tabs}
	for _, separator := range []byte(";|,") {
		fits = append(fits, dialect{separator: separator}.try(head))
	}
	return fits
}

// vectorDialect returns the dialect that makes numbers of the most text. One that
// gives a single column wins only if no other comes near.
func vectorDialect(head []byte) dialect {
	best, most := dialect{separator: ','}, 0.0
	for _, f := range append(separators(head), dialect{' ', true}.try(head)) {
		score := float64(f.numeric)
		if f.width == 1 {
			score /= 2
		}
		if score > 1.05*most {
			best, most = f.dialect, score
		}
	}
	return best
}

// textDialect returns the dialect of a file of labels or documents, or false if it is just lines.
func (s *scan) textDialect(head []byte) (dialect, bool) {
	fits := separators(head)
	for _, f := range fits {
		if f.width > 1 && f.even > 0.5 && (s.namesColumn(f.first) || f.separator == '\t' && (f.even > 0.9 || s.in.ext == ".tsv")) {
			return f.dialect, true
		}
	}
	for _, f := range fits {
		if f.width > 1 && f.even > 0.9 && (s.in.ext == ".csv" || s.goal == labels && f.even == 1) {
			return f.dialect, true
		}
	}
	commas := fits[len(fits)-1]
	return commas.dialect, s.goal == documents && s.in.ext == ".csv" && commas.width == 1 && commas.even == 1
}
