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
	kept := make([]int, 0, len(document))
	for _, w := range document {
		if !slices.Contains(kept[max(0, len(kept)-n+1):], w) {
			kept = append(kept, w)
		}
	}
	return kept
}

// Number returns the n-grams that the documents hold, each with its words sorted
// since their order is ignored, and each document as the numbers of its n-grams.
func Number(documents [][]int, n int) (grams, numbered [][]int) {
	index := map[[Longest]int]int{}
	for _, document := range documents {
		numbers := make([]int, 0, len(document))
		for end := n; end <= len(document); end++ {
			var key [Longest]int
			copy(key[:], document[end-n:end])
			slices.Sort(key[:n])
			j, ok := index[key]
			if !ok {
				j, index[key] = len(grams), len(grams)
				grams = append(grams, slices.Clone(key[:n]))
			}
			numbers = append(numbers, j)
		}
		numbered = append(numbered, numbers)
	}
	return grams, numbered
}

// Bag returns how often each number occurs.
func Bag(numbers []int) (bag sparse.Vector) {
	for _, j := range slices.Sorted(slices.Values(numbers)) {
		if len(bag.Index) == 0 || bag.Index[len(bag.Index)-1] != j {
			bag.Index, bag.Value = append(bag.Index, j), append(bag.Value, 0)
		}
		bag.Value[len(bag.Value)-1]++
	}
	return bag
}
