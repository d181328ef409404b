package outlier

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/internal/testenv"
)

const rows, dims = 400, 128

// cone returns unit rows whose cosines are about a half.
func cone() *mat.Dense {
	x := testenv.Gaussian(1, rows, dims)
	for i := range rows {
		row := x.RawRowView(i)
		floats.AddConst(1, row)
		floats.Scale(1/floats.Norm(row, 2), row)
	}
	return x
}

func sketchesOf(t *testing.T, x mat.Matrix) *sketch.Table {
	t.Helper()
	drawn, err := summary.Of(t.Context(), summary.Table{X: x}, summary.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return drawn.Sketches
}

func TestOddLengths(t *testing.T) {
	for _, c := range []struct {
		name           string
		spread, factor float64
		odd            []int
	}{
		{"equal, one 4% off", 0, 1.04, nil}, {"equal, one 6% off", 0, 0.94, []int{7}},
		{"varied, one 10 times", 0.3, 10, nil}, {"varied, one 100 times", 0.3, 100, []int{7}},
	} {
		x, rng := cone(), seed.Rand(1, "norms")
		for i := range rows {
			factor := math.Exp(c.spread * rng.NormFloat64())
			if i == 7 {
				factor = c.factor
			}
			floats.Scale(factor, x.RawRowView(i))
		}
		l := sketchesOf(t, x)
		if got := l.Rows(FitNorms(l).OddIn(l)); !slices.Equal(got, c.odd) {
			t.Errorf("%s: rows %v are odd", c.name, got)
		}
	}
}

// copied makes the last rows copies of others, with some noise in each value.
func copied(count int, source func(k int) int, noise float64) *mat.Dense {
	x, g := cone(), testenv.Gaussian(2, count, dims)
	for k := range count {
		floats.AddScaledTo(x.RawRowView(rows-1-k), x.RawRowView(source(k)), noise, g.RawRowView(k))
	}
	return x
}

func TestOneVectorIsFoundUpToRounding(t *testing.T) {
	first := func(int) int { return 0 }
	if got := Commonest(sketchesOf(t, copied(19, first, 1e-4)), 5); len(got) != 1 || len(got[0]) != 20 {
		t.Errorf("found %v", got)
	}
	if got := Commonest(sketchesOf(t, copied(19, first, 1e-2)), 5); len(got) > 0 {
		t.Errorf("paraphrases are one vector: %v", got)
	}
}

func TestNearCopiesAreFound(t *testing.T) {
	const count = 50
	l := sketchesOf(t, copied(count, func(k int) int { return k }, 1e-2))
	got, err := FindCopies(t.Context(), l, rows*rows)
	if err != nil || len(got.Probed) != rows || got.Chance > 0.02 {
		t.Fatalf("%d rows, chance %g, error %v", len(got.Probed), got.Chance, err)
	}
	for k, i := range got.Probed {
		if row := int(l.At(i).Row); (row < count || row >= rows-count) && (got.Of[k] == sketch.None || int(l.At(got.Of[k]).Row) != rows-1-row) {
			t.Errorf("row %d is a copy of %d", i, got.Of[k])
		}
	}
	if got.Count() > 2*count+rows/50 {
		t.Errorf("%d rows have a copy", got.Count())
	}
}

func TestStraysStandOutOnlyFromACone(t *testing.T) {
	x, random := cone(), testenv.Gaussian(2, rows, dims)
	x.SetRow(3, random.RawRowView(0))
	x.SetRow(9, random.RawRowView(1))
	if c := NewCloud(rowsOf(x)); !slices.Equal(c.Outliers, []int{3, 9}) || c.Power(seed.Rand(1, "power")) < 0.9 || len(c.Among(cone())) > 0 {
		t.Errorf("in a cone, rows %v are outliers", c.Outliers)
	}
	if c := NewCloud(rowsOf(random)); len(c.Outliers) > 0 || c.Power(seed.Rand(1, "power")) > 0.1 {
		t.Errorf("among random rows, %v are outliers", c.Outliers)
	}
}

func TestCosinesOfRowsWiderThanAStrip(t *testing.T) {
	x := rowsOf(testenv.Gaussian(3, 5, 2*stripColumns+7))
	want := mat.NewDense(len(x), len(x), nil)
	want.Apply(func(i, j int, _ float64) float64 {
		return floats.Dot(x[i], x[j]) / floats.Norm(x[i], 2) / floats.Norm(x[j], 2)
	}, want)
	floats.Scale(1e200, x[0])
	floats.Scale(1e-200, x[1])
	all := directionsOf(x)
	if !mat.EqualApprox(cosinesWithin(all), want, 1e-12) || !mat.EqualApprox(cosinesBetween(all[:2], all), want.Slice(0, 2, 0, len(x)), 1e-12) {
		t.Error("the cosines are not those of the whole rows")
	}
}
