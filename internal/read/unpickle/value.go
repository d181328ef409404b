// Package unpickle parses Python's pickles, protocols 0 to 5, as data. Nothing
// is imported or called: what Python would construct is returned as an [Object],
// which records the call.
//
// The bulk of a pickle, its byte strings and its lists of floats, stays in the
// file until it is asked for. That is one reason not to use a library: og-rek and
// gopickle both hold every value in memory. The others are that og-rek lacks the
// instruction BUILD, which every NumPy array needs, and that gopickle allocates
// whatever length a damaged file claims.
package unpickle

import (
	"encoding/binary"
	"io"
	"math"
	"strings"
)

// A Value is one of this package's types, or nil for None.
type Value interface {
	// Type is Python's name for the value's type.
	Type() string
}

type (
	Bool   bool
	Int    int64
	Float  float64
	String string
	// BigInt is an integer too wide for an Int, in decimal.
	BigInt string
	Tuple  []Value
	// Bytes is a bytes, a bytearray, or a str of Python 2.
	Bytes struct{ *io.SectionReader }
	// A Dict keeps its items in order, and does not merge equal keys, which no pickler writes.
	Dict struct{ Keys, Values []Value }
	// A Global is the name of a class or function, after that of its module: "numpy.dtype".
	Global string
	// A Persistent stands for something that is stored outside the pickle.
	Persistent struct{ ID Value }
)

// An Object is a call that was not made.
type Object struct {
	Class Global
	Args  Tuple
	// State is the argument of __setstate__, and Items what was assigned by key.
	State Value
	Items Dict
}

func (Bool) Type() string       { return "bool" }
func (Int) Type() string        { return "int" }
func (BigInt) Type() string     { return "int" }
func (Float) Type() string      { return "float" }
func (String) Type() string     { return "str" }
func (Tuple) Type() string      { return "tuple" }
func (Bytes) Type() string      { return "bytes" }
func (*Dict) Type() string      { return "dict" }
func (*List) Type() string      { return "list" }
func (Global) Type() string     { return "type" }
func (Persistent) Type() string { return "persistent id" }
func (o *Object) Type() string  { return string(o.Class) }

// BytesOf returns Bytes that are held in memory.
func BytesOf(s string) Bytes {
	return Bytes{io.NewSectionReader(strings.NewReader(s), 0, int64(len(s)))}
}

// Load returns all the bytes.
func (b Bytes) Load() ([]byte, error) {
	data := make([]byte, b.Size())
	_, err := io.ReadFull(io.NewSectionReader(b, 0, b.Size()), data)
	return data, err
}

// Get returns the value under a key that is a str, or nil.
func (d *Dict) Get(key string) Value {
	for i, k := range d.Keys {
		if s, ok := k.(String); ok && string(s) == key {
			return d.Values[i]
		}
	}
	return nil
}

// A List is a list, or a set in the order in which it was saved.
type List struct {
	// parts holds items, and runs that each stand for many.
	parts []Value
	n     int
}

// A run is a stretch of the file that holds only BINFLOAT and FRAME instructions.
type run struct{ Bytes }

// runStride is the size of either: an opcode, and eight bytes.
const runStride = 9

// Len returns the number of items.
func (l *List) Len() int { return l.n }

// Items returns the items.
func (l *List) Items() ([]Value, error) { return l.Head(l.n) }

// Head returns the first n items, or all if there are fewer.
func (l *List) Head(n int) ([]Value, error) {
	n = min(n, l.n)
	items := make([]Value, 0, n)
	for i := 0; len(items) < n && i < len(l.parts); i++ {
		r, ok := l.parts[i].(run)
		if !ok {
			items = append(items, l.parts[i])
			continue
		}
		floats, err := r.appendTo(nil)
		if err != nil {
			return nil, err
		}
		for _, x := range floats[:min(len(floats), n-len(items))] {
			items = append(items, Float(x))
		}
	}
	return items, nil
}

// AppendFloats appends the items to dst, and reports whether they are all floats.
func (l *List) AppendFloats(dst []float64) (_ []float64, ok bool, err error) {
	for _, part := range l.parts {
		switch part := part.(type) {
		case Float:
			dst = append(dst, float64(part))
		case run:
			if dst, err = part.appendTo(dst); err != nil {
				return dst, false, err
			}
		default:
			return dst, false, nil
		}
	}
	return dst, true, nil
}

func (r run) appendTo(dst []float64) ([]float64, error) {
	code, err := r.Load()
	for ; err == nil && len(code) > 0; code = code[runStride:] {
		if code[0] == opBinFloat {
			dst = append(dst, math.Float64frombits(binary.BigEndian.Uint64(code[1:])))
		}
	}
	return dst, err
}
