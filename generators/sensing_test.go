package generators_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/stats/seed"
)

func TestRandomVectorsAreIsotropic(t *testing.T) {
	const words, dims = 20000, 7
	rng := seed.Rand(1, "isotropic")
	for name, m := range map[string]*mat.Dense{
		"Rademacher": generators.RademacherVectors(rng, words, dims),
		"Gaussian":   generators.GaussianVectors(rng, words, dims),
	} {
		var moments mat.Dense
		moments.Mul(m.T(), m)
		moments.Scale(float64(dims)/words, &moments)
		identity := mat.NewDiagDense(dims, []float64{1, 1, 1, 1, 1, 1, 1})
		if !mat.EqualApprox(&moments, identity, 5*math.Sqrt(2.0/words)) { // 5 standard errors
			t.Errorf("%s: the second moments are\n%.2f", name, mat.Formatted(&moments))
		}
	}
}

func TestHadamardVectorsHaveOrthogonalDimensions(t *testing.T) {
	m := generators.HadamardVectors(seed.Rand(1, "hadamard"), 32, 24)
	var got mat.Dense
	got.Mul(m.T(), m)
	for i := range 24 {
		got.Set(i, i, got.At(i, i)-32.0/24)
	}
	if off := mat.Norm(&got, 2); off > 1e-12 {
		t.Errorf("AAᵀ is %g from a multiple of the identity", off)
	}
}

func TestNGramVectors(t *testing.T) {
	words := mat.NewDense(3, 4, []float64{1, 2, 3, 4, 0, 1, 0, 0, 1, 1, 0, -1})
	grams := [][]int{{0}, {0, 2}, {0, 1, 2}}
	for name, c := range map[string]struct {
		got  *mat.Dense
		want []float64
	}{
		"product":     {generators.ProductVectors(words, grams), []float64{1, 2, 3, 4, 2, 4, 0, -8, 0, 8, 0, 0}},
		"convolution": {generators.ConvolutionVectors(words, grams), []float64{1, 2, 3, 4, 3, 0, 1, 6, 6, 3, 0, 1}},
	} {
		if got := c.got.RawMatrix().Data; !floats.EqualApprox(got, c.want, 1e-12) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestZipfFollowsItsLaw(t *testing.T) {
	counts := make([]float64, 4)
	for _, document := range (generators.Zipf{Words: 4, Shortest: 1, Longest: 9}).Sample(seed.Rand(1, "zipf"), 10000) {
		for _, w := range document {
			counts[w]++
		}
	}
	for r, share := range []float64{0.48, 0.24, 0.16, 0.12} {
		if want := 50000 * share; math.Abs(counts[r]-want) > 7*math.Sqrt(want) { // 5 standard errors, as the lengths vary too
			t.Errorf("rank %d came %g times, want %g", r, counts[r], want)
		}
	}
}

func TestZipfDocumentsKeepTheirBounds(t *testing.T) {
	for _, document := range (generators.Zipf{Words: 3, Shortest: 2, Longest: 6}).Sample(seed.Rand(1, "zipf"), 100) {
		if len(document) < 2 || len(document) > 6 || slices.Min(document) < 0 || slices.Max(document) >= 3 {
			t.Errorf("got %v", document)
		}
	}
}
