package linalg

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

// No row is very near the span of those before it, but the first two nearly cancel, and what is left is nearly the third.
func TestRowsThatAreNearlyDependentByTurnsBecomeOrthonormal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng, n := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), rapid.IntRange(3, 40).Draw(t, "rows")
		a := New(n, 100)
		a.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, a)
		floats.AddScaledTo(a.RawRowView(2), a.RawRowView(1), 0.005, a.RawRowView(2))
		floats.AddScaledTo(a.RawRowView(1), a.RawRowView(0), 0.005, a.RawRowView(1))
		if err := Orthonormalize(a); err != nil {
			t.Fatal(err)
		}
		gap := Mul(a, a.T())
		for i := range n {
			gap.Set(i, i, gap.At(i, i)-1)
		}
		if size := mat.Norm(gap, 2); size > 1e-10 {
			t.Fatalf("QQᵀ is %g from the identity", size)
		}
	})
}
