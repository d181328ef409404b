package arrayfile

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

var little = binary.LittleEndian

// Vecs is a format of the TEXMEX corpus: each row is its dimension, as an int32, and then its values.
type Vecs struct {
	// Ext is the format's extension, and DType the type of its values.
	Ext, DType string
}

// Is knows the extension, or else a dimension that comes again where each row would begin.
func (v Vecs) Is(f *stream.File) bool {
	head := f.Head()
	if f.Ext == ".fvecs" || f.Ext == ".bvecs" || f.Ext == ".ivecs" || len(head) < 8 { // ivecs holds the numbers of neighbours
		return f.Ext == v.Ext
	}
	dims := little.Uint32(head)
	step := 4 + dtype.Named(v.DType).Size*int(min(dims, limit.Dims))
	for at := step; at+4 <= len(head); at += step {
		if little.Uint32(head[at:]) != dims {
			return false
		}
	}
	return dims > 1 && dims <= limit.Dims && len(head) >= step+4
}

// Read reads the rows.
func (v Vecs) Read(s *table.Scan, f *stream.File) error {
	var (
		t      = dtype.Named(v.DType)
		c      table.Cell
		raw    []byte
		values []float64
	)
	next := func() error {
		prefix, err := f.Peek(4)
		if len(prefix) == 0 {
			return err
		} else if err != nil {
			return stream.CutShort(err, "the data ends in row %d", s.Rows)
		}
		dims := int(int32(little.Uint32(prefix)))
		if raw == nil {
			if err := limit.Width(dims, limit.Dims); err != nil {
				return err
			}
			raw, values = make([]byte, 4+t.Size*dims), make([]float64, dims)
		}
		if dims != len(values) {
			return fmt.Errorf("row %d: expected the dimension %d, as in the rows before, but found %d", s.Rows, len(values), dims)
		}
		_, err = io.ReadFull(f, raw)
		t.Decode(values, raw[4:])
		return stream.CutShort(err, "the data ends in row %d", s.Rows)
	}
	return s.Read(table.Table{Fields: table.Fields{{Kind: table.List, DType: t.Name}}, Next: next, Cell: func(int) *table.Cell { return c.SetList(values) }})
}

// binTypes gives the types that DiskANN's and Big ANN's extensions stand for.
var binTypes = map[string]string{".fbin": "float32", ".f16bin": "float16", ".u8bin": "uint8", ".i8bin": "int8"}

// IsBin knows DiskANN's format by its extension, or by a header that accounts for the file's size.
func IsBin(f *stream.File) bool {
	head := f.Head()
	if binTypes[f.Ext] != "" || f.Whole == nil || len(head) < 8 || f.Ext == ".ibin" { // ibin holds the numbers of neighbours
		return binTypes[f.Ext] != ""
	}
	rows, dims := int64(little.Uint32(head)), int64(little.Uint32(head[4:]))
	size := f.Whole.Size() - 8
	return dims > 1 && dims <= limit.Dims && rows > 0 && (size == rows*dims || size == 2*rows*dims || size == 4*rows*dims)
}

// ReadBin reads DiskANN's format: the counts of rows and dimensions as uint32, and then the values.
func ReadBin(s *table.Scan, f *stream.File) error {
	header := make([]byte, 8)
	if _, err := io.ReadFull(f, header); err != nil {
		return stream.CutShort(err, "the file ends inside its header")
	}
	rows, dims := int(little.Uint32(header)), int(little.Uint32(header[4:]))
	name := binTypes[f.Ext]
	if s.DType != "" && (name == "" || !s.Paired) {
		name = s.DType
	}
	if name == "" { // the values must show that they are float32
		if f.Whole != nil && f.Whole.Size()-8 < 4*int64(rows)*int64(dims) {
			return fmt.Errorf("the header promises %d × %d values, and the file is too small for float32; give their type with --dtype", rows, dims)
		}
		err := readBare(s, f, dims)
		if err == nil && s.Rows != rows {
			err = fmt.Errorf("the header promises %d rows, but %d follow", rows, s.Rows)
		}
		return err
	}
	t, err := dtype.Parse(name)
	if err != nil {
		return err
	}
	return readRest(s, f, dtype.Layout{Type: t, Shape: []int{rows, dims}}, 8)
}

// ReadRaw reads values with no header at all, as ndarray.tofile and numpy.memmap write them.
func ReadRaw(s *table.Scan, f *stream.File) error {
	if s.Dims == 0 {
		return errors.New("bare values do not say how wide a row is; give --dims, and --dtype unless they are float32")
	}
	return readBare(s, f, s.Dims)
}

// readBare reads the rest of a file as a table of bytes, of the type that --dtype gives.
func readBare(s *table.Scan, f *stream.File, dims int) error {
	t, err := s.RawType()
	t = cmp.Or(t, dtype.Float32)
	if err := cmp.Or(err, limit.Width(dims, limit.Dims)); err != nil {
		return err
	}
	var c table.Cell
	raw := make([]byte, dims*t.Size)
	next := func() error {
		n, err := io.ReadFull(f, raw)
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return fmt.Errorf("%d bytes are left after %d rows of %d %s values; the file is truncated, or --dims or --dtype is wrong", n, s.Rows, dims, t.Name)
		}
		return err
	}
	return s.Read(table.Table{Fields: table.Fields{{Kind: table.Bytes}}, Next: next, Cell: func(int) *table.Cell { return c.SetBytes(raw) }})
}
