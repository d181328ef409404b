package topk

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestAListIsTheHeadOfASortInAnyOrderAndFromAnyShards(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		scores := rapid.SliceOf(rapid.SampledFrom([]float64{math.Inf(-1), -1, 0, 0.5, 2, 3})).Draw(t, "scores")
		k := rapid.IntRange(1, 8).Draw(t, "k")
		var all []Entry[int]
		for row, score := range scores {
			all = append(all, Entry[int]{Value: -row, Row: row, Score: score})
		}
		whole, shards := List[int]{K: k}, [2]List[int]{{K: k}, {K: k}}
		for _, e := range rapid.Permutation(all).Draw(t, "order") {
			for _, l := range []*List[int]{&whole, &shards[rapid.IntRange(0, 1).Draw(t, "shard")]} {
				if value := l.Offer(e.Row, e.Score); value != nil {
					*value = e.Value
				}
				l.Offer(0, math.NaN())
			}
		}
		slices.SortStableFunc(all, func(a, b Entry[int]) int { return cmp.Compare(b.Score, a.Score) })
		want, tied := all[:min(k, len(all))], 0
		for _, e := range all[len(want):] {
			if e.Score == want[k-1].Score {
				tied++
			}
		}
		for _, got := range []List[int]{whole, shards[0].Merged(&shards[1])} {
			if !slices.Equal(got.Entries, want) || got.Tied != tied {
				t.Fatalf("got %v, want %v with %d tied", got, want, tied)
			}
		}
	})
}
