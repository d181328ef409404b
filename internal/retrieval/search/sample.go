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

// A sampler fills a sample. It sorts only now and then, since a sample may be too large to keep in order.
type sampler struct {
	Sample
	// ceiling is the greatest key that could still change the sample.
	ceiling uint64
}

func newSampler(size int) *sampler { return &sampler{Sample{Size: size}, math.MaxUint64} }

// add copies what it keeps.
func (s *sampler) add(row Sampled) {
	if row.Key > s.ceiling {
		return
	}
	row.Values = slices.Clone(row.Values)
	if s.Rows = append(s.Rows, row); len(s.Rows) > s.Size+s.Size/4 {
		if s.settle(); len(s.Rows) == s.Size {
			s.ceiling = s.Rows[s.Size-1].Key
		}
	}
}

// settle puts the rows in order, counts copies together, and drops the rows that are too many.
func (s *Sample) settle() {
	slices.SortFunc(s.Rows, func(a, b Sampled) int { return cmp.Compare(a.Key, b.Key) })
	kept := s.Rows[:0]
	for _, row := range s.Rows {
		if last := len(kept) - 1; last >= 0 && kept[last].Key == row.Key {
			kept[last].Copies += row.Copies
		} else if len(kept) < s.Size {
			kept = append(kept, row)
		}
	}
	clear(s.Rows[len(kept):])
	s.Rows = kept
}

func matrixOf(rows []Sampled) f32.Matrix {
	values := make([][]float32, len(rows))
	for i, r := range rows {
		values[i] = r.Values
	}
	return f32.FromRows(values)
}
