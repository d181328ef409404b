// Package agreement asks whether each vector belongs to its text.
//
// A document's vector is close to a linear measurement of its bag of words. [Train]
// estimates that map from a sample of the corpus itself. A row's fit is then √k times
// the cosine between its vector and the one that its text predicts, in k whitened
// principal components. Under a wrong id the fit has mean 0 and a variance near 1.
//
// [Model.Score] reads rows into a [Tally], and the tallies of shards merge. One poor fit
// proves nothing, so [Model.Judge] asks for more: poorly fitting texts that fit one
// another's vectors, or a stretch of ordinary rows that fit no better than chance.
package agreement

// A Row is a text and its vector. Its memory is not kept.
type Row struct {
	// Number counts from 0 over all the shards.
	Number int
	Text   string
	// Values is empty in a row that has no vector. If the row is Sparse, Index has the column of each value.
	Values []float64
	Index  []int
	Sparse bool
	// New marks a row that is new or edited since the last run.
	New bool
}
