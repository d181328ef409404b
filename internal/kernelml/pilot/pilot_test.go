package pilot

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/lssvm"
	"example.com/embedverify/internal/stats/seed"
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

// lead returns a row's score under the one classifier for the labels −1 and +1.
func lead(scores *mat.Dense, i int) float64 { return scores.At(i, 1) - scores.At(i, 0) }

func TestExactCopiesInGroupsCountAsOneRow(t *testing.T) {
	const n, copies, penalty = 45, 3, 0.2
	x, _, class := draw(1, n, 20, 1)
	class[0], class[1], class[3] = 2, 2, 2
	repeated, groups := mat.NewDense(copies*n, 20, nil), make([][]int, n)
	for i := range copies * n {
		repeated.SetRow(i, x.RawRowView(i%n))
		groups[i%n] = append(groups[i%n], i)
	}
	want, err := New(x, class, nil).Under(1).Fit(penalty)
	if err != nil {
		t.Fatal(err)
	}
	got, err := New(repeated, slices.Repeat(class, copies), groups).Under(1).Fit(copies * penalty)
	if err != nil {
		t.Fatal(err)
	}
	if !mat.EqualApprox(got.Scores.Slice(0, n, 0, 3), want.Scores, 1e-8) || mat.EqualApprox(got.Ungrouped, got.Scores, 0.1) {
		t.Error("the copies do not score as their originals do, or they do so one at a time as well")
	}
	if a, b := got.Resolvent, want.Resolvent; math.Abs(a.Kappa()/b.Kappa()-copies) > 1e-8 || math.Abs(a.Freedom()-b.Freedom()) > 1e-8 {
		t.Errorf("the copies have %+v, and the originals %+v", a, b)
	}
	if !mat.EqualApprox(got.Noise.Slice(0, n, 0, 3), want.Noise, 1e-8) || math.Abs(got.directions()-want.directions()) > 1e-6 {
		t.Error("the copies do not have the noise of their originals")
	}
}

func TestScoresAreTheClassifiersUpToAShiftOfEachClass(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, bandwidth := rapid.IntRange(9, 70).Draw(t, "n"), rapid.Float64Range(0.3, 5).Draw(t, "bandwidth")
		x, k, class := draw(rapid.Uint64().Draw(t, "seed"), n, rapid.IntRange(2, 90).Draw(t, "p"), bandwidth)
		gamma, y := rapid.Float64Range(100, 1e4).Draw(t, "gamma"), lssvm.Signs(class)
		want, err := lssvm.LeaveOneOut(k, y, gamma)
		if err != nil {
			t.Fatal(err)
		}
		fit, err := New(x, class, nil).Under(bandwidth).Fit(float64(n) / gamma)
		if err != nil {
			t.Fatal(err)
		}
		var sums, sizes [2]float64
		for i, c := range class {
			sums[c], sizes[c] = sums[c]+want[i], sizes[c]+1
		}
		for i, c := range class {
			shift := (y[i]-sums[c]/sizes[c])/float64(n) - stat.Mean(y, nil)
			if got := lead(fit.Scores, i); !(math.Abs(got-want[i]-shift) < 1e-8) {
				t.Fatalf("row %d scores %g, want %g plus %g", i, got, want[i], shift)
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
		fit, err := New(x, class, nil).Under(1).Fit(penalty)
		if err != nil {
			t.Fatal(err)
		}
		for i := range scores {
			scores[i] = append(scores[i], lead(fit.Scores, i))
			noise += fit.Noise.At(i, 1-class[i]) / draws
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
