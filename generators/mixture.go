package generators

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/stats/seed"
)

// A Mixture is a recipe for a labelled set of Gaussian classes in Dims dimensions.
type Mixture struct {
	Dims    int
	Classes []Class
	// Degrees, if it is not zero, makes the rows Student t: each row's offset
	// from its mean is divided by its own √(χ²/Degrees). Such rows have heavy
	// tails and do not concentrate, so they serve as a control.
	Degrees int
}

// A Class is one part of a [Mixture].
type Class struct {
	Rows int
	// Mean holds the first entries of the mean. The others are 0.
	Mean       []float64
	Covariance Covariance
}

// PaperMixture returns the mixture of Figure 2 of Couillet et al., with n rows
// in p dimensions: N(μ, I) and N(−μ, T) in equal parts, where Tij = 0.4^|i − j|
// and μ has the given norm along the first axis. The paper's norm is 4.
func PaperMixture(n, p int, norm float64) Mixture {
	return Mixture{Dims: p, Classes: []Class{
		{Rows: n / 2, Mean: []float64{norm}},
		{Rows: n - n/2, Mean: []float64{-norm}, Covariance: Covariance{Shape: Toeplitz, Param: 0.4}},
	}}
}

// Sample draws a set, whose X is a [*mat.Dense]. The classes follow one
// another, with the labels "0", "1" and so on.
func (m Mixture) Sample(rng *rand.Rand) (*Set, error) {
	n, err := m.rows()
	if err != nil {
		return nil, err
	}
	x, labels := mat.NewDense(n, m.Dims, nil), make([]string, 0, n)
	chi := distuv.ChiSquared{K: float64(m.Degrees), Src: rng}
	for a, c := range m.Classes {
		colour := c.Covariance.colour(m.Dims)
		for range c.Rows {
			row := x.RawRowView(len(labels))
			for j := range row {
				row[j] = rng.NormFloat64()
			}
			colour(row)
			if m.Degrees > 0 {
				floats.Scale(math.Sqrt(chi.K/chi.Rand()), row)
			}
			floats.Add(row[:len(c.Mean)], c.Mean)
			labels = append(labels, strconv.Itoa(a))
		}
	}
	name := "Gaussian mixture"
	if m.Degrees > 0 {
		name = "Student t mixture"
	}
	return &Set{Name: name, X: x, Labels: labels}, nil
}

// rows validates the recipe, and returns its number of rows.
func (m Mixture) rows() (n int, err error) {
	if len(m.Classes) == 0 {
		return 0, errors.New("a mixture needs a class")
	}
	if m.Degrees < 0 {
		return 0, fmt.Errorf("degrees of freedom must be positive, not %d", m.Degrees)
	}
	for a, c := range m.Classes {
		if err := c.Covariance.validate(m.Dims); err != nil {
			return 0, fmt.Errorf("class %d: %w", a, err)
		}
		if c.Rows < 1 {
			return 0, fmt.Errorf("class %d must have at least 1 row, not %d", a, c.Rows)
		}
		if len(c.Mean) > m.Dims {
			return 0, fmt.Errorf("class %d has a mean of %d entries in %d dimensions", a, len(c.Mean), m.Dims)
		}
		if !(floats.Norm(c.Mean, 1) < math.Inf(1)) {
			return 0, fmt.Errorf("class %d has a mean that is not finite", a)
		}
		n += c.Rows
	}
	return n, nil
}

// Mixtures is the rapid generator of recipes: 1 to 4 Gaussian classes of 20 to
// 100 rows, in 8 to 128 dimensions, each with a mean along an axis of its own.
func Mixtures() *rapid.Generator[Mixture] {
	return rapid.Custom(func(t *rapid.T) Mixture {
		m := Mixture{Dims: 8 * rapid.IntRange(1, 16).Draw(t, "dims/8")}
		for a := range rapid.IntRange(1, 4).Draw(t, "classes") {
			mean := make([]float64, a+1)
			mean[a] = float64(rapid.IntRange(0, 8).Draw(t, "2‖μ‖")) / 2
			m.Classes = append(m.Classes, Class{
				Rows: 10 * rapid.IntRange(2, 10).Draw(t, "rows/10"), Mean: mean,
				Covariance: Covariances().Draw(t, "covariance"),
			})
		}
		return m
	})
}

// GaussianSets is the rapid generator of samples of [Mixtures].
func GaussianSets() *rapid.Generator[*Set] {
	return seededDraws(func(t *rapid.T, rng *rand.Rand) (*Set, error) {
		return Mixtures().Draw(t, "mixture").Sample(rng)
	})
}

// StudentSets is the rapid generator of samples of [Mixtures] with Student t
// rows of 3 to 10 degrees of freedom.
func StudentSets() *rapid.Generator[*Set] {
	return seededDraws(func(t *rapid.T, rng *rand.Rand) (*Set, error) {
		m := Mixtures().Draw(t, "mixture")
		m.Degrees = rapid.IntRange(3, 10).Draw(t, "degrees")
		return m.Sample(rng)
	})
}

// String gives a set's name and size, which is how it stands in a counterexample.
func (s *Set) String() string {
	if s.X == nil {
		return s.Name
	}
	n, p := s.X.Dims()
	return fmt.Sprintf("%s, %d × %d", s.Name, n, p)
}

// seededDraws makes a rapid generator of a function that needs a random stream.
// Rapid's own numbers lean to small values, so it draws only the stream's seed.
// That takes four of them, since one alone is 0 about one time in ten.
func seededDraws[T any](draw func(*rapid.T, *rand.Rand) (T, error)) *rapid.Generator[T] {
	return rapid.Custom(func(t *rapid.T) T {
		v, err := draw(t, seed.Rand(0, "generator", rapid.SliceOfN(rapid.Int(), 4, 4).Draw(t, "seed")...))
		if err != nil {
			t.Fatal(err)
		}
		return v
	})
}
