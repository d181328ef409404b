package generators

import (
	"math/rand/v2"
	"slices"
)

// Zipf is a law of documents: each word is drawn on its own, that of rank r
// with a chance in proportion to 1/r.
type Zipf struct {
	// Words is the size of the vocabulary, at least 1.
	Words int
	// A document's length is uniform from Shortest to Longest.
	Shortest, Longest int
}

// Sample returns n documents, each a list of ranks counted from 0.
func (z Zipf) Sample(rng *rand.Rand, n int) [][]int {
	total, cumulative := 0.0, make([]float64, z.Words)
	for r := range cumulative {
		total += 1 / float64(r+1)
		cumulative[r] = total
	}
	documents := make([][]int, n)
	for i := range documents {
		documents[i] = make([]int, z.Shortest+rng.IntN(z.Longest-z.Shortest+1))
		for j := range documents[i] {
			documents[i][j], _ = slices.BinarySearch(cumulative, total*rng.Float64())
		}
	}
	return documents
}
