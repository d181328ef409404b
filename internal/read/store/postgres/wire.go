package postgres

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/table"
)

var big = binary.BigEndian

var errWire = errors.New("the server sent a value that is not of the column's type")

// A decoder sets a cell from a value that is not null, which it may change.
type decoder func(*scratch, *table.Cell, []byte) error

// A scratch holds the vector of one column.
type scratch struct {
	values []float64
	index  []int
}

func text(_ *scratch, c *table.Cell, b []byte) error { c.SetText(string(b)); return nil }

func raw(_ *scratch, c *table.Cell, b []byte) error { c.SetBytes(b); return nil }

func number(typeName string) decoder {
	return func(_ *scratch, c *table.Cell, b []byte) error {
		switch {
		case typeName == "int8" && len(b) == 8:
			c.SetInt(int64(big.Uint64(b)))
		case typeName == "float8" && len(b) == 8:
			c.SetFloat(math.Float64frombits(big.Uint64(b)))
		case typeName == "float4" && len(b) == 4:
			c.SetFloat32(math.Float32frombits(big.Uint32(b)))
		default:
			return errWire
		}
		return nil
	}
}

func (s *scratch) floats(t dtype.Type, b []byte) []float64 {
	t.BigEndian = true
	s.values = slices.Grow(s.values[:0], len(b)/t.Size)[:len(b)/t.Size]
	t.Decode(s.values, b)
	return s.values
}

// dense decodes pgvector's vector or halfvec: two bytes for the width, two unused, and the values.
func dense(stored string) decoder {
	t := dtype.Named(stored)
	return func(s *scratch, c *table.Cell, b []byte) error {
		if len(b) < 4 || len(b) != 4+t.Size*int(big.Uint16(b)) {
			return errWire
		}
		c.SetList(s.floats(t, b[4:]))
		return nil
	}
}

// sparse decodes a sparsevec: the width, a count and an unused word, and then the columns, from 0, and their values.
func sparse(s *scratch, c *table.Cell, b []byte) error {
	if len(b) < 12 || int64(len(b)) != 12+8*int64(big.Uint32(b[4:])) {
		return errWire
	}
	values := 12 + (len(b)-12)/2
	s.index = s.index[:0]
	for column := range slices.Chunk(b[12:values], 4) {
		s.index = append(s.index, int(int32(big.Uint32(column))))
	}
	c.SetSparse(int(int32(big.Uint32(b))), s.index, s.floats(dtype.Float32, b[values:]))
	return nil
}

// bits decodes a count and that many bits, the highest first, as ±1.
func bits(s *scratch, c *table.Cell, b []byte) error {
	if len(b) < 4 || int64(len(b)) != 4+(int64(big.Uint32(b))+7)/8 {
		return errWire
	}
	s.values = s.values[:0]
	for j := range int(big.Uint32(b)) {
		s.values = append(s.values, 2*float64(b[4+j/8]>>(7-j%8)&1)-1)
	}
	c.SetList(s.values)
	return nil
}

// array decodes a float8[]: the number of axes, flags, the type, each axis's length
// and first index, and each element after its size. A null element is a NaN.
func array(s *scratch, c *table.Cell, b []byte) error {
	if len(b) < 12 || int64(len(b)) < 12+8*int64(big.Uint32(b)) {
		return errWire
	}
	elements := 12 + 8*int(big.Uint32(b))
	var shape []int
	for axis := range slices.Chunk(b[12:elements], 8) {
		shape = append(shape, int(big.Uint32(axis)))
	}
	if !dtype.IsVector(shape) {
		return errors.New("each row holds several vectors; pool over tokens, or reshape it, first")
	}
	s.values = s.values[:0]
	for b = b[elements:]; len(b) > 0; {
		switch {
		case len(b) >= 4 && int32(big.Uint32(b)) == -1:
			s.values, b = append(s.values, math.NaN()), b[4:]
		case len(b) >= 12 && big.Uint32(b) == 8:
			s.values, b = append(s.values, math.Float64frombits(big.Uint64(b[4:]))), b[12:]
		default:
			return errWire
		}
	}
	c.SetList(s.values)
	return nil
}
