package twin

import (
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/internal/testenv"
)

// momentGap returns how far apart the means and covariances of a and b are, relative to a's covariance.
func momentGap(a, b mat.Matrix) float64 {
	var ca, cb mat.SymDense
	stat.CovarianceMatrix(&ca, a, nil)
	stat.CovarianceMatrix(&cb, b, nil)
	var gap mat.Dense
	gap.Sub(&ca, &cb)
	worst := mat.Norm(&gap, 2) / mat.Norm(&ca, 2)
	for j := range ca.SymmetricDim() {
		shift := stat.Mean(mat.Col(nil, j, a), nil) - stat.Mean(mat.Col(nil, j, b), nil)
		worst = max(worst, math.Abs(shift)/math.Sqrt(ca.Trace()))
	}
	return worst
}

func TestTwinKeepsEachClassMoments(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first, second := rapid.IntRange(3, 40).Draw(t, "first"), rapid.IntRange(3, 40).Draw(t, "second")
		n, p := first+second, rapid.IntRange(1, 60).Draw(t, "p")
		s := rapid.Uint64().Draw(t, "seed")
		x, classes := testenv.Gaussian(s, n, p), make([]int, n)
		for i := first; i < n; i++ {
			classes[i] = 1
			floats.Scale(3, x.RawRowView(i))
			x.Set(i, 0, x.At(i, 0)+5)
		}
		source, y := New(x, classes, nil), mat.NewDense(n, p, nil)
		if source.equalLength {
			t.Skip("a few rows happen to have equal lengths")
		}
		if err := source.Draw(y, seed.Rand(s, "twin")); err != nil {
			t.Fatal(err)
		}
		for _, span := range [][2]int{{0, first}, {first, n}} {
			if gap := momentGap(x.Slice(span[0], span[1], 0, p), y.Slice(span[0], span[1], 0, p)); !(gap < 1e-6) {
				t.Fatalf("rows %v: moments moved by %g", span, gap)
			}
		}
		if mat.EqualApprox(x, y, 1e-3) {
			t.Fatal("the twin is the set itself")
		}
	})
}

func TestGaussianRowsAreNotTakenForUnitOnes(t *testing.T) {
	wide, far := testenv.Gaussian(1, 100, 3000), testenv.Gaussian(2, 300, 20)
	far.Apply(func(_, _ int, v float64) float64 { return v + 1000 }, far)
	for _, x := range []*mat.Dense{wide, far} {
		if New(x, nil, nil).equalLength {
			t.Errorf("%d columns of Gaussian rows count as normalised", x.RawMatrix().Cols)
		}
	}
}

// The plain way is Gram–Schmidt on Gaussian columns, times a root that is not triangular.
func TestShortcutsDrawThePlainTwin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, p, s := rapid.IntRange(3, 120).Draw(t, "n"), rapid.IntRange(1, 120).Draw(t, "p"), rapid.Uint64().Draw(t, "seed")
		x := testenv.Gaussian(s, n, p)
		source := New(x, nil, nil)
		if source.equalLength {
			t.Skip("a few rows happen to have equal lengths")
		}
		mean, z := source.classes[0].mean, mat.NewDense(n, p, nil)
		z.Apply(func(_, j int, v float64) float64 { return v - mean[j] }, x)
		var plain class
		plain.factorise(z, false)
		rng, u := seed.Rand(s, "twin"), mat.NewDense(plain.root.RawMatrix().Rows, n, nil)
		u.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, u)
		for i := range u.RawMatrix().Rows {
			centre(u.RawRowView(i))
		}
		placed, moved := mat.NewDense(n, p, nil), mat.NewDense(n, p, nil)
		if err := errors.Join(linalg.Orthonormalize(u), source.Draw(placed, seed.Rand(s, "twin")),
			ForDistances(x, nil, nil).Draw(moved, seed.Rand(s, "twin"))); err != nil {
			t.Fatal(err)
		}
		z.Mul(u.T(), plain.root)
		z.Apply(func(_, j int, v float64) float64 { return v + mean[j] }, z)
		want, got := mat.NewDense(n, n, nil), mat.NewDense(n, n, nil)
		kernel.SquaredDistances(want, z)
		kernel.SquaredDistances(got, moved)
		if !mat.EqualApprox(placed, z, 1e-8) || !mat.EqualApprox(got, want, 1e-8) {
			t.Fatalf("the same rows: %t; the same distances: %t", mat.EqualApprox(placed, z, 1e-8), mat.EqualApprox(got, want, 1e-8))
		}
	})
}
