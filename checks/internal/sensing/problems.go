package sensing

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/sensing/sparse"
)

// A flaw is a way in which real word vectors are harder than random ones.
type flaw string

const (
	plain      flaw = "independent columns"
	sharedPart flaw = "a shared direction"
	nearCopies flaw = "near-copies"
	repeats    flaw = "repeated columns"
	lowRank    flaw = "low rank"
	narrowCone flaw = "a narrow cone of uneven lengths"
)

type problemCase struct {
	sensingCase
	flaw flaw
	// scale is the length of x, and unit that of the longest columns.
	scale, unit float64
}

func (c problemCase) String() string {
	return fmt.Sprintf("%v, %s, ‖x‖ = %g, columns of length %g", c.sensingCase, c.flaw, c.scale, c.unit)
}

// problemCases have up to 640 columns, since the solvers take a few hundred at a time.
func problemCases(flaws ...flaw) *rapid.Generator[problemCase] {
	return rapid.Custom(func(t *rapid.T) problemCase {
		dims := rapid.SampledFrom([]int{4, 8, 12, 16}).Draw(t, "dims")
		words, k := dims*rapid.SampledFrom([]int{3, 10, 40}).Draw(t, "words/dims"), dims/4*rapid.IntRange(1, 3).Draw(t, "4k/dims")
		return problemCase{
			sensingCase{gaussianFamily, dims, words, k},
			rapid.SampledFrom(flaws).Draw(t, "flaw"), rapid.SampledFrom([]float64{1, 1e-6, 1e6}).Draw(t, "scale"),
			rapid.SampledFrom([]float64{1, 1e-50, 1e50}).Draw(t, "unit"), // beyond float32, in which the columns are screened
		}
	})
}

// problems returns a matrix with the case's flaw, and some signals.
func (c problemCase) problems(rng *rand.Rand, count int, signed bool) (*mat.Dense, []sparse.Vector) {
	columns := c.draw(rng)
	for j := range c.words {
		switch column, earlier := columns.RawRowView(j), columns.RawRowView(j/2); c.flaw {
		case sharedPart:
			floats.AddConst(2/math.Sqrt(float64(c.dims)), column)
		case narrowCone:
			floats.AddConst(4/math.Sqrt(float64(c.dims)), column)
		case nearCopies:
			floats.AddScaledTo(column, earlier, []float64{1, 1e-3}[j%2], column)
		case repeats:
			copy(column, columns.RawRowView(j-j%2))
		case lowRank:
			copy(column[c.dims/2:], column[:c.dims/2])
		}
	}
	toUnitLength(columns).Scale(c.unit, columns)
	if c.flaw == narrowCone { // a short column is taken late, and drives several weights to 0 at once
		for j := range c.words {
			floats.Scale(math.Pow(100, -rng.Float64()), columns.RawRowView(j))
		}
	}
	signals := c.signals(rng, count, signed)
	for _, x := range signals {
		floats.Scale(c.scale, x.Value)
	}
	return columns, signals
}
