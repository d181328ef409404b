package columnar

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

const arrowMagic = "ARROW1"

// IsArrow knows Arrow's IPC file, which is also Feather, and its IPC stream. Bare
// values may begin as a stream does, with a NaN, but not go on with a small length.
func IsArrow(f *stream.File) bool {
	head := f.Head()
	return f.Begins(arrowMagic) || f.Begins("\xff\xff\xff\xff") && len(head) >= 8 && little.Uint32(head[4:]) <= limit.Header
}

// ReadArrow reads either.
func ReadArrow(s *table.Scan, f *stream.File) (err error) {
	defer damaged("Arrow", &err)
	source, err := openArrow(f)
	if err != nil {
		return err
	}
	t := &arrowTable{Scan: s, source: source}
	t.describe(source.Schema().Fields(), "", nil)
	annotate(t.fields, source.Schema().Metadata().GetValue)
	return s.Read(table.Table{Fields: t.fields, Next: t.next, Cell: t.cell})
}

type batchReader interface {
	Schema() *arrow.Schema
	Read() (arrow.RecordBatch, error)
}

func openArrow(f *stream.File) (batchReader, error) {
	switch {
	case f.Begins(arrowMagic):
	case f.Whole != nil:
		return openArrowStream(f, f.Whole.Size())
	case len(f.Head()) < stream.HeadSize: // which is then all of a pipe
		return openArrowStream(f, int64(len(f.Head())))
	default:
		return openArrowStream(f, limit.ArrowBatch)
	}
	file, err := f.Random()
	if err == nil {
		err = checkArrowFile(file)
	}
	if err != nil {
		return nil, err
	}
	return ipc.NewFileReader(file, arrowLimits(file.Size())...)
}

func openArrowStream(r io.Reader, size int64) (batchReader, error) {
	var first bytes.Buffer
	if err := checkArrowStream(io.TeeReader(r, &first)); err != nil {
		return nil, err
	}
	return ipc.NewReader(io.MultiReader(&first, r), arrowLimits(size)...)
}

type arrowTable struct {
	*table.Scan
	source batchReader
	fields table.Fields
	// paths leads to each column, through the structs that hold it.
	paths [][]int
	batch arrow.RecordBatch
	// row counts within the batch.
	row    int
	last   table.Cell
	values []float64
	bytes  []byte
}

// describe adds a column for each field that is not a struct.
func (t *arrowTable) describe(level []arrow.Field, parent string, path []int) {
	for i, f := range level {
		name, path := table.Dotted(parent, f.Name), append(slices.Clone(path), i)
		shape, _ := f.Metadata.GetValue(ipc.ExtensionMetadataKeyName)
		if extension, ok := f.Type.(arrow.ExtensionType); ok {
			f.Type, shape = extension.StorageType(), extension.Serialize()
		}
		if inner, ok := f.Type.(*arrow.StructType); ok {
			t.describe(inner.Fields(), name, path)
			continue
		}
		field := arrowField(f.Type)
		if field.Name = name; field.Kind == table.List && isTensor(shape) {
			field.Kind = table.Nested
		}
		t.fields, t.paths = append(t.fields, field), append(t.paths, path)
	}
}

func arrowField(t arrow.DataType) table.Field {
	switch t := t.(type) {
	case arrow.ExtensionType:
		return arrowField(t.StorageType())
	case *arrow.DictionaryType:
		return arrowField(t.ValueType)
	case arrow.DecimalType:
		return table.Field{Kind: table.Number, DType: "decimal", Integer: t.GetScale() <= 0}
	case *arrow.StructType: // in a list, since others are opened
		if slices.ContainsFunc(t.Fields(), func(f arrow.Field) bool { return listOf(arrowField(f.Type).Kind) == table.Nested }) {
			return table.Field{Kind: table.Nested}
		}
	case arrow.ListLikeType:
		f := arrowField(t.Elem())
		f.Kind = listOf(f.Kind)
		return f
	}
	switch id := t.ID(); id {
	case arrow.STRING, arrow.LARGE_STRING, arrow.STRING_VIEW, arrow.BOOL:
		return table.Field{Kind: table.Text, DType: "string"}
	case arrow.BINARY, arrow.LARGE_BINARY, arrow.BINARY_VIEW, arrow.FIXED_SIZE_BINARY:
		return table.Field{Kind: table.Bytes}
	default:
		if arrow.IsInteger(id) || arrow.IsFloating(id) {
			return table.Field{Kind: table.Number, DType: t.Name(), Integer: arrow.IsInteger(id)}
		}
		return table.Field{}
	}
}

func (t *arrowTable) next() (err error) {
	for t.row++; t.batch == nil || int64(t.row) >= t.batch.NumRows(); t.row = 0 {
		// Only a bare io.EOF is the end: one that is wrapped came from inside a message.
		if t.batch, err = t.source.Read(); errors.Is(err, io.EOF) && errors.Unwrap(err) == nil {
			return io.EOF
		} else if err != nil {
			return fmt.Errorf("row %d: the Arrow data is truncated or damaged: %s", t.Rows, err.Error())
		}
	}
	return nil
}
