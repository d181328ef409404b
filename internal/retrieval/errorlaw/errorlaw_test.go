package errorlaw

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/testenv"
)

// simulated returns the recall of falling scores under normal errors. Each score has some copies, which share its error.
func simulated(scores []float64, noise float64, copies, k, found int, rng *rand.Rand) (recall float64) {
	coded := make([]float64, len(scores))
	for i := range coded {
		if coded[i] = scores[i] + noise*rng.NormFloat64(); i%copies > 0 {
			coded[i] = coded[i-1]
		}
	}
	for i, own := range coded[:k] {
		ahead := 0
		for j, other := range coded {
			if other > own || other == own && j < i {
				ahead++
			}
		}
		if ahead < found {
			recall += 1 / float64(k)
		}
	}
	return recall
}

func TestRecallIsThatOfSimulatedErrors(t *testing.T) {
	const rows, queries, draws, k = 3000, 60, 10, 10
	rng := rand.New(rand.NewPCG(1, 2))
	for _, copies := range []int{1, 3} {
		for _, noise := range []float64{1e-7, 0.1, 1} {
			var got, want [2]float64
			for query := range uint64(queries) {
				scores := slices.Repeat(testenv.Gaussian(query, 1, rows/copies).RawRowView(0), copies)
				sample := slices.Sorted(slices.Values(scores[:500]))
				slices.Sort(scores)
				slices.Reverse(scores)
				for i, found := range []int{k, 4 * k} {
					got[i] += newField(scores[:80], sample, rows).recall(noise, k, found) / queries
					for range draws {
						want[i] += simulated(scores, noise, copies, k, found, rng) / queries / draws
					}
				}
			}
			// Three standard errors of the simulation, which shrink as it nears 1, and the normal law of counts.
			for i := range got {
				if math.Abs(got[i]-want[i]) > 0.002+0.06*math.Sqrt(max(0, want[i]*(1-want[i]))) {
					t.Errorf("%d copies, noise %g: predicted %.3f, simulated %.3f", copies, noise, got, want)
				}
			}
		}
	}
}

func TestNoisesTakeOutShrinkage(t *testing.T) {
	const n, p, shrink, residual = 1000, 16, 0.5, 0.1
	exact := Vectors{f32.New(50, p), f32.New(n, p), make([]float64, 50), make([]float64, n)}
	decoded, best := exact, make([][]float64, 50)
	decoded.Rows = f32.New(n, p)
	x, e := testenv.Gaussian(1, n, p), testenv.Gaussian(2, n, p)
	for i := range n {
		f32.Narrow(exact.Rows.Row(i), x.RawRowView(i), 1)
		for k := range p {
			decoded.Rows.Row(i)[k] = float32(shrink*x.At(i, k) + residual*e.At(i, k))
		}
	}
	for i := range best {
		exact.Queries.Row(i)[i%p], best[i] = 1, []float64{9}
	}
	corpus, err := NewCorpus(t.Context(), exact, best, n)
	if err != nil {
		t.Fatal(err)
	}
	// Sixteen axes with 64 rows each give the deviation to 2.2%.
	if got := stat.Mean(corpus.Noises(decoded), nil); math.Abs(got/(residual/shrink)-1) > 0.08 {
		t.Errorf("noise %g, want %g", got, residual/shrink)
	}
	decoded.Rows = f32.New(n, p)
	recalls, err := corpus.Recalls(t.Context(), corpus.Noises(decoded), 1, 20)
	if err != nil || recalls[0] != 20.0/n {
		t.Errorf("a codec that keeps nothing finds by chance, but got %g, %v", recalls[0], err)
	}
}
