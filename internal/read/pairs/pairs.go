// Package pairs reads the files that pair queries with rows: relevance judgements, and the results of a search.
package pairs

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/stream"
)

// A field is one of the things that a file may say of a pair.
type field int

const (
	query field = iota
	row
	score // or grade
	rank
	distance
	fields
)

// A pair holds the text of each field, or "".
type pair [fields]string

// names lists what people call each field, in lower case and without punctuation. An earlier name wins over a later.
var names = [fields][]string{
	query:    {"queryid", "qid", "topicid", "questionid", "topic", "query", "q"},
	row:      {"corpusid", "docid", "documentid", "docno", "passageid", "pid", "did", "rowid", "docids", "ids", "doc", "document", "docs", "documents", "row", "hits", "results", "id"},
	score:    {"relevance", "rel", "grade", "judgement", "judgment", "label", "score", "similarity", "sim"},
	rank:     {"rank", "position"},
	distance: {"distance", "dist"},
}

// placesOf returns where each field is among some column names, or −1.
func placesOf(columns []string) (at [fields]int) {
	plain := make([]string, len(columns))
	for i, name := range columns {
		plain[i] = strings.Map(func(c rune) rune {
			if unicode.IsLetter(c) || unicode.IsDigit(c) {
				return unicode.ToLower(c)
			}
			return -1
		}, name)
	}
	for f := range fields {
		at[f] = -1
		for i := 0; i < len(names[f]) && at[f] < 0; i++ {
			at[f] = slices.Index(plain, names[f][i])
		}
	}
	return at
}

// A file is all the pairs in one.
type file struct {
	pairs []pair
	// empty lists the queries that are named with no row.
	empty []string
	// lists holds a JSON list of lists, which has no pairs. Quoted is set if it has strings.
	lists  [][]string
	quoted bool
}

var (
	// ErrMatrix says that a file holds no pairs, and may be a matrix.
	ErrMatrix = errors.New("expected text or JSON that pairs queries with rows; save it in TREC's form, or as a table with a header")
	errEmpty  = errors.New("it is empty")
)

// read opens a file. Layout says what the columns of a table with no header are.
func read(ctx context.Context, path string, stdin io.Reader, guess layout) (_ *file, err error) {
	f, err := stream.Open(ctx, path, stdin, func(int) {})
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(f.Close(), err) }()
	f.DecodeText()
	var found *file
	switch head := bytes.TrimLeft(f.Head(), cell.Blanks); {
	case bytes.IndexByte(head, 0) >= 0:
		return nil, ErrMatrix
	case len(head) > 0 && (head[0] == '{' || head[0] == '['):
		found, err = readJSON(f)
	default:
		found, err = readTable(f, guess)
	}
	if err != nil {
		return nil, err
	}
	if found.pairs == nil && found.lists == nil {
		return nil, errEmpty
	}
	return found, found.spellIDs()
}

// spellIDs writes the ids as the readers of vectors do: among numbers, 7.0 is 7.
func (f *file) spellIDs() error {
	for _, id := range []field{query, row} {
		if at := slices.IndexFunc(f.pairs, func(p pair) bool { return p[id] == "" }); at >= 0 {
			return fmt.Errorf("an id is empty, in the pair of query %q and row %q", f.pairs[at][query], f.pairs[at][row])
		}
		if !slices.ContainsFunc(f.pairs, func(p pair) bool { return !cell.IsNumber(p[id]) }) {
			for i := range f.pairs {
				f.pairs[i][id] = cell.ID(f.pairs[i][id])
			}
		}
	}
	return nil
}

func (p pair) String() string {
	return fmt.Sprintf("query %s and row %s", cell.Quote(p[query]), cell.Quote(p[row]))
}
