// Package jsonfile reads JSON Lines and JSON lists, which are streamed, and
// single objects, which are held in memory.
package jsonfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

var (
	start      = regexp.MustCompile(`^\s*(\{\s*["}]|\[\s*([\[\]{"]|-?\d|null|NaN|true|false))`)
	flatVector = regexp.MustCompile(`^\s*\[\s*-?\d`)
)

// Is knows the start of an object or a list.
func Is(f *stream.File) bool { return start.Match(f.Head()) }

// A record is the values that make one row, and the line on which it begins, or 0.
type record struct {
	value
	// beside holds more of its cells, from elsewhere in the file.
	beside []value
	line   int
}

// records gives each record in turn, and then io.EOF.
type records func() (record, error)

// after returns the given records, and then those of next, which may be nil.
func (next records) after(first ...record) records {
	return func() (r record, err error) {
		switch {
		case len(first) > 0:
			r, first[0], first = first[0], record{}, first[1:]
			return r, nil
		case next == nil:
			return r, io.EOF
		}
		return next()
	}
}

// Read reads a file of one JSON value, or of several.
func Read(s *table.Scan, f *stream.File) error {
	isList := beginsOneList(s, f.Head())
	d := newDecoder(f)
	if isList {
		s.Origin.Format = "json"
		return readRecords(s, fromReplies(d.items()))
	}
	if s.Origin.Format != "jsonl" && d.PeekKind() == '{' {
		d.forObject()
	}
	first, err := d.record()
	if errors.Is(err, io.EOF) {
		return errors.New("the file is empty")
	} else if err != nil {
		return err
	}
	second, err := d.record()
	next := records(d.record).after(first, second)
	if errors.Is(err, io.EOF) {
		if first.isObject() && !isBatchLine(first.value) {
			s.Origin.Format = "json"
			return readObject(s, first.value)
		}
		next = records(nil).after(first)
	} else if err != nil {
		return err
	}
	s.Origin.Format = "jsonl"
	return readRecords(s, fromReplies(next))
}

// beginsOneList reports whether head begins a list of the rows, and not a list that is the first of them.
func beginsOneList(s *table.Scan, head []byte) bool {
	d := newDecoder(bytes.NewReader(head))
	if d.PeekKind() != '[' || s.Goal.NeedsVectors() && flatVector.Match(head) {
		return false
	}
	return d.SkipValue() != nil || d.PeekKind() == 0
}

func (d decoder) record() (record, error) {
	v, line, err := d.next()
	return record{value: v, line: line}, err
}

// items gives each item of the list that is the whole file.
func (d decoder) items() records {
	return func() (record, error) {
		var err error
		if d.InputOffset() == 0 {
			_, err = d.ReadToken()
		}
		if err == nil && d.PeekKind() != ']' {
			return d.record()
		}
		if err == nil {
			_, err = d.ReadToken()
		}
		if err != nil {
			return record{}, d.explain(err, d.lineOf(d.ahead()))
		}
		r, err := d.record()
		if err == nil {
			err = fmt.Errorf("line %d: more JSON follows the end of the list", r.line)
		}
		return r, err
	}
}
