package pickle

import (
	"bytes"
	"io"
	"slices"

	"example.com/embedverify/internal/read/stream"
)

// open returns the elements, row by row, of a tensor that has at most two axes longer than 1.
func (t *tensor) open() io.Reader {
	t = t.squeezed()
	shape, strides := append(slices.Clone(t.shape), 1, 1), append(slices.Clone(t.strides), 1, 1)
	m := &matrix{tensor: t, n: shape[0], p: shape[1], down: strides[0], across: strides[1]}
	if size := int64(t.element.Size); m.across == 1 && m.down == m.p || m.n*m.p <= 1 {
		return io.NewSectionReader(t.data, int64(t.offset)*size, int64(m.n*m.p)*size)
	}
	return m
}

// blockSize is about how many bytes of a matrix are gathered at a time.
const blockSize = 8 << 20

// A matrix reads a view whose rows do not follow one another in its data.
type matrix struct {
	*tensor
	n, p, down, across int
	// done counts the rows that have been gathered, and ready holds the last of them.
	done        int
	ready       bytes.Reader
	block, span []byte
}

func (m *matrix) Read(b []byte) (int, error) {
	if m.ready.Len() == 0 && m.done < m.n {
		rows := min(m.n-m.done, max(1, blockSize/(m.p*m.element.Size)))
		if err := m.gather(rows); err != nil {
			return 0, err
		}
		m.ready.Reset(m.block)
		m.done += rows
	}
	return m.ready.Read(b)
}

// gather fills the block, reading along whichever axis has its elements closer together.
func (m *matrix) gather(rows int) error {
	// An axis has a length, a stride in the data, and a stride in the block.
	type axis struct{ n, from, to int }
	outer, inner := axis{rows, m.down, m.p}, axis{m.p, m.across, 1}
	if m.down < m.across {
		outer, inner = inner, outer
	}
	size, start := m.element.Size, m.offset+m.done*m.down
	m.block, m.span = resized(m.block, rows*m.p*size), resized(m.span, ((inner.n-1)*inner.from+1)*size)
	for a := range outer.n {
		if n, err := m.data.ReadAt(m.span, int64((start+a*outer.from)*size)); n < len(m.span) {
			return stream.CutShort(err, "the file ends inside an array")
		}
		for b := range inner.n {
			copy(m.block[(a*outer.to+b*inner.to)*size:], m.span[b*inner.from*size:][:size])
		}
	}
	return nil
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
