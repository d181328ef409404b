// Package faiss reads an index that faiss.write_index saved: its vectors and ids, or all that a search of it needs.
package faiss

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
	"example.com/embedverify/internal/retrieval/index/engine"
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
	whole, err := parse(f)
	if err != nil {
		return err
	}
	x := whole.finest()
	if x.quantizer.element.Size == 0 || x.projected() {
		return fmt.Errorf("this FAISS %s (%s) keeps codes, and not the vectors themselves; give the vectors that it was built from, "+
			"and to measure its recall give it to verify search as --index", whole.class, whole.kind())
	}
	s.Promised, s.Origin.Metric, s.Origin.Index = int(x.rows), whole.metricName(), whole.kind()
	next, err := x.cursor(s.Context)
	if err != nil {
		return err
	}
	i := int64(-1)
	var values []float64
	var c table.Cell
	return s.Read(table.Table{
		Fields: table.Fields{
			{Name: "id", Kind: table.Number, DType: "int64", Integer: true, Key: true},
			{Kind: table.List, DType: x.quantizer.element.Name},
		},
		Next: func() (err error) {
			if i++; i == x.rows {
				return io.EOF
			}
			values, err = next(i)
			return stream.CutShort(err, "the FAISS index ends in row %d", i)
		},
		Cell: func(column int) *table.Cell {
			if column == 1 {
				return c.SetList(values)
			} else if whole.ids == nil {
				return c.SetInt(i)
			}
			return c.SetInt(whole.ids[i])
		},
	})
}

// cursor returns a function that gives the rows, which must be asked for in order.
func (x *layout) cursor(ctx context.Context) (func(i int64) ([]float64, error), error) {
	element, size := x.quantizer.element, x.quantizer.size
	stored, values := make([]byte, size), make([]float64, x.dims)
	if x.lists == nil {
		in := bufio.NewReaderSize(io.NewSectionReader(x.file, x.first, x.rows*size), int(min(x.rows*size, 1<<20)))
		return func(int64) ([]float64, error) {
			_, err := io.ReadFull(in, stored)
			element.Decode(values, stored)
			return values, err
		}, nil
	}
	var coarse *engine.Engine
	var err error
	if x.lists.residual && x.rows > 0 {
		coarse, err = x.lists.coarse.engine(ctx)
	}
	room := make([]float32, x.dims)
	return func(i int64) ([]float64, error) {
		p := x.lists.places[i]
		_, err := x.file.ReadAt(stored, p.at)
		if element.Decode(values, stored); coarse != nil {
			for j, c := range coarse.Vector(room, p.list) {
				values[j] = float64(float32(values[j]) + c) // as FAISS reconstructs it
			}
		}
		return values, err
	}, err
}
