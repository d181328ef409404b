package linalg

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/linalg/f32"
)

// One GramSchmidt serves every shape, so what a larger matrix left behind must do no harm.
func TestSinglePrecisionGivesTheSameBasis(t *testing.T) {
	var g GramSchmidt
	rapid.Check(t, func(t *rapid.T) {
		rows := sizes.Draw(t, "rows")
		spare := rapid.IntRange(0, 3*rows+20).Draw(t, "spare")
		a := random(t, rows, rows+spare)
		if scale := rapid.SampledFrom([]float64{1, 1, 1, 1e-30, 1e-21, 1e30}).Draw(t, "scale"); scale != 1 {
			a.Scale(scale, a) // the squares are out of float32's range
		}
		want := mat.DenseCopyOf(a)
		if err := Orthonormalize(want); err != nil {
			t.Fatal(err)
		}
		if g.single.load(a); spare > rows+10 && math.Abs(math.Log10(mat.Norm(a, 2))) < 5 && !g.single.factor() {
			t.Fatal("float32 refused rows that are far from dependent")
		}
		if err := g.OrthonormalizeSingle(a); err != nil {
			t.Fatal(err)
		}
		near(t, "Q", a, want, 1e-5)
	})
}

func TestSinglePrecisionLeavesNearlyDependentRowsToDouble(t *testing.T) {
	a := gaussian(1, 30, 200)
	floats.AddScaled(a.RawRowView(20), 1000, a.RawRowView(3))
	want := mat.DenseCopyOf(a)
	if Orthonormalize(want) != nil || new(GramSchmidt).OrthonormalizeSingle(a) != nil {
		t.Fatal("independent rows were refused")
	}
	near(t, "Q", a, want, 1e-14)
}

func TestEntrywiseRoutines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := sizes.Draw(t, "n")
		x, y := random(t, 1, n).RawRowView(0), random(t, 1, n).RawRowView(0)
		got, want := mat.NewDense(3, n, nil), mat.NewDense(3, n, nil)
		for i := range n {
			got.SetCol(i, []float64{y[i], y[i], x[i]})
			want.SetCol(i, []float64{x[i] * y[i], y[i] + 3*x[i]*x[i], max(-1, y[i]-2*x[i]+0.5)})
		}
		Multiply(got.RawRowView(0), x)
		AddSquares(3, x, got.RawRowView(1))
		Combine(got.RawRowView(2), -2, got.RawRowView(2), y, 0.5, -1)
		near(t, "Multiply, AddSquares and Combine", got, want, 1e-13)

		lost := rapid.IntRange(0, n-1).Draw(t, "lost")
		x[lost] = 0.25
		farthest := max(floats.Max(x)-0.25, 0.25-floats.Min(x))
		x[lost] = math.NaN()
		if Combine(y, 1, x, y, 0, 0); Farthest(x, 0.25) != farthest || !math.IsNaN(y[lost]) {
			t.Fatalf("beside a NaN, Farthest gave %g for %g, and Combine %g", Farthest(x, 0.25), farthest, y[lost])
		}
	})
}

func TestFillPanelIsPack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := f32.New(rapid.IntRange(1, f32.Lanes).Draw(t, "rows"), sizes.Draw(t, "cols"))
		for i := range m.Data {
			m.Data[i] = float32(i)
		}
		got := make(f32.Panel, m.Cols*f32.Lanes)
		if fillPanel(got, m); !slices.Equal(got, f32.Pack(m)[0]) {
			t.Fatal("the panels differ")
		}
	})
}
