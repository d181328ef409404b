package agreement

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// bags are the unit tf-idf rows B of some texts. A term counts once in a text.
type bags struct {
	// hashes and idf have an entry for each term, and texts lists the texts that hold it.
	hashes []uint64
	idf    []float64
	texts  [][]int
	// terms lists each text's terms, and scale is 1 over the norm of their idf.
	terms [][]int
	scale []float64
	// gram is the lower triangle of BBᵀ.
	gram *mat.Dense
}

// idfOf returns the weight of a term that some of n texts hold.
func idfOf(holders, n int) float64 { return 1 + math.Log(float64(1+n)/float64(1+holders)) }

func newBags(texts [][]uint64) *bags {
	n, index := len(texts), map[uint64]int{}
	b := &bags{terms: make([][]int, n), scale: make([]float64, n), gram: linalg.New(n, n)}
	for i, hashes := range texts {
		for _, hash := range slices.Compact(slices.Sorted(slices.Values(hashes))) {
			t, seen := index[hash]
			if !seen {
				t, index[hash] = len(b.hashes), len(b.hashes)
				b.hashes, b.texts = append(b.hashes, hash), append(b.texts, nil)
			}
			b.terms[i], b.texts[t] = append(b.terms[i], t), append(b.texts[t], i)
		}
	}
	for _, holders := range b.texts {
		b.idf = append(b.idf, idfOf(len(holders), n))
	}
	for i, terms := range b.terms {
		row := b.gram.RawRowView(i)[:i+1]
		for _, t := range terms {
			weight := b.idf[t] * b.idf[t]
			for _, j := range b.texts[t] {
				if j > i {
					break
				}
				row[j] += weight
			}
		}
		b.scale[i] = 1 / math.Sqrt(row[i])
		floats.Mul(row, b.scale[:i+1])
		floats.Scale(b.scale[i], row)
	}
	return b
}

// holders counts, for each term, the kept rows that hold it.
func (b *bags) holders(kept []int) []int {
	counts := make([]int, len(b.hashes))
	for _, i := range kept {
		for _, t := range b.terms[i] {
			counts[t]++
		}
	}
	return counts
}

// coverage returns the share of a text's squared norm that lies in terms with at least two holders.
func (b *bags) coverage(i int, holders []int) (share float64) {
	for _, t := range b.terms[i] {
		if holders[t] > 1 {
			share += b.idf[t] * b.idf[t]
		}
	}
	return share * b.scale[i] * b.scale[i]
}
