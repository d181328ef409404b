package generators

import (
	"math/rand/v2"
	"slices"

	"pgregory.net/rapid"

	"example.com/embedverify/internal/stats/seed"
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

// ZipfDocuments is the rapid generator of one document of z.
func ZipfDocuments(z Zipf) *rapid.Generator[[]int] {
	return rapid.Custom(func(t *rapid.T) []int {
		n := rapid.IntRange(z.Shortest, z.Longest).Draw(t, "length")
		return Zipf{z.Words, n, n}.Sample(seed.Rand(rapid.Uint64().Draw(t, "seed"), "zipf"), 1)[0]
	})
}
