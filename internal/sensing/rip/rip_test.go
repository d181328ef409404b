package rip_test

import (
	"context"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/sensing/rip"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// distortion is that of some columns, by gonum's eigenvalues.
func distortion(columns *mat.Dense, subset []int) float64 {
	gram := mat.NewSymDense(len(subset), nil)
	for i, a := range subset {
		for j, b := range subset {
			gram.SetSym(i, j, floats.Dot(columns.RawRowView(a), columns.RawRowView(b)))
		}
	}
	var eigen mat.EigenSym
	eigen.Factorize(gram, false)
	values := eigen.Values(nil)
	return max(floats.Max(values)-1, 1-floats.Min(values))
}

func TestExactAndItsLowerBound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		columns := generators.SensingMatrices(10, 16).Draw(t, "columns")
		v, _ := columns.Dims()
		k, want := rapid.IntRange(1, v).Draw(t, "k"), 0.0
		for _, subset := range combin.Combinations(v, k) {
			want = max(want, distortion(columns, subset))
		}
		if got, err := rip.Exact(columns, k); err != nil || math.Abs(got-want) > 1e-9 {
			t.Fatalf("δ%d is %g (%v), want %g", k, got, err, want)
		}
		bound, subset, err := rip.LowerBound(columns, k, 0)
		if err != nil || len(subset) != k || bound > want+1e-9 || math.Abs(bound-distortion(columns, subset)) > 1e-9 {
			t.Fatalf("the lower bound is %g on %v (%v), and δ%d is %g", bound, subset, err, k, want)
		}
	})
}

func TestExactRefusesLargeSizes(t *testing.T) {
	for _, k := range []int{0, 10, 201} {
		if _, err := rip.Exact(mat.NewDense(200, 3, nil), k); err == nil {
			t.Errorf("k = %d: no error", k)
		}
	}
}

func TestSearchFindsAPlantedCluster(t *testing.T) {
	columns := generators.RademacherVectors(seed.Rand(1, "planted"), 300, 100)
	for _, j := range []int{50, 120, 299} {
		floats.ScaleTo(columns.RawRowView(j), -1, columns.RawRowView(7))
	}
	if bound, subset, err := rip.LowerBound(columns, 4, 7); err != nil || math.Abs(bound-3) > 1e-9 {
		t.Errorf("got %g on %v (%v), want 3", bound, subset, err)
	}
}

func TestClosest(t *testing.T) {
	for _, v := range []int{2, 384, 385, 800} {
		columns := generators.GaussianVectors(seed.Rand(1, "closest", v), v, 7)
		pairs, err := rip.Closest(context.Background(), columns, nil)
		if err != nil || len(pairs) != v-1 {
			t.Fatalf("%d pairs of %d columns: %v", len(pairs), v, err)
		}
		var top rip.Pair
		for i, got := range pairs {
			want := rip.Pair{Second: i + 1}
			for j := range i + 1 {
				if c := math.Abs(floats.Dot(columns.RawRowView(j), columns.RawRowView(i+1))); c > want.Product {
					want.First, want.Product = j, c
				}
			}
			if got.First != want.First || got.Second != want.Second || math.Abs(got.Product-want.Product) > 1e-12 {
				t.Fatalf("got %v, want %v", got, want)
			}
			if got.Product > top.Product {
				top = got
			}
		}
		if got := rip.Coherence(pairs); got != top {
			t.Errorf("the coherence is %v, want %v", got, top)
		}
	}
}
