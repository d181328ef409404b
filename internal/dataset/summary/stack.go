package summary

import (
	"cmp"
	"math"
	"runtime/debug"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// Bytes returns the memory that a builder holds after so many dense rows:
// up to twice the sample and, if they are more than it, those rows of the sketch that they can be expected to reach.
func Bytes(sample, rows, dims int) float64 {
	sample = cmp.Or(sample, DefaultSample)
	held := float64(min(rows, 2*sample))
	if rows > sample {
		held -= sketchRows * math.Expm1(-float64(rows)/sketchRows)
	}
	return 8 * float64(dims) * held
}

// Stack returns rows as a matrix, which is sparse if they are, and 0 × 0 if there are none.
func Stack(rows []Row) mat.Matrix { return Move(slices.Clone(rows)) }

// Move is [Stack] for rows that are not used again. It lets go of them as it
// copies them, so that a large sample is never in memory twice.
func Move(rows []Row) mat.Matrix {
	switch {
	case len(rows) == 0:
		return &mat.Dense{}
	case rows[0].Sparse:
		return sparseRows(rows)
	}
	width := rows[0].Width()
	x := linalg.New(len(rows), width)
	for i := range rows {
		copy(x.RawRowView(i), rows[i].Values)
		if rows[i].Values = nil; (i+1)%(2*linalg.Large/width+1) == 0 {
			debug.FreeOSMemory()
		}
	}
	return x
}

type sparseRows []Row

func (s sparseRows) Dims() (n, p int) { return len(s), s[0].Dims }
func (s sparseRows) T() mat.Matrix    { return mat.Transpose{Matrix: s} }

func (s sparseRows) At(i, j int) float64 {
	if k, ok := slices.BinarySearch(s[i].Index, j); ok {
		return s[i].Values[k]
	}
	return 0
}

func (s sparseRows) DoRowNonZero(i int, do func(i, j int, v float64)) {
	for k, j := range s[i].Index {
		do(i, j, s[i].Values[k])
	}
}
