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
	"io"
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
	// State is the argument of __setstate__, Items what was assigned by key, and Appended what was added at the end.
	State    Value
	Items    Dict
	Appended List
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

// Name returns a class's name without its module, which differs between versions.
func (g Global) Name() string { return string(g[strings.LastIndexByte(string(g), '.')+1:]) }

// Package returns the first part of a class's module.
func (g Global) Package() string {
	name, _, _ := strings.Cut(string(g), ".")
	return name
}

// Attributes returns those in an object's state, which pydantic keeps one level down. It is never nil.
func (o *Object) Attributes() *Dict {
	state, ok := o.State.(*Dict)
	if !ok {
		return &Dict{}
	}
	if inner, ok := state.Get("__dict__").(*Dict); ok {
		return inner
	}
	return state
}
