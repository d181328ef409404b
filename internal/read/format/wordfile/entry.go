package wordfile

import (
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/table"
)

// An entry is a word and its vector.
type entry struct {
	word   string
	values []float64
}

// read scans the entries that next leaves in e, and warns of words that come twice.
func (e *entry) read(s *table.Scan, dtype string, next func() error, where func() string) error {
	var (
		c        table.Cell
		seen     = map[uint64]struct{}{}
		repeated []string
	)
	t := table.Table{Fields: table.Fields{{Name: "word", Kind: table.Text, Key: true}, {Kind: table.List, DType: dtype}}, Where: where}
	t.Next = func() error {
		err := next()
		if before := len(seen); err == nil && len(e.values) > 0 {
			if seen[xxhash.Sum64String(e.word)] = struct{}{}; len(seen) == before {
				repeated = append(repeated, cell.Quote(e.word))
			}
		}
		return err
	}
	t.Cell = func(column int) *table.Cell {
		if column == 0 {
			return c.SetText(e.word)
		}
		return c.SetList(e.values)
	}
	err := s.Read(t)
	if s.Origin.Skipped = nil; len(repeated) > 0 {
		s.Warn("words that have more than one row: %s", cell.Listed(repeated))
	}
	return err
}

// header reads word2vec's first line: the counts of words and of dimensions.
func header(line string) (rows, dims int, ok bool) {
	first, second := cutWord(cell.Trim(line))
	rows, errRows := strconv.Atoi(first)
	dims, errDims := strconv.Atoi(cell.Trim(second))
	return rows, dims, errRows == nil && errDims == nil && rows >= 0 && dims > 0
}

// cutWord splits a line at its first space or tab.
func cutWord(line string) (word, rest string) {
	if i := strings.IndexAny(line, " \t"); i >= 0 {
		return line[:i], line[i+1:]
	}
	return line, ""
}
