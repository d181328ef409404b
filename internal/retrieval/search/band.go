package search

import "example.com/embedverify/internal/retrieval/codec"

// Band returns the scores that tie with a query's k-th neighbour.
func (t *Truth) Band(query int) (low, high float64) {
	kth := t.Hits[query][t.K-1].Score
	margin := tieMargin(kth, t.Metric)
	if t.Metric == codec.Cosine {
		margin = tieMargin(kth-1, t.Metric)
	}
	return kth - margin, kth + margin
}
