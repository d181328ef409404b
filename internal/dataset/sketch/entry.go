// Package sketch keeps a short record of every row of a set: enough to say
// whether a row has moved, and where to, without keeping its vector.
//
// An entry depends on its row alone, and the table of a set is those of its
// shards together. Whatever is estimated from a table rests on the rows with
// the lowest keys, so it depends neither on the shards nor on the processors.
package sketch

import (
	"math"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg/onepass"
)

// Width is the number of dimensions of a sketch. A squared distance between
// sketches is that between the rows times about χ²/Width, on Width degrees of
// freedom: from 0.4 to 2 times, for all but one pair in 600.
const Width = 32

// unit is the norm of a unit vector in the integers of a sketch. A coordinate
// has deviation 1/√Width, so the range ±2 is eleven deviations.
const unit = 1 << 14

// A Sketch is a fixed random projection of a row's direction, in which column j
// is added, with a weight, to coordinate j mod Width.
type Sketch [Width]int16

// SquaredDistance estimates the squared distance between two directions: 2 − 2·cosine.
func (s *Sketch) SquaredDistance(t *Sketch) float64 {
	var sum int64
	for k := range s {
		d := int64(s[k]) - int64(t[k])
		sum += d * d
	}
	return float64(sum) / (unit * unit)
}

// At returns a coordinate, on the scale at which rows have norm 1.
func (s *Sketch) At(k int) float64 { return float64(s[k]) / unit }

// An Entry is the record of one row.
type Entry struct {
	// Key is the hash of the row's id or, in a set without ids, of its number.
	Key uint64
	// Norm is NaN for a row that is null or not finite.
	Norm float64
	Text Text
	// Row is the row's number in its set.
	Row uint32
	// Peak is the largest absolute value, in 65,535ths of the norm.
	Peak uint16
	// Filled counts the values of a sparse row, or those of a dense one up to the
	// last that is not 0. It stops at 65,535.
	Filled uint16
	Sketch Sketch
}

// Finite reports whether the row is a vector of finite numbers.
func (e *Entry) Finite() bool { return !math.IsNaN(e.Norm) }

// FiniteNonZero reports whether the row is finite and not zero, and so has a sketch.
func (e *Entry) FiniteNonZero() bool { return e.Norm > 0 }

// Largest returns the row's largest absolute value.
func (e *Entry) Largest() float64 { return e.Norm * (float64(e.Peak) / math.MaxUint16) }

// Gap estimates the squared distance between two rows, were their norms a and
// b. It is (a − b)² + ab·SquaredDistance, so a change of norm alone is measured exactly.
func Gap(e, f *Entry, a, b float64) float64 {
	return (a-b)*(a-b) + a*b*e.Sketch.SquaredDistance(&f.Sketch)
}

// weight returns the weight of a column. Stored summaries depend on it, so it
// can never change. Its sign is random and its square uniform from ½ to 1½: with
// signs alone, rows that have one value each would share 64 sketches.
func weight(column int) float64 {
	bits := mix(uint64(column) + 1)
	size := math.Sqrt(0.5 + float64(bits>>11)/(1<<53))
	if bits&1 == 1 {
		return -size
	}
	return size
}

// mix is the generator SplitMix64: a bijection that scrambles every bit.
func mix(x uint64) uint64 {
	x *= 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// someWeights holds those of the columns of the widest dense row so far.
var someWeights atomic.Pointer[[]float64]

func weights(columns int) []float64 {
	if known := someWeights.Load(); known != nil && len(*known) >= columns {
		return *known
	}
	all := make([]float64, columns)
	for j := range all {
		all[j] = weight(j)
	}
	someWeights.Store(&all)
	return all
}

// Describe returns the entry of a row, given its largest absolute value and its
// norm, which is NaN if it is null or not finite. Index is nil for a dense row.
func Describe(values []float64, index []int, norm, largest float64, text Text) Entry {
	e := Entry{Norm: norm, Text: text}
	if !e.FiniteNonZero() {
		return e
	}
	var sums [Width]float64
	filled := len(values)
	if index == nil {
		sums = onepass.Fold(values, weights(len(values)))
		for values[filled-1] == 0 {
			filled--
		}
	}
	for k, j := range index {
		sums[j%Width] += float64(weight(j) * values[k])
	}
	for k, sum := range sums {
		e.Sketch[k] = int16(math.RoundToEven(max(-math.MaxInt16, min(sum/e.Norm*unit, math.MaxInt16))))
	}
	e.Peak = uint16(min(1, largest/e.Norm)*math.MaxUint16 + 0.5)
	e.Filled = uint16(min(filled, math.MaxUint16))
	return e
}

// Centred returns the sketches of some entries as the rows of a matrix, less their mean, and that mean.
func Centred(entries []*Entry) (x *mat.Dense, mean []float64) {
	x, mean = mat.NewDense(len(entries), Width, nil), make([]float64, Width)
	for i, e := range entries {
		for k := range Width {
			x.Set(i, k, e.Sketch.At(k))
		}
		floats.AddScaled(mean, 1/float64(len(entries)), x.RawRowView(i))
	}
	for i := range entries {
		floats.Sub(x.RawRowView(i), mean)
	}
	return x, mean
}
