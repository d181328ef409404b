package pilot

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/kernel"
	"example.com/embedverify/internal/lssvm"
	"example.com/embedverify/internal/seed"
	"example.com/embedverify/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// draw returns n rows, every third in class 1, and their RBF kernel matrix.
func draw(stream uint64, n, p int, bandwidth float64) (x, k *mat.Dense, class []int) {
	rng := seed.Rand(stream, "pilot")
	x, k, class = mat.NewDense(n, p, nil), mat.NewDense(n, n, nil), make([]int, n)
	for i := range n {
		class[i] = i % 3 / 2
		for j := range p {
			x.Set(i, j, (rng.NormFloat64()+0.4*float64(class[i]))/math.Sqrt(float64(p)))
		}
	}
	kernel.SquaredDistances(k, x)
	kernel.RBF(k, k, bandwidth)
	return x, k, class
}

func TestScoresAreTheMachinesUpToAShiftOfEachClass(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, bandwidth := rapid.IntRange(9, 70).Draw(t, "n"), rapid.Float64Range(0.3, 5).Draw(t, "bandwidth")
		x, k, class := draw(rapid.Uint64().Draw(t, "seed"), n, rapid.IntRange(2, 90).Draw(t, "p"), bandwidth)
		gamma, y := rapid.Float64Range(100, 1e4).Draw(t, "gamma"), lssvm.Signs(class)
		want, err := lssvm.LeaveOneOut(k, y, gamma)
		if err != nil {
			t.Fatal(err)
		}
		fit, err := New(x, class, bandwidth).Fit(float64(n) / gamma)
		if err != nil {
			t.Fatal(err)
		}
		for c, scores := range fit.Scores {
			var own []float64
			for i := range class {
				if class[i] == c {
					own = append(own, want[i])
				}
			}
			shift := (float64(2*c-1)-stat.Mean(own, nil))/float64(n) - stat.Mean(y, nil)
			if !slices.EqualFunc(scores, own, func(a, b float64) bool { return math.Abs(a-b-shift) < 1e-8 }) {
				t.Fatalf("class %d has scores %v, want %v plus %g", c, scores, own, shift)
			}
		}
	})
}

func TestNoiseIsTheVarianceOverTrainingSets(t *testing.T) {
	const n, p, penalty, draws = 90, 40, 0.3, 150
	probe, _, _ := draw(0, n, p, 1)
	var scores [3][]float64
	var noise float64
	for d := range uint64(draws) {
		x, _, class := draw(d+1, n, p, 1)
		for i := range 3 {
			x.SetRow(i, probe.RawRowView(i))
		}
		fit, err := New(x, class, 1).Fit(penalty)
		if err != nil {
			t.Fatal(err)
		}
		for i, at := range [][2]int{{0, 0}, {0, 1}, {1, 0}} {
			scores[i] = append(scores[i], fit.Scores[at[0]][at[1]])
			noise += fit.Noise[at[0]][at[1]] / draws
		}
	}
	// The simulation has a standard error of 7%, and the formula is a limit.
	want := stat.Variance(scores[0], nil) + stat.Variance(scores[1], nil) + stat.Variance(scores[2], nil)
	if math.Abs(noise/want-1) > 0.25 {
		t.Errorf("the noise of three rows adds up to %g, and their variances to %g", noise, want)
	}
}

func TestEffectiveRankOfAProjection(t *testing.T) {
	for _, n := range []int{30, 630} {
		b := mat.NewDense(n, n, nil) // three equal blocks
		b.Apply(func(i, j int, _ float64) float64 {
			if i%3 == j%3 {
				return 0.7
			}
			return 0
		}, b)
		if got := effectiveRank(b); math.Abs(got-3) > 1e-9 {
			t.Errorf("%d rows: the rank is %g, want 3", n, got)
		}
	}
}
