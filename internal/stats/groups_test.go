package stats

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/stats/seed"
)

func TestDesignEffectOfKnownGroups(t *testing.T) {
	pairs := Groups{{0, 1}, {2, 3}}
	for name, c := range map[string]struct {
		groups Groups
		values []float64
		want   float64
	}{
		"no groups":         {nil, []float64{1, 0, 1, 5}, 1},
		"copies":            {pairs, []float64{1, 1, 0, 0}, 2},
		"equal values":      {pairs, []float64{1, 1, 1, 1}, 2},
		"opposed, and luck": {pairs, []float64{1, 0, 1, 0}, 1 + 2.0/6},
	} {
		if got := c.groups.DesignEffect(c.values); got != c.want {
			t.Errorf("%s: got %g, want %g", name, got, c.want)
		}
	}
	if diff := cmp.Diff(Groups{{2, 0}}, pairs.Among([]int{3, 0, 2})); diff != "" {
		t.Error(diff)
	}
}

func TestShareOfGroupedRowsIsCovered(t *testing.T) {
	const draws = 1000
	for _, c := range []struct {
		groups, size int
		// A group is wrong throughout with the first chance, and otherwise each row with the second.
		whole, single float64
	}{{200, 4, 0.2, 0}, {200, 4, 0, 0.2}, {30, 20, 0.05, 0.01}, {8, 50, 0.3, 0.05}, {3, 100, 0.2, 0.1}} {
		rng, truth, missed := seed.Rand(1, "groups", c.groups), (1-c.whole)*(1-c.single), 0
		for range draws {
			var right []float64
			groups := make(Groups, c.groups)
			for g := range groups {
				wrong := rng.Float64() < c.whole
				for range c.size {
					groups[g], right = append(groups[g], len(right)), append(right, 1)
					if wrong || rng.Float64() < c.single {
						right[len(right)-1] = 0
					}
				}
			}
			if e := Wilson(stat.Mean(right, nil), int(float64(len(right))/groups.DesignEffect(right))); truth < e.Low || truth > e.High {
				missed++
			}
		}
		// An interval that covers 99 times in 100 misses over 25 of 1,000 with a chance of 1 in 60,000.
		if missed > 25 {
			t.Errorf("%+v: %d of %d intervals miss", c, missed, draws)
		}
	}
}
