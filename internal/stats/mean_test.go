package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestMeanRecallCovers(t *testing.T) {
	const queries, trials = 200, 2000
	for name, c := range map[string]struct {
		k     int
		truth float64
		draw  func(*rand.Rand) float64
	}{
		"rare misses at k = 1": {1, 0.985, func(r *rand.Rand) float64 { return math.Min(1, math.Floor(r.Float64()/0.015)) }},
		"rare small losses":    {10, 0.999, func(r *rand.Rand) float64 { return 0.9 + 0.1*math.Min(1, math.Floor(r.Float64()/0.01)) }},
		"spread evenly":        {10, 0.5, func(r *rand.Rand) float64 { return float64(r.IntN(11)) / 10 }},
	} {
		rng, recalls, missed := rand.New(rand.NewPCG(1, 2)), make([]float64, queries), 0
		for range trials {
			for i := range recalls {
				recalls[i] = c.draw(rng)
			}
			if e := MeanRecall(recalls, c.k); c.truth < e.Low || c.truth > e.High {
				missed++
			}
		}
		if missed > 35 { // 20 are expected of an exact interval, with a deviation of 4.4
			t.Errorf("%s: %d of %d intervals miss", name, missed, trials)
		}
	}
}
