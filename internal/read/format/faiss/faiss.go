// Package faiss reads the vectors and ids of an index that faiss.write_index saved.
package faiss

import (
	"bufio"
	"io"

	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// Is reports whether a file begins as an index does, of whatever kind.
func Is(f *stream.File) bool {
	head := f.Head()
	const unused = 1 << 20 // what two fields of the header always hold
	switch {
	case len(head) < 8:
		return false
	case className(string(head[:4])) != "" && head[7] == 0: // the top byte of the dimension, which text lacks
		return true
	}
	return len(head) >= 32 && little.Uint64(head[16:]) == unused && little.Uint64(head[24:]) == unused
}

// Read hands s a table of two columns: FAISS's ids, and the vectors.
func Read(s *table.Scan, f *stream.File) error {
	file, err := f.Random()
	if err != nil {
		return err
	}
	x, err := parse(file)
	if err != nil {
		return err
	}
	s.Promised = int(x.rows)
	next, i := x.cursor(), int64(-1)
	var values []float64
	var c table.Cell
	return s.Read(table.Table{
		Fields: table.Fields{
			{Name: "id", Kind: table.Number, DType: "int64", Integer: true, Key: true},
			{Kind: table.List, DType: x.element.Name},
		},
		Next: func() (err error) {
			if i++; i == x.rows {
				return io.EOF
			}
			values, err = next(i)
			return stream.CutShort(err, "the FAISS index ends in row %d", i)
		},
		Cell: func(column int) *table.Cell {
			if column == 0 {
				return c.SetInt(x.id(i))
			}
			return c.SetList(values)
		},
	})
}

// An index says where in a file the rows are.
type index struct {
	file    *io.SectionReader
	dims    int
	rows    int64
	element dtype.Type
	// The rows follow one another from first, unless places has each of them.
	first  int64
	places []place
	// ids is nil where a row's id is its number.
	ids []int64
	// centroids is set if a row is stored as its difference from the centroid of its list.
	centroids *index
}

// A place is a row's offset in the file, and the inverted list that it is in.
type place struct{ at, list int64 }

func (x *index) rowSize() int64 { return int64(x.dims * x.element.Size) }

func (x *index) isFlat(rows uint64, dims int) bool {
	return x.places == nil && uint64(x.rows) == rows && x.dims == dims
}

func (x *index) id(i int64) int64 {
	if x.ids == nil {
		return i
	}
	return x.ids[i]
}

// cursor returns a function that gives the rows, which must be asked for in order.
func (x *index) cursor() func(i int64) ([]float64, error) {
	stored, values := make([]byte, x.rowSize()), make([]float64, x.dims)
	if x.places == nil {
		size := x.rows * x.rowSize()
		in := bufio.NewReaderSize(io.NewSectionReader(x.file, x.first, size), int(min(size, 1<<20)))
		return func(int64) ([]float64, error) {
			_, err := io.ReadFull(in, stored)
			x.element.Decode(values, stored)
			return values, err
		}
	}
	centroid, storedCentroid := make([]float64, x.dims), make([]byte, 4*x.dims)
	return func(i int64) ([]float64, error) {
		p, c := x.places[i], x.centroids
		if err := x.readRow(values, stored, p.at); err != nil || c == nil {
			return values, err
		}
		err := c.readRow(centroid, storedCentroid[:c.rowSize()], c.first+p.list*c.rowSize())
		for j := range values {
			values[j] = float64(float32(values[j] + centroid[j])) // as FAISS reconstructs it
		}
		return values, err
	}
}

func (x *index) readRow(values []float64, stored []byte, at int64) error {
	_, err := x.file.ReadAt(stored, at)
	x.element.Decode(values, stored)
	return err
}
