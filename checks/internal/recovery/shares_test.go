package recovery

import (
	"math"
	"slices"
	"testing"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/stats/seed"
)

func TestDocumentLeadCoversTheTruth(t *testing.T) {
	const runs = 2000
	rng := seed.Rand(1, "lead")
	for _, n := range []int{10, 50, 500} {
		for _, chance := range [][2]float64{{0.005, 0}, {0.05, 0}, {0.1, 0.1}, {0.45, 0.02}} { // that only a, or only b, succeeds
			misses := 0
			for range runs {
				a, b := make([]float64, n), make([]float64, n)
				for i := range a {
					if u := rng.Float64(); u < chance[0] {
						a[i] = 1
					} else if u < chance[0]+chance[1] {
						b[i] = 1
					}
				}
				if e, truth := documentLead(Scores{values: a}, Scores{values: b}), chance[0]-chance[1]; truth < e.Low || truth > e.High {
					misses++
				}
			}
			if misses > runs/40 { // 1% is 20 ± 4.5
				t.Errorf("n = %d, chances %v: %d misses in %d", n, chance, misses, runs)
			}
		}
	}
}

func TestUnsolvedDocumentsAreNotFailures(t *testing.T) {
	ones := slices.Repeat([]float64{1}, 500)
	scores := append(slices.Repeat([]float64{math.NaN()}, 100), ones[100:]...)
	if e := DocumentShare(scores); e.Value != 1 || e.Low > 0.8 {
		t.Errorf("the share is %+v", e)
	}
	f, err := pairedScores{measured: Scores{values: scores}, expected: Scores{values: ones}}.finding()
	if err != nil || f.Error != 0 || check.Decide(f.Low, f.High, 0.05, false) != check.Inconclusive {
		t.Errorf("got %+v, %v", f, err)
	}
}

// Each draw of the vectors has its own luck. The interval that takes the documents as independent is the control.
func TestTheIntervalIncludesTheLuckOfTheDraws(t *testing.T) {
	const runs, truth = 400, 0.5
	rng, misses := seed.Rand(1, "draws"), map[int]int{}
	for range runs {
		luck, scores := make([]float64, randomDraws), make([]float64, 500)
		for draw := range luck {
			luck[draw] = truth + 0.6*(rng.Float64()-0.5)
		}
		for i := range scores {
			if rng.Float64() < luck[i%randomDraws] {
				scores[i] = 1
			}
		}
		for _, draws := range []int{0, randomDraws} {
			if e := (Scores{scores, draws}).Share(); truth < e.Low || truth > e.High {
				misses[draws]++
			}
		}
	}
	if allowed := runs / 25; misses[randomDraws] > allowed || misses[0] <= allowed {
		t.Errorf("of %d intervals, %d miss, and %d without the draws", runs, misses[randomDraws], misses[0])
	}
}
