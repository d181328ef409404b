package generators

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/linalg"
)

// RademacherVectors returns a random vector of entries ±1/√dims for each word.
//
// Like every sensing matrix here, it has a row for each word, as a [WordTable]
// has: it is the transpose of the A in b = Ax. Both sizes must be positive.
func RademacherVectors(rng *rand.Rand, words, dims int) *mat.Dense {
	size := 1 / math.Sqrt(float64(dims))
	var quads [16][4]float64 // the entries that each four random bits give
	for i := range 64 {
		quads[i/4][i%4] = size * float64(1-2*(i/4>>(i%4)&1))
	}
	vectors := linalg.New(words, dims)
	for entries := range slices.Chunk(vectors.RawMatrix().Data, 64) {
		random := rng.Uint64()
		for ; len(entries) >= 4; entries, random = entries[4:], random>>4 {
			*(*[4]float64)(entries) = quads[random&15]
		}
		copy(entries, quads[random&15][:])
	}
	return vectors
}

// GaussianVectors returns a random vector of N(0, 1/dims) entries for each word.
func GaussianVectors(rng *rand.Rand, words, dims int) *mat.Dense {
	size, data := 1/math.Sqrt(float64(dims)), make([]float64, words*dims)
	for i := range data {
		data[i] = size * rng.NormFloat64()
	}
	return mat.NewDense(words, dims, data)
}

// HadamardVectors returns a partial Hadamard matrix: each word has a column of
// Sylvester's least matrix with enough of them, cut to the same random dims of
// its rows and scaled to length 1. At small sizes, it is far nearer to an
// isometry than independent entries are.
func HadamardVectors(rng *rand.Rand, words, dims int) *mat.Dense {
	order := 1 << bits.Len(uint(max(words, dims)-1))
	rows, size := rng.Perm(order), 1/math.Sqrt(float64(dims))
	m := mat.NewDense(words, dims, nil)
	m.Apply(func(word, i int, _ float64) float64 {
		return size * float64(1-2*(bits.OnesCount(uint(word&rows[i]))%2))
	}, m)
	return m
}

// SensingMatrices is the rapid generator of Rademacher, Gaussian and partial
// Hadamard matrices, of up to maxWords words and maxDims dimensions.
func SensingMatrices(maxWords, maxDims int) *rapid.Generator[*mat.Dense] {
	families := []func(*rand.Rand, int, int) *mat.Dense{RademacherVectors, GaussianVectors, HadamardVectors}
	return seededDraws(func(t *rapid.T, rng *rand.Rand) (*mat.Dense, error) {
		draw := families[rapid.IntRange(0, len(families)-1).Draw(t, "family")]
		words, dims := rapid.IntRange(1, maxWords).Draw(t, "words"), rapid.IntRange(1, maxDims).Draw(t, "dims")
		return draw(rng, words, dims), nil
	})
}
