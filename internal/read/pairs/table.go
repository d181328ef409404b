package pairs

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/stream"
)

// A layout says where each field is in a table with no header, or −1. It is given the first rows, all of one width.
type layout func(first [][]string) ([fields]int, error)

// lookAhead is how many rows a layout sees.
const lookAhead = 2000

// readTable reads lines of cells. Blank lines, and comments that begin with #, are passed over.
func readTable(f *stream.File, guess layout) (*file, error) {
	t := &table{lines: stream.NewLines(f)}
	var first [][]string
	for len(first) < lookAhead {
		cells, err := t.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		first = append(first, cells)
	}
	if first == nil {
		return nil, errEmpty
	}
	at := placesOf(first[0])
	if at[query] >= 0 && at[row] >= 0 && !slices.ContainsFunc(first[0], cell.IsNumber) {
		first = first[1:]
	} else if guessed, err := guess(first); err != nil {
		return nil, err
	} else {
		at = guessed
	}
	found := &file{}
	add := func(cells []string) {
		var p pair
		for f, column := range at {
			if column >= 0 {
				p[f] = cells[column]
			}
		}
		found.pairs = append(found.pairs, p)
	}
	for _, cells := range first {
		add(cells)
	}
	for {
		cells, err := t.next()
		if errors.Is(err, io.EOF) {
			return found, nil
		} else if err != nil {
			return nil, err
		}
		add(cells)
	}
}

// A table splits lines as its first one is split.
type table struct {
	lines     *stream.Lines
	separator rune
	width     int
	began     string
}

func (t *table) next() ([]string, error) {
	for {
		line, err := t.lines.Next()
		if err != nil {
			return nil, err
		}
		if bare := strings.Trim(line, cell.Blanks+",;"); bare == "" || bare[0] == '#' {
			continue
		}
		if t.width == 0 {
			t.separator = separatorOf(line)
		}
		cells, err := split(line, t.separator)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", t.lines.Where(), err)
		case t.width == 0:
			t.width, t.began = len(cells), t.lines.Where()
		case len(cells) != t.width:
			return nil, fmt.Errorf("%s has %d columns, but %s has %d; if that is a title, put # before it", t.lines.Where(), len(cells), t.began, t.width)
		}
		return cells, nil
	}
}

// separatorOf returns a blank for TREC's lines, in which tabs and spaces may be mixed, and an id may hold a comma.
func separatorOf(line string) rune {
	words := strings.FieldsFunc(line, isBlank)
	if len(words) >= 4 && isIteration(words[1]) && strings.Contains(cell.Trim(line), " ") && strings.Count(line, "\t") < 3 {
		return ' '
	}
	for _, c := range "\t;," {
		if strings.ContainsRune(cell.Trim(line), c) {
			return c
		}
	}
	return ' '
}

// isIteration reports whether a cell is the second of a TREC line, which nothing reads.
func isIteration(text string) bool { return text == "0" || strings.EqualFold(text, "Q0") }

func isBlank(c rune) bool { return strings.ContainsRune(cell.Blanks, c) }

func split(line string, separator rune) (cells []string, err error) {
	switch {
	case separator == ' ':
		return strings.FieldsFunc(line, isBlank), nil
	case !strings.Contains(line, `"`):
		cells = strings.Split(line, string(separator))
	default:
		r := csv.NewReader(strings.NewReader(line))
		r.Comma, r.LazyQuotes, r.TrimLeadingSpace = separator, true, separator != '\t'
		cells, err = r.Read()
	}
	for i := range cells {
		cells[i] = cell.Trim(cells[i])
	}
	return cells, err
}

// all reports whether every cell of a column passes a test.
func all(rows [][]string, column int, test func(string) bool) bool {
	return !slices.ContainsFunc(rows, func(cells []string) bool { return !test(cells[column]) })
}
