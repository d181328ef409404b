package stream

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"example.com/embedverify/internal/read/limit"
)

// DecodeText makes the rest of the file UTF-8, if a byte-order mark says that it is
// something else. If its first line and most others end in CR alone, every CR becomes LF.
func (f *File) DecodeText() {
	f.buffer(transform.NewReader(f.Reader, unicode.BOMOverride(transform.Nop)))
	first, _, _ := bytes.Cut(f.Head(), []byte("\n"))
	count := func(end string) int { return bytes.Count(f.Head(), []byte(end)) }
	if bytes.ContainsRune(bytes.TrimRight(first, "\r"), '\r') && count("\r")-count("\r\n") >= count("\n") {
		f.buffer(transform.NewReader(f.Reader, runes.Map(func(c rune) rune {
			if c == '\r' {
				return '\n'
			}
			return c
		})))
	}
}

// Lines yields lines, without their ends.
type Lines struct {
	// Number is that of the last line, from 1.
	Number  int
	scanner *bufio.Scanner
}

// NewLines returns the lines of r.
func NewLines(r io.Reader) *Lines {
	l := &Lines{scanner: bufio.NewScanner(r)}
	l.scanner.Buffer(nil, limit.Line)
	return l
}

// Next returns io.EOF after the last line.
func (l *Lines) Next() (string, error) {
	if l.Number++; l.scanner.Scan() && l.scanner.Err() == nil { // after an error, the line may be a part of one
		return l.scanner.Text(), nil
	}
	if errors.Is(l.scanner.Err(), bufio.ErrTooLong) {
		return "", fmt.Errorf("%s: %w", l.Where(), limit.ErrLine)
	}
	return "", cmp.Or(l.scanner.Err(), io.EOF)
}

// Where names the last line.
func (l *Lines) Where() string { return fmt.Sprintf("line %d", l.Number) }
