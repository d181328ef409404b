package vecfile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// wordHeader reads word2vec's first line: the counts of words and of dimensions.
func wordHeader(line string) (rows, dims int, ok bool) {
	first, second := cutWord(strings.Trim(line, blanks))
	rows, errRows := strconv.Atoi(first)
	dims, errDims := strconv.Atoi(strings.Trim(second, blanks))
	return rows, dims, errRows == nil && errDims == nil && rows >= 0 && dims > 0
}

// cutWord splits a line at its first space or tab.
func cutWord(line string) (word, rest string) {
	if i := strings.IndexAny(line, " \t"); i >= 0 {
		return line[:i], line[i+1:]
	}
	return line, ""
}

// isWordText reports whether head begins a table of a word and its numbers,
// with spaces between them. Other tables are the delimited reader's, which
// knows about headers and index columns.
func isWordText(head []byte) bool {
	lines := headLines(head, 50)
	if len(lines) == 0 {
		return false
	}
	if _, dims, ok := wordHeader(lines[0]); ok && len(lines) > 1 {
		if _, _, pair := wordHeader(lines[1]); !pair || dims == 1 {
			return true
		}
	}
	plain := 0
	for i, line := range lines {
		word, rest := cutWord(line)
		values, bad := appendNumbers(nil, rest)
		_, number := parseNumber(word)
		fits := bad == "" && len(values) > 1 && !strings.Contains(strings.TrimRight(rest, blanks), "\t")
		if i == 0 && (!fits || isCount(values)) {
			return false
		}
		if fits && !number && (len(word) == 1 || !strings.ContainsAny(word, ",;")) {
			plain++
		}
	}
	return 2*plain > len(lines)
}

// readWordText reads GloVe's format, and that of word2vec and fastText, which adds a header.
func readWordText(s *scan) error {
	if err := s.noColumns(); err != nil {
		return err
	}
	s.source.Format, s.source.DType = "glove", "text"
	var (
		r              record
		promised, dims = -1, 0
		repeats        wordRepeats
		spaced         []string
	)
	for lines := newLineReader(s.in); ; {
		line, err := lines.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if strings.TrimLeft(line, blanks) == "" {
			continue
		}
		if dims == 0 && s.rows == 0 {
			if rows, width, ok := wordHeader(line); ok {
				promised, dims, s.source.Format = rows, width, "word2vec"
				if whole := s.in.whole; whole != nil && int64(rows) <= whole.Size()/2/int64(dims) {
					s.promised = rows
				}
				continue
			}
		}
		word, _ := cutWord(line)
		if s.wanted != nil && dims > 0 && !s.wanted(s.rows, word) {
			s.rows++
			continue
		}
		if r.text, r.Values, err = wordLine(line, dims, r.Values[:0]); err == nil {
			err = s.put(&r)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", lines.number, err)
		}
		if dims = len(r.Values); r.text != word {
			spaced = append(spaced, quoted(r.text))
		}
		repeats.add(r.text)
	}
	if promised >= 0 && promised != s.rows {
		return fmt.Errorf("the header promises %d words, but %d follow; the file is truncated, or was edited", promised, s.rows)
	}
	if len(spaced) > 0 {
		s.warn("read words that hold a space: %s", listed(spaced))
	}
	repeats.warn(s)
	return nil
}

// wordLine splits a line into a word and dims values, or as many as there are
// if dims is 0. The word may hold spaces, but a spare value is never taken for a part of it.
func wordLine(line string, dims int, dst []float64) (word string, values []float64, err error) {
	word, rest := cutWord(line)
	values, bad := appendNumbers(dst, rest)
	switch {
	case bad == "" && len(values) > 0 && (len(values) == dims || dims == 0):
		return word, values, nil
	case bad == "" && (dims == 0 || len(values) != dims+1 || !isWhole(values[0]) || isWhole(values[1:]...)):
		return "", values, fmt.Errorf("expected a word and %d values, but found %d after %s", max(1, dims), len(values), quoted(word))
	}
	end, count := len(strings.TrimRight(line, blanks)), 0
	for ; count < dims && end > 0; count++ {
		end = len(strings.TrimRight(line[:strings.LastIndexAny(line[:end], " \t")+1], blanks))
	}
	if last, stray := appendNumbers(dst, line[end:]); stray == "" && end > 0 && dims > 0 {
		spare, _ := appendNumbers(nil, line[min(end, len(word)):end])
		if isWhole(spare...) {
			return line[:end], last, nil
		}
	}
	return "", values, fmt.Errorf("expected a word and its numbers, but found %s among those of %s", quoted(bad), quoted(word))
}

func isWhole(values ...float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) })
}

// isCount reports whether values are 0, 1, 2, … or 1, 2, 3, …, as in a header that pandas wrote.
func isCount(values []float64) bool {
	for i, v := range values {
		if v != values[0]+float64(i) {
			return false
		}
	}
	return len(values) > 1 && values[0] == 0 || len(values) > 2 && values[0] == 1
}

// wordRepeats finds the words that a table has more than once.
type wordRepeats struct {
	seen  map[uint64]struct{}
	words []string
}

func (w *wordRepeats) add(word string) {
	if w.seen == nil {
		w.seen = map[uint64]struct{}{}
	}
	before := len(w.seen)
	if w.seen[xxhash.Sum64String(word)] = struct{}{}; len(w.seen) == before {
		w.words = append(w.words, quoted(word))
	}
}

func (w *wordRepeats) warn(s *scan) {
	if len(w.words) > 0 {
		s.warn("words that have more than one row: %s", listed(w.words))
	}
}
