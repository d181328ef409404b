package columnar

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// IsParquet knows the magic number, and the start of a page's header.
func IsParquet(f *stream.File) bool { return f.Begins("PAR1\x15") }

// ReadParquet reads a table.
func ReadParquet(s *table.Scan, f *stream.File) error { return readParquet(s, f, maxOpenCells) }

func readParquet(s *table.Scan, f *stream.File, openCells int64) (err error) {
	defer damaged("Parquet", &err)
	file, err := openParquet(f)
	if err != nil {
		return err
	}
	t := &parquetTable{Scan: s, from: f, file: file, elements: file.Metadata().Schema, openCells: openCells}
	t.describe(file.Root(), "")
	annotate(t.fields, file.Lookup)
	for _, stated := range arrowFieldsOf(file) { // Parquet has no type for a tensor, which it stores flat
		if i := slices.IndexFunc(t.fields, func(f table.Field) bool { return f.Name == stated.Name }); i >= 0 && stated.Kind == table.Nested {
			t.fields[i].Kind = table.Nested
		}
	}
	return s.Read(table.Table{Fields: t.fields, Open: t.open, Next: t.next, Cell: func(i int) *table.Cell { return &t.columns[i].cell }})
}

func openParquet(f *stream.File) (*parquet.File, error) {
	whole, err := f.Random()
	if err != nil {
		return nil, err
	}
	tail := make([]byte, 8)
	if n, _ := whole.ReadAt(tail, whole.Size()-8); n < 8 || string(tail[4:]) != "PAR1" {
		return nil, errors.New(`expected a Parquet file, which ends in "PAR1"; it is truncated, encrypted or something else`)
	}
	footer := int64(little.Uint32(tail))
	if footer > min(limit.Header, whole.Size()-8) {
		return nil, fmt.Errorf("the Parquet footer claims %d bytes; the file has %d, and the limit is %d", footer, whole.Size(), limit.Header)
	}
	if err := decodeThrift(bufio.NewReader(io.NewSectionReader(whole, whole.Size()-8-footer, footer)), footer, new(format.FileMetaData)); err != nil {
		return nil, fmt.Errorf("the Parquet footer is damaged: %w", err)
	}
	return parquet.OpenFile(whole, whole.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
}

// arrowFieldsOf returns the columns as the Arrow schema in the metadata has them, if there is one that can be read.
func arrowFieldsOf(file *parquet.File) table.Fields {
	defer damaged("Arrow", new(error))
	text, _ := file.Lookup("ARROW:schema")
	message, _ := base64.StdEncoding.DecodeString(text)
	var t arrowTable
	if source, err := openArrowStream(bytes.NewReader(message), int64(len(message))); err == nil {
		t.describe(source.Schema().Fields(), "", nil)
	}
	return t.fields
}

type parquetTable struct {
	*table.Scan
	from *stream.File
	file *parquet.File
	// elements holds the part of the schema that is still to be described.
	elements  []format.SchemaElement
	fields    table.Fields
	columns   []*column
	openCells int64
	scratch   scratch
	// read counts the rows so far.
	read int64
	// steps move to the next row.
	steps []func() error
}

// describe adds the leaves below c, which the schema lists in this order.
func (t *parquetTable) describe(c *parquet.Column, name string) {
	element := t.elements[0]
	if t.elements = t.elements[1:]; c.Leaf() {
		leaf := newColumn(c, element, name)
		leaf.file, leaf.groups, leaf.scratch = t.file, t.file.Metadata().RowGroups, &t.scratch
		t.columns, t.fields = append(t.columns, leaf), append(t.fields, leaf.Field)
	}
	if element.ConvertedType.Valid && element.ConvertedType.V == deprecated.Map {
		defer func(first int) { // its keys and values would pass for lists
			for i := first; i < len(t.fields); i++ {
				if t.fields[i].Kind == table.List {
					t.fields[i].Kind = table.Other
				}
			}
		}(len(t.fields))
	}
	inList := len(c.Columns()) == 1 && c.Depth() > 0 // a list has two levels of its own
	for _, child := range c.Columns() {
		if inList && (child.Repeated() || c.Repeated()) {
			t.describe(child, name)
		} else {
			t.describe(child, table.Dotted(name, child.Name()))
		}
	}
}

func (t *parquetTable) open(p table.Plan) (err error) {
	direct := p.Columns()
	large := func(g format.RowGroup) bool { return len(p.Wide) > 32 && g.NumRows > t.openCells/int64(len(p.Wide)) }
	numbers := !slices.ContainsFunc(p.Wide, func(i int) bool { return t.fields[i].Kind != table.Number })
	if numbers && slices.ContainsFunc(t.file.Metadata().RowGroups, large) {
		direct, err = slices.DeleteFunc(direct, func(i int) bool { return slices.Contains(p.Wide, i) }), t.turn(p.Wide)
	}
	for _, i := range direct {
		t.steps = append(t.steps, t.columns[i].next)
	}
	return err
}

func (t *parquetTable) next() error {
	if t.read++; t.read > t.file.NumRows() {
		return io.EOF
	}
	for _, step := range t.steps {
		if err := step(); err != nil {
			return fmt.Errorf("row %d, %w", t.Rows, err)
		}
	}
	return nil
}
