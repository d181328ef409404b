package vecfile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
)

// damaged turns the panic of a library that met a corrupt file into an error.
func damaged(format string, err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("the %s data is damaged: %v", format, r)
	}
}

func readParquet(s *scan) (err error) {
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
	var walk func(*parquet.Column, string)
	walk = func(c *parquet.Column, name string) {
		if c.Leaf() {
			column := newParquetColumn(c, name)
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
	p, err := s.plan(fields)
	if err != nil || t.rows == 0 {
		return err
	}
	for _, i := range slices.Concat(p.columns(), p.guessed) {
		if c := t.columns[i]; c.pages == nil {
			c.pages, t.open = c.source.Pages(), append(t.open, c)
			defer c.close()
		}
	}
	return s.readTable(t, fields, p)
}

// A parquetColumn is a cursor over one column, which holds one page at a time.
type parquetColumn struct {
	field
	source *parquet.Column
	pages  parquet.Pages
	page   parquet.Page
	reader parquet.ValueReader
	// ahead holds the values that were read but not used, within buffer.
	buffer, ahead []parquet.Value
	// values holds the row's numbers, and cell its text.
	values []float64
	cell   parquet.Value
	decode func(parquet.Value) float64
}

func newParquetColumn(c *parquet.Column, name string) *parquetColumn {
	column := &parquetColumn{source: c, field: field{name: name, kind: numberKind}}
	logical := ""
	if l := c.Type().LogicalType(); l != nil {
		logical = l.String()
	}
	var bits int
	var signed bool
	_, notInteger := fmt.Sscanf(logical, "INT(%d,%t)", &bits, &signed)
	switch physical := c.Type().Kind(); {
	case physical == parquet.Float:
		column.dtype, column.decode = "float32", func(v parquet.Value) float64 { return float64(v.Float()) }
	case physical == parquet.Double:
		column.dtype, column.decode = "float64", parquet.Value.Double
	case logical == "FLOAT16":
		column.dtype, column.decode = "float16", func(v parquet.Value) float64 { return half(little.Uint16(v.ByteArray())) }
	case notInteger == nil && !signed:
		column.dtype, column.integer = "uint"+strconv.Itoa(bits), true
		column.decode = func(v parquet.Value) float64 { return float64(v.Uint64() & (math.MaxUint64 >> (64 - bits))) }
	case notInteger == nil:
		column.dtype, column.integer = "int"+strconv.Itoa(bits), true
		column.decode = func(v parquet.Value) float64 { return float64(v.Int64() << (64 - bits) >> (64 - bits)) }
	case physical == parquet.ByteArray && !strings.HasPrefix(logical, "DECIMAL"), physical == parquet.Boolean:
		column.kind, column.dtype = textKind, "string"
	default:
		column.kind = otherKind
	}
	if depth := c.MaxRepetitionLevel(); depth == 1 && column.kind == numberKind {
		column.kind = listKind
	} else if depth > 0 {
		column.kind = otherKind
	}
	return column
}

// refill reads more values, from the next page if need be.
func (c *parquetColumn) refill() (err error) {
	if c.buffer == nil {
		c.buffer = make([]parquet.Value, 256)
	}
	for len(c.ahead) == 0 {
		if c.reader == nil {
			parquet.Release(c.page)
			if c.page, err = c.pages.ReadPage(); err != nil {
				c.page = nil
				return err
			}
			c.reader = c.page.Values()
		}
		n, err := c.reader.ReadValues(c.buffer)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if c.ahead = c.buffer[:n]; n == 0 {
			c.reader = nil
		}
	}
	return nil
}

// next reads the values of one row.
func (c *parquetColumn) next() error {
	c.values = c.values[:0]
	if err := c.refill(); err != nil {
		return err
	}
	c.cell = c.ahead[0]
	if c.kind != listKind {
		c.ahead = c.ahead[1:]
		return nil
	}
	for {
		for i, v := range c.ahead {
			switch {
			case v.RepetitionLevel() == 0 && len(c.values) > 0:
				c.ahead = c.ahead[i:]
				return nil
			case v.IsNull():
				c.values = append(c.values, math.NaN())
			default:
				c.values = append(c.values, c.decode(v))
			}
		}
		if len(c.values) > maxDims {
			return checkDims(len(c.values), false)
		}
		c.ahead = nil
		if err := c.refill(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (c *parquetColumn) close() {
	parquet.Release(c.page)
	c.pages.Close()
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
		return appendList(dst, t.text(column))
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
