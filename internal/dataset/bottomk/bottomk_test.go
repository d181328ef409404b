package bottomk

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/embedverify/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestASampleHasTheLowestKeysAndSeesAllTheirRepeats(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys, s := rapid.SliceOf(rapid.Uint64Range(0, 20)).Draw(t, "keys"), Sample[int]{K: rapid.IntRange(0, 8).Draw(t, "k")}
		counts := map[uint64]int{}
		for _, key := range keys {
			counts[key]++
			if value, _ := s.Offer(key); value != nil {
				*value++
			}
		}
		var want []Item[int]
		for _, key := range slices.Compact(slices.Sorted(slices.Values(keys)))[:min(s.K, len(counts))] {
			want = append(want, Item[int]{key, counts[key]})
		}
		if !slices.Equal(s.Sorted(), want) {
			t.Fatalf("got %v, want %v", s.Items, want)
		}
	})
}
