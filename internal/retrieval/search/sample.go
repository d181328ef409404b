package search

import (
	"slices"

	"example.com/embedverify/internal/dataset/bottomk"
	"example.com/embedverify/internal/linalg/f32"
)

// A Sampled row is one of a survey's sample, and how often it occurs. Its key is a hash of its values.
type Sampled struct {
	Copies int
	Values []float32
}

// offer copies what the sample keeps.
func offer(s *bottomk.Sample[Sampled], key uint64, row Sampled) {
	kept, fresh := s.Offer(key)
	if fresh {
		kept.Values = slices.Clone(row.Values)
	}
	if kept != nil {
		kept.Copies += row.Copies
	}
}

func matrixOf(rows []bottomk.Item[Sampled]) f32.Matrix {
	values := make([][]float32, len(rows))
	for i, r := range rows {
		values[i] = r.Value.Values
	}
	return f32.FromRows(values)
}
