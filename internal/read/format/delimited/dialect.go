package delimited

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// A dialect is a way to split text into cells.
type dialect struct {
	// separator is ' ' for runs of blanks.
	separator byte
	// literal marks text with a record a line, in which a quote need not be closed.
	literal bool
}

func (d dialect) records(r io.Reader) table.Records {
	if d.literal {
		return d.lines(stream.NewLines(r))
	}
	limited := &recordLimit{r: r, separator: []byte{d.separator}}
	records := csv.NewReader(limited)
	records.Comma, records.FieldsPerRecord, records.TrimLeadingSpace = rune(d.separator), -1, d.separator != '\t'
	line := 0
	return func() (table.Record, error) {
		limited.bytes, limited.cells = 0, 0
		cells, err := records.Read()
		switch bad, _ := errors.AsType[*csv.ParseError](err); {
		case limited.exceeded():
			return table.Record{}, fmt.Errorf("the record after line %d: %w", line, limit.ErrLine)
		case bad != nil:
			return table.Record{}, fmt.Errorf("line %d: %w; a cell that holds a quote must be in quotes, with that one doubled", bad.StartLine, bad.Err)
		case err != nil:
			return table.Record{}, err
		}
		line, _ = records.FieldPos(0)
		return table.Record{Cells: cells, Line: line}, nil
	}
}

// A recordLimit ends a record that grows past a limit, as one with an unclosed
// quote does. It counts separators too, since a cell costs far more than its text.
type recordLimit struct {
	r            io.Reader
	separator    []byte
	bytes, cells int
}

func (l *recordLimit) exceeded() bool { return l.bytes > limit.Line || l.cells > limit.Cells }

func (l *recordLimit) Read(b []byte) (int, error) {
	if l.exceeded() {
		return 0, limit.ErrLine
	}
	n, err := l.r.Read(b)
	l.bytes, l.cells = l.bytes+n, l.cells+bytes.Count(b[:n], l.separator)
	return n, err
}

func (d dialect) lines(lines *stream.Lines) table.Records {
	return func() (table.Record, error) {
		line, err := lines.Next()
		for err == nil && strings.Trim(line, " ") == "" {
			line, err = lines.Next()
		}
		pieces := strings.SplitSeq(line, string(d.separator))
		if d.separator == ' ' {
			pieces = strings.FieldsFuncSeq(line, func(c rune) bool { return c == ' ' || c == '\t' })
		}
		cells := make([]string, 0, min(limit.Dims, strings.Count(line, string(d.separator))+1))
		for piece := range pieces {
			if cells = append(cells, unquote(piece)); len(cells) > limit.Cells {
				return table.Record{}, fmt.Errorf("%s: %w", lines.Where(), limit.ErrLine)
			}
		}
		return table.Record{Cells: cells, Line: lines.Number}, err
	}
}

// unquote undoes CSV's quoting if the whole cell is quoted correctly, and otherwise leaves it.
func unquote(text string) string {
	if len(text) < 2 || text[0] != '"' || text[len(text)-1] != '"' {
		return text
	}
	inside := text[1 : len(text)-1]
	if strings.Count(inside, `"`) != 2*strings.Count(inside, `""`) {
		return text
	}
	return strings.ReplaceAll(inside, `""`, `"`)
}
