package vecfile

import (
	"bytes"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

const arrowMagic = "ARROW1"

// readArrow reads Arrow's IPC stream, and its IPC file, which is also Feather.
func readArrow(s *scan) (err error) {
	defer damaged("Arrow", &err)
	source, err := openArrow(s.in)
	if err != nil {
		return err
	}
	t := &arrowTable{read: source.Read, at: -1}
	var fields schema
	var walk func([]arrow.Field, string, []int)
	walk = func(level []arrow.Field, name string, path []int) {
		for i, f := range level {
			path := append(slices.Clone(path), i)
			if inner, ok := f.Type.(*arrow.StructType); ok {
				walk(inner.Fields(), dotted(name, f.Name), path)
				continue
			}
			fields, t.paths = append(fields, arrowField(dotted(name, f.Name), f.Type)), append(t.paths, path)
		}
	}
	walk(source.Schema().Fields(), "", nil)
	pandas, _ := source.Schema().Metadata().GetValue("pandas")
	fields.markIndex(pandas)
	p, err := s.plan(fields)
	if err != nil {
		return err
	}
	return s.readTable(t, fields, p)
}

type batchReader interface {
	Schema() *arrow.Schema
	Read() (arrow.RecordBatch, error)
}

func openArrow(in *input) (batchReader, error) {
	head, err := in.head()
	if err != nil {
		return nil, err
	}
	limits := func(body int64) []ipc.Option {
		return []ipc.Option{
			ipc.WithMetadataSizeLimit(min(maxHeader, body)), ipc.WithBodySizeLimit(min(maxArrowBatch, body)),
			ipc.WithAllocator(boundedAllocator{memory.DefaultAllocator}), ipc.WithEnsureNativeEndian(true),
		}
	}
	if bytes.HasPrefix(head, []byte(arrowMagic)) {
		file, err := in.random()
		if err == nil {
			err = checkArrowFile(file)
		}
		if err != nil {
			return nil, err
		}
		return ipc.NewFileReader(file, limits(file.Size())...)
	}
	var first bytes.Buffer
	if err := checkArrowStream(io.TeeReader(in, &first)); err != nil {
		return nil, err
	}
	size := int64(maxArrowBatch)
	if in.whole != nil {
		size = in.whole.Size()
	}
	return ipc.NewReader(io.MultiReader(&first, in), limits(size)...)
}

func arrowField(name string, t arrow.DataType) field {
	switch t := t.(type) {
	case arrow.ExtensionType:
		return arrowField(name, t.StorageType())
	case *arrow.DictionaryType:
		return arrowField(name, t.ValueType)
	case arrow.ListLikeType:
		f := arrowField(name, t.Elem())
		if f.kind != numberKind {
			return field{name: name}
		}
		f.kind = listKind
		return f
	}
	switch id := t.ID(); {
	case arrow.IsInteger(id), arrow.IsFloating(id):
		return field{name: name, kind: numberKind, dtype: t.Name(), integer: arrow.IsInteger(id)}
	case id == arrow.STRING, id == arrow.LARGE_STRING, id == arrow.STRING_VIEW, id == arrow.BOOL:
		return field{name: name, kind: textKind, dtype: "string"}
	}
	return field{name: name}
}
