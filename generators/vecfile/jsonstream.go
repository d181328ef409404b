package vecfile

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// A jsonStream yields the values of a file one at a time.
type jsonStream struct {
	r      io.Reader
	buffer []byte
	// rest is the part of buffer that has not been consumed.
	rest []byte
	line int
}

// fill reads more, keeping rest. It returns io.EOF if there is no more.
func (s *jsonStream) fill() error {
	if len(s.rest) >= len(s.buffer)/2 {
		s.buffer = make([]byte, max(1<<12, 2*len(s.buffer)))
	}
	kept := copy(s.buffer, s.rest)
	n, err := io.ReadFull(s.r, s.buffer[kept:])
	if s.rest = s.buffer[:kept+n]; n > 0 {
		return nil
	}
	return err
}

// peek returns the next byte that is not blank, without consuming it.
func (s *jsonStream) peek() (byte, error) {
	for {
		for ; len(s.rest) > 0; s.rest = s.rest[1:] {
			if c := s.rest[0]; c == '\n' {
				s.line++
			} else if !isBlank(c) {
				return c, nil
			}
		}
		if err := s.fill(); err != nil {
			return 0, err
		}
	}
}

// value consumes a value of up to limit bytes. It returns io.EOF if there is none.
func (s *jsonStream) value(limit int) (jsonValue, error) {
	if _, err := s.peek(); err != nil {
		return jsonValue{}, err
	}
	n, err := valueLength(s.rest)
	for errors.Is(err, errCutJSON) && len(s.rest) < limit {
		if err = s.fill(); errors.Is(err, io.EOF) {
			if n, err = len(s.rest), nil; strings.ContainsAny(string(s.rest), `[{"`) { // only a bare word ends with the file
				err = errCutJSON
			}
			break
		} else if err == nil {
			n, err = valueLength(s.rest)
		}
	}
	if n > limit || err != nil && len(s.rest) >= limit {
		err = fmt.Errorf("a JSON value is longer than the limit of %d MiB; save the data as JSON Lines", limit>>20)
	}
	if err != nil {
		return jsonValue{}, fmt.Errorf("line %d: %w", s.line, err)
	}
	v := jsonValue{text: string(s.rest[:n]), line: s.line}
	s.rest, s.line = s.rest[n:], s.line+strings.Count(v.text, "\n")
	return v, nil
}

// items returns a function that gives each item of the array whose bracket is next, and then io.EOF.
func (s *jsonStream) items() func() (jsonValue, error) {
	want := byte('[')
	return func() (jsonValue, error) {
		c, err := s.peek()
		if err == nil && c == want {
			s.rest, want = s.rest[1:], ','
			if c, err = s.peek(); err == nil && c != ']' {
				return s.value(maxLine)
			}
		}
		if err != nil {
			return jsonValue{}, cutShort(err, "the JSON ends on line %d, inside a list", s.line)
		}
		if c == ']' {
			s.rest = s.rest[1:]
			if c, err = s.peek(); err != nil {
				return jsonValue{}, err
			}
		}
		return jsonValue{}, fmt.Errorf("line %d: expected a comma or the end of the JSON, but found %q", s.line, c)
	}
}
