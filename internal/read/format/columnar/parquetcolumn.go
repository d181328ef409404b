package columnar

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// A column is a cursor over one column of a Parquet file.
type column struct {
	table.Field
	pages
	// set makes cell the value at a place in the page.
	set  func(c *column, at int)
	cell table.Cell
	list []float64
}

func newColumn(leaf *parquet.Column, element format.SchemaElement, name string) *column {
	c := &column{pages: pages{leaf: leaf, physical: element.Type.V, size: int(element.TypeLength.V)}}
	logical := element.LogicalType.String()
	if l := leaf.Type().LogicalType(); l != nil && logical != "FLOAT16" { // which knows the older annotations, but not this
		logical = l.String()
	}
	c.Field, c.set = interpret(c.physical, logical)
	c.Name = name
	for range leaf.MaxRepetitionLevel() {
		c.Kind = listOf(c.Kind)
	}
	return c
}

// interpret returns what the values of a type are, and how one becomes a cell.
func interpret(physical format.Type, logical string) (table.Field, func(*column, int)) {
	number := func(dtype string, integer bool) table.Field {
		return table.Field{Kind: table.Number, DType: dtype, Integer: integer}
	}
	text := table.Field{Kind: table.Text, DType: "string"}
	var bits, scale int
	var signed bool
	_, notInteger := fmt.Sscanf(logical, "INT(%d,%t)", &bits, &signed)
	_, notDecimal := fmt.Sscanf(logical, "DECIMAL(%d,%d)", new(int), &scale)
	isBytes := physical == format.ByteArray || physical == format.FixedLenByteArray
	switch spare := 64 - bits; {
	case physical == format.Float:
		return number("float32", false), func(c *column, at int) { c.cell.SetFloat32(c.singles[at]) }
	case physical == format.Double:
		return number("float64", false), func(c *column, at int) { c.cell.SetFloat(c.doubles[at]) }
	case logical == "FLOAT16":
		return number("float16", false), func(c *column, at int) { c.cell.SetFloat32(float32(dtype.Half(little.Uint16(c.bytes[at])))) }
	case notInteger == nil && signed:
		return number("int"+strconv.Itoa(bits), true), func(c *column, at int) { c.cell.SetInt(c.integers[at] << spare >> spare) }
	case notInteger == nil:
		return number("uint"+strconv.Itoa(bits), true), func(c *column, at int) { c.cell.SetUint(uint64(c.integers[at]) << spare >> spare) }
	case notDecimal == nil:
		return number("decimal", scale == 0), func(c *column, at int) { c.cell.SetText(scaled(c.unscaled(at), scale)) }
	case physical == format.Boolean:
		return text, func(c *column, at int) { c.cell.SetText(strconv.FormatBool(c.integers[at] != 0)) }
	case logical == "UUID":
		return text, func(c *column, at int) {
			b := c.bytes[at]
			c.cell.SetText(fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]))
		}
	case isBytes && logical == "": // the reader of the cell may change it, and a dictionary is shared
		return table.Field{Kind: table.Bytes}, func(c *column, at int) { c.copied = append(c.copied[:0], c.bytes[at]...); c.cell.SetBytes(c.copied) }
	case isBytes && !strings.HasPrefix(logical, "INTERVAL"):
		return text, func(c *column, at int) { c.cell.SetText(string(c.bytes[at])) }
	}
	return table.Field{}, func(c *column, _ int) { c.cell.SetText(logical) }
}

// unscaled returns a DECIMAL's digits. As bytes they are big-endian, in two's complement.
func (c *column) unscaled(at int) *big.Int {
	if c.bytes == nil {
		return big.NewInt(c.integers[at])
	}
	b := c.bytes[at]
	n := new(big.Int).SetBytes(b)
	if len(b) > 0 && b[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
	}
	return n
}

// next reads the cell of one row.
func (c *column) next() (err error) {
	if err = c.fill(); err != nil {
		err = stream.CutShort(err, "the footer promises more rows")
	} else if c.leaf.MaxRepetitionLevel() == 0 {
		c.take()
	} else {
		err = c.takeList()
	}
	if err != nil {
		return fmt.Errorf("column %s: %w", cell.Quote(c.Name), err)
	}
	return nil
}

// take consumes one value, and reports whether it is other than null.
func (c *column) take() bool {
	if c.level++; !c.complete && int(c.definitions[c.level-1]) < c.leaf.MaxDefinitionLevel() {
		c.cell.SetNull()
		return false
	}
	c.set(c, c.value)
	c.value++
	return true
}

// takeList consumes values up to the next whose repetition level is 0, which may be on another page.
func (c *column) takeList() (err error) {
	if c.Kind != table.List {
		return table.ErrTensor
	}
	c.list = c.list[:0]
	present := c.take()
	c.list = append(c.list, c.cell.Float())
	for err = c.fill(); err == nil && c.repetitions[c.level] != 0; err = c.fill() {
		n := bytes.IndexByte(c.repetitions[c.level:c.levels], 0)
		if n < 0 {
			n = c.levels - c.level
		}
		if len(c.list)+n > limit.Dims {
			return cell.ErrLongList
		}
		c.takeMore(n)
	}
	if c.cell.SetList(c.list); len(c.list) == 1 && !present { // a list that is null or empty
		c.cell.SetNull()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (c *column) takeMore(n int) {
	if c.complete && c.physical == format.Float { // the usual case, without a call for each
		for _, v := range c.singles[c.value : c.value+n] {
			c.list = append(c.list, float64(v))
		}
		c.level, c.value = c.level+n, c.value+n
		return
	}
	for range n {
		v := math.NaN()
		if c.take() {
			v = c.cell.Float()
		}
		c.list = append(c.list, v)
	}
}
