package linalg

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

func TestEachKernelSubstitutes(t *testing.T) {
	for _, k := range append(available(), emulated) {
		t.Run(k.name, rapid.MakeCheck(func(t *rapid.T) {
			n, shape := min(substituted, sizes.Draw(t, "n")), rapid.SampledFrom([]triangle{lower, unitLower, upper}).Draw(t, "shape")
			given, meant := viewOf(operand(t, n, n)), mat.NewDense(n, n, nil)
			for i := range n {
				for j := range n {
					switch entry := given.at(i, j); {
					case i == j && shape == unitLower:
						meant.Set(i, j, 1)
					case i == j:
						*entry = 1 + math.Abs(*entry)
						meant.Set(i, j, *entry)
					case (j > i) == (shape == upper):
						*entry /= float64(n)
						meant.Set(i, j, *entry)
					default:
						*entry = math.NaN() // which must not be read
					}
				}
			}
			b := operand(t, n, sizes.Draw(t, "cols"))
			right := banded(t, b)
			want := mat.DenseCopyOf(b)
			k.substitute(given, right, shape)
			near(t, "T·T⁻¹b", product(meant, b), want, 1e-12)
		}))
	}
}
