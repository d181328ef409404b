package linalg

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestPackedAgreesWithGonum(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	random := func(rows, cols int) *mat.Dense {
		m := mat.NewDense(rows, cols, nil)
		m.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, m)
		return m
	}
	for _, size := range [][3]int{{1, 1, 1}, {5, 255, 17}, {97, 257, 31}, {12, 513, 16}} {
		a, b, got := random(size[0], size[1]), random(size[2], size[1]).T(), random(size[0], size[2])
		var want mat.Dense
		want.Mul(a, b)
		if Pack(b).Mul(got, a); !mat.EqualApprox(got, &want, 1e-11) {
			t.Errorf("size %v: the products differ", size)
		}
	}
}
