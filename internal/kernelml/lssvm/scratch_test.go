package lssvm

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/testenv"
)

func TestLowerTriangleInPlaceGivesTheSameScores(t *testing.T) {
	const n = 130
	x, y := testenv.Gaussian(1, n, 40), make([]float64, n)
	x.Scale(1/math.Sqrt(40), x)
	for i := range y {
		y[i] = float64(2*(i%2) - 1)
	}
	// By quadrature, by Cholesky's method, and by LU for a kernel that grows with distance.
	for _, c := range []struct{ gamma, bandwidth float64 }{{1, 1}, {1000, 1}, {1000, -1}} {
		whole, scratch := mat.NewDense(n, n, nil), Scratch{Dense: mat.NewDense(n, n, nil)}
		kernel.SquaredDistances(whole, x)
		kernel.RBF(whole, whole, c.bandwidth)
		scratch.Refill = func() {
			kernel.LowerDistances(scratch.Dense, x)
			kernel.LowerRBF(scratch.Dense, scratch.Dense, c.bandwidth)
			for i := range n {
				floats.AddConst(math.NaN(), scratch.RawRowView(i)[i+1:])
			}
		}
		scratch.Refill()
		want, err := LeaveOneOut(whole, y, c.gamma)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := LeaveOneOut(scratch, y, c.gamma); err != nil || !floats.EqualApprox(got, want, 1e-9) {
			t.Errorf("%+v: the scores differ (%v)", c, err)
		}
	}
}
