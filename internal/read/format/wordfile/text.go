// Package wordfile reads the word tables of GloVe, word2vec and fastText.
package wordfile

import (
	"bytes"
	"fmt"
	"strings"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// headLines returns up to n of the lines in head that are not blank. A last line
// that head may have cut short is left out, or, if it is the only one, cut at a blank.
func headLines(head []byte, n int) (lines []string) {
	if len(head) == stream.HeadSize {
		end := bytes.LastIndexByte(head, '\n')
		if end < 0 {
			end = bytes.LastIndexAny(head, " \t,;")
		}
		head = head[:max(0, end)]
	}
	for line := range bytes.Lines(head) {
		if len(lines) < n && len(bytes.Trim(line, cell.Blanks)) > 0 {
			lines = append(lines, strings.TrimRight(string(line), "\r\n"))
		}
	}
	return lines
}

// IsText knows a table of a word and its numbers, with spaces between them.
// Other tables are the delimited reader's, which knows about headers and index columns.
func IsText(f *stream.File) bool {
	lines := headLines(f.Head(), 50)
	if len(lines) > 1 {
		_, dims, first := header(lines[0])
		if _, _, second := header(lines[1]); first && (!second || dims == 1) {
			return true
		}
	}
	plain := 0
	for i, line := range lines {
		word, rest := cutWord(line)
		values, bad := cell.Numbers(nil, rest)
		fits := bad == "" && len(values) > 1 && !strings.Contains(strings.TrimRight(rest, cell.Blanks), "\t")
		if i == 0 && (!fits || cell.IsCount(values)) {
			return false
		}
		split := len(word) > 1 && strings.ContainsAny(word, ",;|") // the word is cells of another table
		if fits && !split && !cell.IsNumber(word) {
			plain++
		}
	}
	return 2*plain > len(lines)
}

// ReadText reads GloVe's format, and that of word2vec and fastText, which adds a header.
func ReadText(s *table.Scan, f *stream.File) error {
	s.Origin.Format = "glove"
	ahead, stop := readAhead(f)
	defer stop()
	t := &textTable{Scan: s, file: f, lines: stream.NewLines(ahead), promised: -1}
	if err := t.read(s, "text", t.next, t.lines.Where); err != nil {
		return err
	}
	if t.promised >= 0 && t.promised != s.Rows {
		return fmt.Errorf("the header promises %d words, but %d follow; the file is truncated, or was edited", t.promised, s.Rows)
	}
	if len(t.spaced) > 0 {
		s.Warn("read words that hold a space: %s", cell.Listed(t.spaced))
	}
	return nil
}

type textTable struct {
	*table.Scan
	entry
	file           *stream.File
	lines          *stream.Lines
	promised, dims int
	spaced         []string
}

func (t *textTable) next() error {
	line, err := t.lines.Next()
	for err == nil && (cell.Trim(line) == "" || t.dims == 0 && t.takeHeader(line)) {
		line, err = t.lines.Next()
	}
	if err != nil {
		return err
	}
	first, _ := cutWord(line)
	if t.word, t.values = first, t.values[:0]; t.Want != nil && t.dims > 0 && !t.Want(t.Rows, first) {
		return nil
	}
	if t.word, t.values, err = split(line, t.dims, t.values); err != nil {
		return fmt.Errorf("%s: %w", t.lines.Where(), err)
	}
	if t.dims = len(t.values); t.word != first {
		t.spaced = append(t.spaced, cell.Quote(t.word))
	}
	return nil
}

func (t *textTable) takeHeader(line string) bool {
	rows, dims, ok := header(line)
	if !ok {
		return false
	}
	t.promised, t.dims, t.Origin.Format = rows, dims, "word2vec"
	if whole := t.file.Whole; whole != nil && int64(rows) <= whole.Size()/2/int64(dims) {
		t.Promised = rows
	}
	return true
}

// split divides a line into a word and dims values, or as many as there are if
// dims is 0. The word may hold spaces, but a spare value is never taken for a part of it.
func split(line string, dims int, dst []float64) (word string, values []float64, err error) {
	word, rest := cutWord(line)
	values, bad := cell.Numbers(dst, rest)
	// In "route 66 0.5 1.5", a whole number before fractions may be part of the word.
	wordier := bad != "" || len(values) == dims+1 && cell.IsWhole(values[0]) && !cell.IsWhole(values[1:]...)
	switch {
	case len(values) > limit.Dims:
		return "", nil, cell.ErrLongList
	case bad == "" && len(values) > 0 && (len(values) == dims || dims == 0):
		return word, values, nil
	case !wordier:
		return "", values, fmt.Errorf("expected a word and %d values, but found %d after %s", max(1, dims), len(values), cell.Quote(word))
	}
	end := len(strings.TrimRight(line, cell.Blanks))
	for count := 0; count < dims && end > 0; count++ {
		end = len(strings.TrimRight(line[:strings.LastIndexAny(line[:end], " \t")+1], cell.Blanks))
	}
	if last, stray := cell.Numbers(dst, line[end:]); stray == "" && end > 0 && dims > 0 {
		if spare, _ := cell.Numbers(nil, line[min(end, len(word)):end]); cell.IsWhole(spare...) {
			return line[:end], last, nil
		}
	}
	return "", values, fmt.Errorf("expected a word and its numbers, but found %s among those of %s", cell.Quote(bad), cell.Quote(word))
}
