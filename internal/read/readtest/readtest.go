// Package readtest lets the tests of readers see the rows that they give.
package readtest

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"testing"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// Rows returns a copy of each row of a source, unless opening it has failed.
func Rows(source generators.Source, err error) (rows []generators.Row, _ error) {
	if err == nil {
		_, err = source.Scan(context.Background(), func(r *generators.Row) error {
			rows = append(rows, *r)
			rows[len(rows)-1].Values, rows[len(rows)-1].Index = slices.Clone(r.Values), slices.Clone(r.Index)
			return nil
		})
	}
	return rows, err
}

// Bytes gives a reader a file that is held in memory, and counts its rows.
func Bytes(read func(*table.Scan, *stream.File) error, r table.Request, data []byte) (rows int, err error) {
	f := &stream.File{Reader: bufio.NewReader(bytes.NewReader(data)), Whole: io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))}
	defer f.Close()
	s := &table.Scan{Request: r, Context: context.Background(), Yield: func(*table.Row) error { return nil }}
	err = read(s, f)
	return s.Rows, err
}

// Refused fails the test unless there is an error that holds each of some phrases.
func Refused(t testing.TB, err error, phrases ...string) {
	t.Helper()
	if err == nil || slices.ContainsFunc(phrases, func(p string) bool { return !strings.Contains(err.Error(), p) }) {
		t.Errorf("got the error %v, want one with %q", err, phrases)
	}
}
