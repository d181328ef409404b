// Package npy writes float32 arrays as NumPy saves them.
package npy

import (
	"encoding/binary"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// Header returns the 128 bytes that begin a file of version 1.0. The values follow, row by row, in little-endian order.
func Header(shape ...int) []byte {
	tuple := ""
	for _, n := range shape {
		tuple += fmt.Sprintf("%d, ", n)
	}
	return fmt.Appendf(nil, "\x93NUMPY\x01\x00\x76\x00%-117s\n", "{'descr': '<f4', 'fortran_order': False, 'shape': ("+tuple+"), }")
}

// Append adds values to a file.
func Append(file []byte, values []float64) []byte {
	for _, v := range values {
		file = binary.LittleEndian.AppendUint32(file, math.Float32bits(float32(v)))
	}
	return file
}

// Matrix returns the file that holds x.
func Matrix(x mat.Matrix) []byte {
	return Append(Header(x.Dims()), mat.DenseCopyOf(x).RawMatrix().Data)
}
