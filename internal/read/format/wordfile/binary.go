package wordfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// IsBinary knows word2vec's header, followed by something other than text.
func IsBinary(f *stream.File) bool {
	first, body, _ := bytes.Cut(f.Head(), []byte("\n"))
	_, dims, ok := header(string(first))
	if !ok {
		return false
	}
	line, _, _ := bytes.Cut(body, []byte("\n"))
	_, rest := cutWord(string(line))
	if values, _ := cell.Numbers(nil, rest); len(values) >= min(dims, 3) {
		return false
	}
	// The words of a text table need not be UTF-8 either, so look only after the first.
	_, vector, _ := bytes.Cut(body, []byte(" "))
	vector = vector[:min(len(vector), 4*min(dims, limit.Dims), 256)]
	return !utf8.Valid(vector) || bytes.ContainsFunc(vector, func(c rune) bool { return c < '\t' })
}

// ReadBinary reads word2vec's binary format: after the header, each word, a
// space, float32 values, and perhaps a newline.
func ReadBinary(s *table.Scan, f *stream.File) error {
	first, err := f.ReadSlice('\n')
	rows, dims, ok := header(string(first))
	if err != nil || !ok {
		return fmt.Errorf("expected word2vec's header, the counts of words and dimensions, but found %s", cell.Quote(first))
	}
	if err := limit.Width(dims, limit.Dims); err != nil {
		return err
	}
	if f.Whole != nil {
		if s.Promised = rows; int64(rows) > f.Whole.Size()/int64(4*dims+1) {
			return fmt.Errorf("truncated: the header promises %d words in %d dimensions, but the file has %d bytes", rows, dims, f.Whole.Size())
		}
	}
	e, raw := entry{values: make([]float64, dims)}, make([]byte, 4*dims)
	next := func() error {
		if s.Rows == rows {
			if len(bytes.Trim(f.Head(), cell.Blanks)) > 0 {
				return fmt.Errorf("more data follows the %d words in %d dimensions that the header promises", rows, dims)
			}
			_, err := f.Peek(f.Buffered() + 1) // which compares a checksum
			return err
		}
		word, err := f.ReadSlice(' ')
		if errors.Is(err, bufio.ErrBufferFull) || len(word) > limit.Word {
			return fmt.Errorf("row %d: the word is longer than the limit of %d bytes", s.Rows, limit.Word)
		}
		if err == nil {
			e.word = string(bytes.TrimLeft(word[:len(word)-1], "\r\n"))
			_, err = io.ReadFull(f, raw)
		}
		if err != nil {
			return stream.CutShort(err, "the header promises %d words, but the data ends after %d", rows, s.Rows)
		}
		dtype.Float32.Decode(e.values, raw)
		return nil
	}
	return e.read(s, dtype.Float32.Name, next, nil)
}
