package vecfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// isWordBinary reports whether word2vec's header is followed by something other than text.
func isWordBinary(head []byte) bool {
	header, body, _ := bytes.Cut(head, []byte("\n"))
	_, dims, ok := wordHeader(string(header))
	if !ok {
		return false
	}
	line, _, _ := bytes.Cut(body, []byte("\n"))
	_, rest := cutWord(string(line))
	if values, _ := appendNumbers(nil, rest); len(values) >= min(dims, 3) {
		return false
	}
	// The words of a text table need not be UTF-8 either, so look only after the first.
	_, vector, _ := bytes.Cut(body, []byte(" "))
	vector = vector[:min(len(vector), 4*min(dims, maxDims), 256)]
	return !utf8.Valid(vector) || bytes.ContainsFunc(vector, func(c rune) bool { return c < '\t' })
}

// readWordBinary reads word2vec's binary format: after the header, each word,
// a space, float32 values, and perhaps a newline.
func readWordBinary(s *scan) error {
	if err := s.noColumns(); err != nil {
		return err
	}
	header, err := s.in.ReadSlice('\n')
	rows, dims, ok := wordHeader(string(header))
	if err != nil || !ok {
		return fmt.Errorf("expected word2vec's header, the counts of words and dimensions, but found %s", quoted(header))
	}
	if err := checkDims(dims, false); err != nil {
		return err
	}
	if whole := s.in.whole; whole != nil && int64(rows) > whole.Size()/int64(4*dims+1) {
		return fmt.Errorf("truncated: the header promises %d words in %d dimensions, but the file has %d bytes", rows, dims, whole.Size())
	}
	if s.source.DType = float32Type.name; s.in.whole != nil {
		s.promised = rows
	}
	var r record
	var repeats wordRepeats
	raw := make([]byte, 4*dims)
	r.Values = make([]float64, dims)
	for i := range rows {
		word, err := s.in.ReadSlice(' ')
		if errors.Is(err, bufio.ErrBufferFull) || len(word) > maxWord {
			return fmt.Errorf("row %d: the word is longer than the limit of %d bytes", i, maxWord)
		}
		if err == nil {
			r.text = string(bytes.TrimLeft(word[:len(word)-1], "\r\n"))
			_, err = io.ReadFull(s.in, raw)
		}
		if err != nil {
			return cutShort(err, "the header promises %d words, but the data ends after %d", rows, i)
		}
		float32Type.decode(r.Values, raw)
		repeats.add(r.text)
		if err := s.putWith(&r, nil, nil); err != nil {
			return err
		}
	}
	repeats.warn(s)
	rest, err := s.in.head()
	if len(bytes.Trim(rest, blanks)) > 0 {
		return fmt.Errorf("more data follows the %d words in %d dimensions that the header promises", rows, dims)
	}
	return err
}
