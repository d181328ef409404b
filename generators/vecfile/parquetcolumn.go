package vecfile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
)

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

// newParquetColumn is told of float16, which the library takes for plain bytes.
func newParquetColumn(c *parquet.Column, name string, isHalf bool) *parquetColumn {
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
	case isHalf:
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
	for single := c.dtype == "float32"; ; {
		values := c.values
		for i := range c.ahead {
			switch v := &c.ahead[i]; {
			case v.RepetitionLevel() == 0 && len(values) > 0:
				c.values, c.ahead = values, c.ahead[i:]
				return nil
			case v.IsNull():
				values = append(values, math.NaN())
			case single: // the usual case, without a call
				values = append(values, float64(v.Float()))
			default:
				values = append(values, c.decode(*v))
			}
		}
		c.values = values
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
