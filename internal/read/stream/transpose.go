package stream

import (
	"bytes"
	"io"
)

// transposeBlock is about how many bytes of a column-major array are turned at a time.
const transposeBlock = 16 << 20

// Transposed returns the rows of an n × p array that is stored by columns, in elements of the given size.
func Transposed(columns io.ReaderAt, n, p, size int) io.Reader {
	return &transposer{columns: columns, n: n, p: p, size: size}
}

type transposer struct {
	columns          io.ReaderAt
	n, p, size, done int
	block            []byte
	ready            bytes.Reader
}

func (t *transposer) Read(b []byte) (int, error) {
	if rows := min(t.n-t.done, max(1, transposeBlock/(t.p*t.size))); t.ready.Len() == 0 && rows > 0 {
		if t.block == nil {
			t.block = make([]byte, rows*t.p*t.size)
		}
		column := make([]byte, rows*t.size)
		for j := range t.p {
			if n, err := t.columns.ReadAt(column, (int64(j)*int64(t.n)+int64(t.done))*int64(t.size)); n < len(column) {
				return 0, err
			}
			for i := range rows {
				copy(t.block[(i*t.p+j)*t.size:], column[i*t.size:(i+1)*t.size])
			}
		}
		t.ready.Reset(t.block[:rows*t.p*t.size])
		t.done += rows
	}
	return t.ready.Read(b)
}
