package jsonfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/transform"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/limit"
)

// A decoder reads values within a budget, and knows their lines.
type decoder struct {
	*jsontext.Decoder
	*budget
}

// A budget is a reader that bounds the bytes and the values of a record, and counts lines.
type budget struct {
	r             io.Reader
	bytes, values int
	// over is the error for a record that exceeds it, and failed the one that ended reading.
	over, failed error
	newlines     int
}

func (b *budget) Read(p []byte) (n int, err error) {
	if b.bytes < 0 {
		b.failed = b.over
		return 0, b.over
	}
	if n, err = b.r.Read(p); !errors.Is(err, io.EOF) {
		b.failed = err
	}
	b.bytes, b.newlines = b.bytes-n, b.newlines+bytes.Count(p[:n], []byte("\n"))
	return n, err
}

func newDecoder(r io.Reader) decoder {
	b := &budget{r: transform.NewReader(r, new(python))}
	b.forRecord()
	return decoder{tokens(b), b}
}

// tokens allows what Python writes: half a surrogate pair, and a word that is twice in a table.
func tokens(r io.Reader) *jsontext.Decoder {
	return jsontext.NewDecoder(r, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

func (b *budget) forRecord() { b.bytes, b.values, b.over = limit.Line, limit.Cells, limit.ErrLine }

func (b *budget) forObject() {
	b.bytes, b.values = limit.JSONObject, limit.JSONObject/16
	b.over = fmt.Errorf("the JSON object is past the limit of %d GiB, or of %d values; save the data as JSON Lines", b.bytes>>30, b.values)
}

// ahead returns what has been read of the next value.
func (d decoder) ahead() []byte { return bytes.TrimLeft(d.UnreadBuffer(), cell.Blanks+",:") }

// lineOf returns the line on which a tail of the buffer begins.
func (d decoder) lineOf(tail []byte) int { return 1 + d.newlines - bytes.Count(tail, []byte("\n")) }

// next reads a value, and returns io.EOF if there is none.
func (d decoder) next() (v value, line int, err error) {
	d.PeekKind()
	line = d.lineOf(d.ahead())
	v, err = d.value(0)
	d.forRecord()
	return v, line, d.explain(err, line)
}

// explain gives an error its line, in the words of the other formats.
func (d decoder) explain(err error, line int) error {
	bad, malformed := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case err == nil, errors.Is(err, io.EOF):
		return err
	case d.failed != nil:
		err = d.failed
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("truncated: the JSON ends inside a value")
	case malformed:
		unread := d.UnreadBuffer()
		line = d.lineOf(unread[min(max(0, bad.ByteOffset-d.InputOffset()), int64(len(unread))):])
		err = fmt.Errorf("the JSON is not valid: %w", bad.Err)
	}
	return fmt.Errorf("line %d: %w", line, err)
}

func (d decoder) value(depth int) (value, error) {
	if d.values--; d.values < 0 {
		return value{}, d.over
	}
	kind := d.PeekKind()
	if kind == '{' || kind == '[' && d.holdsMoreThanNumbers() {
		return d.container(depth)
	}
	if kind != '[' {
		token, err := d.ReadToken()
		if err != nil || kind == 'n' {
			return value{kind: kind}, err
		}
		return value{kind: kind, text: token.String()}, nil
	}
	raw, err := d.ReadValue()
	if err != nil {
		return value{}, err
	}
	for _, c := range []byte(`"{[tf`) {
		if bytes.IndexByte(raw[1:], c) >= 0 {
			return decoder{tokens(bytes.NewBuffer(raw)), d.budget}.container(depth)
		}
	}
	return value{kind: kind, text: string(raw)}, nil
}

// holdsMoreThanNumbers reports whether the first item of the next array is in sight, and is no number.
func (d decoder) holdsMoreThanNumbers() bool {
	inside := bytes.TrimLeft(d.ahead()[1:], cell.Blanks)
	return len(inside) > 0 && strings.IndexByte(`"{[`, inside[0]) >= 0
}

func (d decoder) container(depth int) (value, error) {
	if depth == limit.Nesting {
		return value{}, fmt.Errorf("the JSON is nested deeper than the limit of %d", limit.Nesting)
	}
	token, err := d.ReadToken()
	v := value{kind: token.Kind()}
	for err == nil && d.PeekKind() != '}' && d.PeekKind() != ']' {
		var key, item value
		if v.isObject() {
			key, err = d.value(depth + 1)
		}
		if err == nil {
			item, err = d.value(depth + 1)
		}
		item.key = key.text
		v.items = append(v.items, item)
	}
	if err == nil {
		_, err = d.ReadToken()
	}
	return v, err
}
