package generators_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/stats/seed"
)

func TestCovarianceMatrices(t *testing.T) {
	for c, want := range map[generators.Covariance][]float64{
		{}: {1, 0, 0, 0, 1, 0, 0, 0, 1},
		{Shape: generators.Toeplitz, Param: -0.5, Scale: 2}: {2, -1, 0.5, -1, 2, -1, 0.5, -1, 2},
		{Shape: generators.Spiked, Param: 3}:                {4, 0, 0, 0, 1, 0, 0, 0, 1},
		{Shape: generators.PowerLaw, Param: 1}:              {18.0 / 11, 0, 0, 0, 9.0 / 11, 0, 0, 0, 6.0 / 11},
	} {
		if got, err := c.Matrix(3); err != nil || !mat.EqualApprox(got, mat.NewDense(3, 3, want), 1e-14) {
			t.Errorf("%v: got %v, %v", c, got, err)
		}
	}
}

func TestMixtureHasItsMoments(t *testing.T) {
	const rows, dims = 4000, 5
	rapid.Check(t, func(t *rapid.T) {
		c := generators.Covariances().Draw(t, "covariance")
		c.Scale = rapid.SampledFrom([]float64{0, 0.25, 9}).Draw(t, "scale")
		m := generators.Mixture{Dims: dims, Classes: []generators.Class{{Rows: 1}, {Rows: rows, Mean: []float64{3, -2}, Covariance: c}}}
		s, err := m.Sample(seed.Rand(rapid.Uint64().Draw(t, "seed"), "moments"))
		if err != nil {
			t.Fatal(err)
		}
		want, err := c.Matrix(dims)
		if err != nil {
			t.Fatal(err)
		}
		x := s.X.(*mat.Dense).Slice(1, rows+1, 0, dims)
		var got mat.SymDense
		stat.CovarianceMatrix(&got, x, nil)
		// Six standard errors each, for 2,000 comparisons.
		for i, mean := range []float64{3, -2, 0, 0, 0} {
			if m := stat.Mean(mat.Col(nil, i, x), nil); math.Abs(m-mean) > 6*math.Sqrt(want.At(i, i)/rows) {
				t.Fatalf("mean %d is %g, not %g", i, m, mean)
			}
			for j := range i + 1 {
				if math.Abs(got.At(i, j)-want.At(i, j)) > 6*math.Sqrt(2*want.At(i, i)*want.At(j, j)/rows) {
					t.Fatalf("covariance %d, %d is %g, not %g", i, j, got.At(i, j), want.At(i, j))
				}
			}
		}
	})
}

func TestMixtureLabelsAndSeed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := generators.Mixtures().Draw(t, "mixture")
		var labels []string
		for a, c := range m.Classes {
			labels = append(labels, slices.Repeat([]string{strconv.Itoa(a)}, c.Rows)...)
		}
		var sets [3]*generators.Set
		for i, s := range []uint64{1, 1, 2} {
			var err error
			if sets[i], err = m.Sample(seed.Rand(s, "")); err != nil {
				t.Fatal(err)
			}
		}
		if n, p := sets[0].X.Dims(); n != len(labels) || p != m.Dims || !slices.Equal(sets[0].Labels, labels) {
			t.Fatalf("%d × %d, with labels %v", n, p, sets[0].Labels)
		}
		if !mat.Equal(sets[0].X, sets[1].X) || mat.Equal(sets[0].X, sets[2].X) {
			t.Fatal("the rows do not follow the seed")
		}
	})
}

func TestStudentRowsHaveHeavyTails(t *testing.T) {
	// With 3 degrees, 5.77% of entries lie beyond ±3, against 0.27% of normal ones.
	const rows = 40000
	s, err := generators.Mixture{Dims: 1, Degrees: 3, Classes: []generators.Class{{Rows: rows}}}.Sample(seed.Rand(1, "t"))
	if err != nil {
		t.Fatal(err)
	}
	far := slices.DeleteFunc(mat.Col(nil, 0, s.X), func(x float64) bool { return math.Abs(x) < 3 })
	if share := float64(len(far)) / rows; math.Abs(share-0.0577) > 0.006 { // 5 standard errors
		t.Errorf("%g of the entries lie beyond ±3", share)
	}
}

func TestBadMixtures(t *testing.T) {
	one := func(c generators.Covariance) []generators.Class { return []generators.Class{{Rows: 2, Covariance: c}} }
	for want, m := range map[string]generators.Mixture{
		"needs a class":    {Dims: 2},
		"dimension":        {Classes: one(generators.Covariance{})},
		"degrees":          {Dims: 2, Degrees: -1, Classes: one(generators.Covariance{})},
		"at least 1 row":   generators.PaperMixture(1, 4, 1),
		"mean of 3":        {Dims: 2, Classes: []generators.Class{{Rows: 2, Mean: []float64{1, 2, 3}}}},
		"not finite":       generators.PaperMixture(4, 4, math.NaN()),
		"between −1 and 1": {Dims: 2, Classes: one(generators.Covariance{Shape: generators.Toeplitz, Param: 1})},
		"spiked(NaN)":      {Dims: 2, Classes: one(generators.Covariance{Shape: generators.Spiked, Param: math.NaN()})},
		"scale":            {Dims: 2, Classes: one(generators.Covariance{Scale: -1})},
		"shape 9":          {Dims: 2, Classes: one(generators.Covariance{Shape: 9})},
	} {
		if _, err := m.Sample(seed.Rand(1, "")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
