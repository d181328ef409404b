package vecfile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
)

// damaged turns the panic of a library that met a corrupt file into an error.
func damaged(format string, err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("the %s data is damaged: %v", format, r)
	}
}

func readParquet(s *scan) error { return readParquetWithin(s, maxOpenCells) }

func readParquetWithin(s *scan, openCells int64) (err error) {
	defer damaged("Parquet", &err)
	whole, err := s.in.random()
	if err != nil {
		return err
	}
	tail := make([]byte, 8)
	if n, _ := whole.ReadAt(tail, whole.Size()-8); n < 8 || string(tail[4:]) != "PAR1" {
		return errors.New(`expected a Parquet file, which ends in "PAR1"; it is truncated, encrypted or something else`)
	}
	if footer := int64(little.Uint32(tail)); footer > min(maxHeader, whole.Size()) {
		return fmt.Errorf("the Parquet footer claims %d bytes; the file has %d, and the limit is %d", footer, whole.Size(), maxHeader)
	}
	file, err := parquet.OpenFile(whole, whole.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return err
	}
	t := &parquetTable{rows: file.NumRows(), at: -1}
	var fields schema
	elements := file.Metadata().Schema // in the order of the walk
	var walk func(*parquet.Column, string)
	walk = func(c *parquet.Column, name string) {
		stated := elements[0].LogicalType.String()
		if elements = elements[1:]; c.Leaf() {
			column := newParquetColumn(c, name, stated == "FLOAT16")
			t.columns, fields = append(t.columns, column), append(fields, column.field)
		}
		for _, child := range c.Columns() {
			if len(c.Columns()) == 1 && c.Depth() > 0 && (child.Repeated() || c.Repeated()) { // a list's own two levels
				walk(child, name)
			} else {
				walk(child, dotted(name, child.Name()))
			}
		}
	}
	walk(file.Root(), "")
	pandas, _ := file.Lookup("pandas")
	fields.markIndex(pandas)
	p, err := s.plan(fields)
	if err != nil || t.rows == 0 {
		return err
	}
	var rows table = t
	direct := p
	if t.isTooWide(file, p, openCells) {
		if rows, err = t.turn(s.in, p.wide); err != nil {
			return err
		}
		direct.wide = nil
	}
	for _, i := range slices.Concat(direct.columns(), p.guessed) {
		if c := t.columns[i]; c.pages == nil {
			c.pages, t.open = c.source.Pages(), append(t.open, c)
			defer c.close()
		}
	}
	return s.readTable(rows, fields, p)
}

type parquetTable struct {
	columns, open []*parquetColumn
	at, rows      int64
}

func (t *parquetTable) next() error {
	if t.at++; t.at >= t.rows {
		return io.EOF
	}
	for _, c := range t.open {
		if err := c.next(); err != nil {
			return fmt.Errorf("%s, column %s: %w", t.where(), quoted(c.name), cutShort(err, "the footer promises %d rows", t.rows))
		}
	}
	return nil
}

func (t *parquetTable) where() string { return fmt.Sprintf("row %d", t.at) }

func (t *parquetTable) list(column int, dst []float64) ([]float64, error) {
	c := t.columns[column]
	if c.kind == textKind {
		return cellList(dst, t.text(column))
	}
	if len(c.values) == 1 && c.cell.IsNull() { // a list that is null or empty
		return dst, nil
	}
	return append(dst, c.values...), nil
}

func (t *parquetTable) number(column int) (v float64, present bool, err error) {
	c := t.columns[column]
	if c.kind != numberKind {
		return 0, false, errNotNumbers
	}
	if c.cell.IsNull() {
		return 0, false, nil
	}
	return c.decode(c.cell), true, nil
}

var errNotNumbers = errors.New("expected a number in each cell, but the column is of another type")

func (t *parquetTable) text(column int) string {
	switch c := t.columns[column]; {
	case c.cell.IsNull():
		return ""
	case c.kind != numberKind || c.dtype == "int64":
		return c.cell.String()
	case c.dtype == "uint64":
		return strconv.FormatUint(c.cell.Uint64(), 10)
	case c.dtype == "float32":
		return numberLabel(c.decode(c.cell), 32)
	default:
		return numberLabel(c.decode(c.cell), 64)
	}
}
