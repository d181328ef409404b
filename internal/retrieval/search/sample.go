package search

import (
	"cmp"
	"math"
	"slices"

	"example.com/embedverify/internal/linalg/f32"
)

// A Sample holds the distinct rows with the least keys, in the order of their
// keys. A key is a hash of the values, so that is a uniform sample.
type Sample struct {
	Size int
	Rows []Sampled
}

// A Sampled row is one of a [Sample], and how often it occurs.
type Sampled struct {
	Key    uint64
	Copies int
	Values []float32
}

// ceiling returns the greatest key that would change the sample.
func (s *Sample) ceiling() uint64 {
	if len(s.Rows) < s.Size {
		return math.MaxUint64
	}
	return s.Rows[s.Size-1].Key
}

// add copies what it keeps.
func (s *Sample) add(row Sampled) {
	if row.Key > s.ceiling() {
		return
	}
	at, known := slices.BinarySearchFunc(s.Rows, row.Key, func(r Sampled, key uint64) int { return cmp.Compare(r.Key, key) })
	if known {
		s.Rows[at].Copies += row.Copies
		return
	}
	var room []float32
	if last := s.Size - 1; len(s.Rows) > last {
		room, s.Rows = s.Rows[last].Values[:0], s.Rows[:last]
	}
	row.Values = append(room, row.Values...)
	s.Rows = slices.Insert(s.Rows, at, row)
}

func matrixOf(rows []Sampled) f32.Matrix {
	values := make([][]float32, len(rows))
	for i, r := range rows {
		values[i] = r.Values
	}
	return f32.FromRows(values)
}
