// Package table is the one model that every format and store feeds, and the one
// place that chooses which of its columns are the vector, the label and the id.
//
// A reader describes its columns as [Fields], and hands a [Table] to [Scan.Read].
// A bare matrix is a table of one column with no name.
package table

import (
	"encoding/hex"
	"math"
	"strconv"
	"unicode/utf8"

	"example.com/embedverify/internal/read/cell"
)

// A Table is a cursor over rows of columns.
type Table struct {
	Fields Fields
	// Open, if set, is told before the first row which columns will be read.
	Open func(Plan) error
	// Next moves to a row, and returns io.EOF after the last.
	Next func() error
	// Cell returns a cell of that row. It need last only until the next call.
	Cell func(column int) *Cell
	// Where, if set, names the row, as in "line 7". The default is its number.
	Where func() string
}

// A Kind says what the cells of a column hold.
type Kind int

// The kinds.
const (
	Other  Kind = iota // of no use: dates, maps, lists of strings
	Empty              // no value was seen
	Text               // which may spell a number, a list, or bytes in base64
	Number             // one a row
	List               // a flat list of numbers, dense or sparse
	Nested             // numbers in some other shape, such as a vector for each token
	Bytes              // of a type that the file does not state
)

// A Field describes a column.
type Field struct {
	// Name has dots between the levels of a nested column.
	Name string
	Kind Kind
	// DType names the stored type, such as "float16", and Integer marks one without fractions.
	DType   string
	Integer bool
	// Key marks the table's own names for its rows, which are never a dimension.
	// It answers to "id", "key" and "word" if no column has that name.
	Key bool
	// Unnamed marks a column that is named by its position, for want of a header.
	Unnamed bool
	// Quoted marks a column of strings, by the file's own word, whatever they look like. As ids they stay as written.
	Quoted bool
	// MinusOneIsNone marks labels among which −1 stands for none.
	MinusOneIsNone bool

	// The next three are for the arrays of an archive. Detail shows one's shape and
	// type, Rows is its length, and Why is the reason that it is no set of vectors.
	Detail string
	Rows   int
	Why    error

	sample
}

// A Cell is one value. Each Set method returns the cell, and keeps the slices that it is given.
type Cell struct {
	form   form
	text   string
	number float64
	whole  uint64
	bytes  []byte
	values []float64
	index  []int
	dims   int
}

type form uint8

const (
	null form = iota
	textual
	single
	double
	signed
	unsigned
	dense
	sparse
	raw
)

// SetNull makes c a cell with no value.
func (c *Cell) SetNull() *Cell { c.form = null; return c }

// SetText makes c a string.
func (c *Cell) SetText(s string) *Cell { c.form, c.text = textual, s; return c }

// SetFloat makes c a float64.
func (c *Cell) SetFloat(v float64) *Cell { c.form, c.number = double, v; return c }

// SetFloat32 makes c a float32, which as a label has fewer digits.
func (c *Cell) SetFloat32(v float32) *Cell { c.form, c.number = single, float64(v); return c }

// SetInt makes c an integer, which as an id keeps every digit.
func (c *Cell) SetInt(v int64) *Cell {
	c.form, c.number, c.whole = signed, float64(v), uint64(v)
	return c
}

// SetUint is SetInt for an unsigned integer.
func (c *Cell) SetUint(v uint64) *Cell { c.form, c.number, c.whole = unsigned, float64(v), v; return c }

// SetBytes makes c raw bytes, which the reader of the cell may change.
func (c *Cell) SetBytes(b []byte) *Cell { c.form, c.bytes = raw, b; return c }

// SetList makes c a dense vector, or a null if that is empty.
func (c *Cell) SetList(values []float64) *Cell { c.form, c.values = dense, values; return c }

// SetSparse makes c a sparse vector. Its entries may be in any order, and those of one column are added up.
func (c *Cell) SetSparse(dims int, index []int, values []float64) *Cell {
	c.form, c.dims, c.index, c.values = sparse, dims, index, values
	return c
}

// Float returns a cell that was set to a number or to text that spells one, and otherwise NaN.
func (c *Cell) Float() float64 {
	if c.isNumber() {
		return c.number
	}
	if v, ok := cell.AnyNumber(c.String()); ok {
		return v
	}
	return math.NaN()
}

// IsText reports whether c was set to a string.
func (c *Cell) IsText() bool { return c.form == textual }

func (c *Cell) isNumber() bool { return c.form >= single && c.form <= unsigned }

// String spells a plain cell. A null, a NaN and a list are "", and bytes that are not text are in hexadecimal.
func (c *Cell) String() string {
	switch c.form {
	case textual:
		return c.text
	case single:
		return cell.Float(c.number, 32)
	case double:
		return cell.Float(c.number, 64)
	case signed:
		return strconv.FormatInt(int64(c.whole), 10)
	case unsigned:
		return strconv.FormatUint(c.whole, 10)
	case raw:
		if utf8.Valid(c.bytes) {
			return string(c.bytes)
		}
		return hex.EncodeToString(c.bytes)
	}
	return ""
}

// Dotted joins the names of a nested column's levels.
func Dotted(path, key string) string {
	if path == "" || key == "" {
		return path + key
	}
	return path + "." + key
}
