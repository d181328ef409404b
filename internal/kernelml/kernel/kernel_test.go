package kernel

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/testenv"
)

func TestKernelsAgreeWithTheirDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, p := rapid.IntRange(2, 40).Draw(t, "n"), rapid.IntRange(1, 30).Draw(t, "p")
		x := testenv.Gaussian(rapid.Uint64().Draw(t, "seed"), n, p)
		x.Scale(1/math.Sqrt(float64(p)), x)
		d, rbf, quadratic := mat.NewDense(n, n, nil), mat.NewDense(n, n, nil), mat.NewDense(n, n, nil)
		SquaredDistances(d, x)
		RBF(rbf, d, 3)
		Quadratic(quadratic, d, 2, 5, -1, 4)
		worst := LargestDeviation(d, 2)
		var under float64
		for i := range n {
			for j := range i {
				want := math.Pow(floats.Distance(x.RawRowView(i), x.RawRowView(j), 2), 2)
				got := []float64{d.At(j, i), rbf.At(i, j), quadratic.At(i, j)}
				if !floats.EqualApprox(got, []float64{want, math.Exp(-want / 6), 5 - (want - 2) + 2*(want-2)*(want-2)}, 1e-10) {
					t.Fatalf("pair %d, %d at %g: %v", i, j, want, got)
				}
				if math.Abs(want-2) > worst.Size+1e-10 {
					t.Fatalf("pair %d, %d is further from τ than %+v", i, j, worst)
				}
				if d.At(i, j) < 2 {
					under++
				}
			}
		}
		if got, want := NewLaw(d).At(2), under/float64(n*(n-1)/2); math.Abs(got-want) > 1e-6 {
			t.Fatalf("law at 2 is %g, want %g", got, want)
		}
	})
}

func TestBinsEncloseTheirValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := rapid.Float64Range(0.001, 63).Draw(t, "t")
		if b := Bin(v); !(Edge(b-1) <= v && v < Edge(b) && Edge(b) < 1.0005*v) {
			t.Fatalf("%g is in the bin from %g to %g", v, Edge(b-1), Edge(b))
		}
	})
}

func TestClusterIgnoresTheSign(t *testing.T) {
	class := []int{0, 0, 1, 1}
	for _, v := range [][]float64{{-1, 2, 3, 4}, {1, -2, -3, -4}} {
		if got := Cluster(v, class); got != 0.75 {
			t.Errorf("Cluster(%v) = %g, want 0.75", v, got)
		}
	}
}
