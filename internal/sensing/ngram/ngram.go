// Package ngram makes bags of n-grams. A document is a list of word numbers.
package ngram

import (
	"slices"

	"example.com/embedverify/internal/sensing/sparse"
)

// Longest is the largest n.
const Longest = 3

// Clean returns the document without each word that repeats one of the n − 1
// kept before it, so that no n-gram holds a word twice.
func Clean(document []int, n int) []int {
	var kept []int
	for _, w := range document {
		if !slices.Contains(kept[max(0, len(kept)-n+1):], w) {
			kept = append(kept, w)
		}
	}
	return kept
}

// Bags returns the n-grams that the documents hold, each with its words sorted
// since their order is ignored, and each document's counts of them.
func Bags(documents [][]int, n int) (grams [][]int, bags []sparse.Vector) {
	index := map[[Longest]int]int{}
	for _, document := range documents {
		counts := map[int]float64{}
		for end := n; end <= len(document); end++ {
			var key [Longest]int
			copy(key[:], document[end-n:end])
			slices.Sort(key[:n])
			j, ok := index[key]
			if !ok {
				j, index[key] = len(grams), len(grams)
				grams = append(grams, slices.Clone(key[:n]))
			}
			counts[j]++
		}
		bags = append(bags, sparse.NewVector(counts))
	}
	return grams, bags
}
