// Package relevance scores a ranking against relevance judgements, as trec_eval does.
package relevance

import (
	"maps"
	"math"
	"slices"
)

// Grades holds one query's judgements, by the id of the row. A row is relevant if its grade is
// at least 1, and the grade is then its gain. A row that is not listed is not relevant.
type Grades = map[string]int

// Scores are the metrics of one ranking, cut at k. Each is 0 for a query with no relevant row.
type Scores struct {
	// NDCG is Σ gain/log₂(rank + 1), over that of the best ranking of all the judged rows: ndcg_cut.
	NDCG float64
	// ReciprocalRank is one over the rank of the first relevant row, or 0: recip_rank, of a run cut at k.
	ReciprocalRank float64
	// Recall is the share of the relevant rows that are in the ranking: recall.
	Recall float64
}

// Score judges the first k of a ranking, which has the best first. An id counts only where it first comes.
func Score(grades Grades, ranking []string, k int) (s Scores) {
	gains := slices.DeleteFunc(slices.Sorted(maps.Values(grades)), func(grade int) bool { return grade < 1 })
	slices.Reverse(gains)
	ideal := 0.0
	for i, gain := range gains[:min(k, len(gains))] {
		ideal += discounted(gain, i)
	}
	gained, found := 0.0, 0
	for i, id := range ranking[:min(k, len(ranking))] {
		if grades[id] < 1 || slices.Contains(ranking[:i], id) {
			continue
		}
		if found++; found == 1 {
			s.ReciprocalRank = 1 / float64(i+1)
		}
		gained += discounted(grades[id], i)
	}
	if found > 0 {
		s.NDCG, s.Recall = gained/ideal, float64(found)/float64(len(gains))
	}
	return s
}

// discounted returns the worth of a gain at a place in the ranking, which counts from 0.
func discounted(gain, place int) float64 { return float64(gain) / math.Log2(float64(place+2)) }
