package logistic

import (
	"context"
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/sensing/sparse"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestFitReachesTheMinimum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, d := rapid.IntRange(1, 40).Draw(t, "m"), rapid.IntRange(1, 6).Draw(t, "d")
		c, rng := rapid.Float64Range(0.1, 100).Draw(t, "C"), seed.Rand(rapid.Uint64().Draw(t, "seed"), "fit")
		// The last row is held out, and would spoil any fit that read it.
		x, bags, y := mat.NewDense(m+1, d, nil), make([]sparse.Vector, m+1), make([]float64, m+1)
		for i := range m {
			entries := map[int]float64{}
			for range d {
				j := rng.IntN(d)
				entries[j] = rng.NormFloat64()
				x.Set(i, j, entries[j])
			}
			bags[i], y[i] = sparse.NewVector(entries), math.Copysign(1, x.At(i, 0)+rng.NormFloat64())
		}
		y[m] = math.NaN()
		objective := func(w []float64) float64 {
			sum := floats.Dot(w, w) / (2 * c)
			for i := range m {
				sum += math.Log(1+math.Exp(-y[i]*floats.Dot(w, x.RawRowView(i)))) / float64(m)
			}
			return sum
		}
		least, err := optimize.Minimize(optimize.Problem{Func: objective}, make([]float64, d), nil, &optimize.NelderMead{})
		if err != nil {
			t.Skip(err)
		}
		for _, rows := range []Rows{Dense(x), Sparse(bags, d)} {
			w, err := Fit(context.Background(), rng, rows, y, rng.Perm(m), c)
			if err != nil {
				t.Fatal(err)
			}
			if got := objective(w); !(got <= least.F+1e-6) {
				t.Fatalf("%T: the objective is %g, and can be %g", rows, got, least.F)
			}
		}
	})
}

func TestFitSaysWhenItGivesUp(t *testing.T) {
	x := Dense(mat.NewDense(2, 1, []float64{1, math.NaN()}))
	if _, err := Fit(t.Context(), seed.Rand(1, "fit"), x, []float64{1, -1}, []int{0, 1}, 1); !errors.Is(err, ErrNotConverged) {
		t.Errorf("got %v", err)
	}
}
