package movement

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/testenv"
)

func sketchesOf(t *testing.T, x mat.Matrix) *sketch.Table {
	t.Helper()
	drawn, err := summary.Of(t.Context(), summary.Table{X: x}, summary.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return drawn.Sketches
}

func TestOnlyWhatRoundingCannotExplainIsAMove(t *testing.T) {
	const n, p = 300, 100
	x, noise := testenv.Gaussian(1, n, p), testenv.Gaussian(2, n, p)
	was := sketchesOf(t, x)
	for _, c := range []struct {
		name    string
		options Options
		// Every value has this noise, is scaled, and is rounded if codes is set. Rows 10 and 20 have more noise, or another norm.
		noise, scale, more, stretch float64
		codes                       bool
		moved                       int
	}{
		{"unchanged", Options{}, 0, 1, 0, 1, false, 0},
		{"another processor", Options{}, 0.01, 1, 0, 1, false, 0},
		{"rescaled", Options{}, 0, 1e-20, 0, 1, false, 0},
		{"eight bits", Options{}, 0, 20, 0, 1, true, 0},
		{"four bits", Options{}, 0, 1.5, 0, 1, true, n},
		{"two rows at a cosine of 0.995", Options{}, 0, 1, 0.1, 1, false, 2},
		{"two rows among eight-bit codes", Options{}, 0, 20, 0.1, 1, true, 2},
		{"two rows longer", Options{}, 0, 1, 0, 1.05, false, 2},
		{"two rows longer, by direction", Options{Directions: true}, 0, 1, 0, 10, false, 0},
		{"two rows not finite", Options{}, 0, 1, 0, math.NaN(), false, 2},
		{"all rows", Options{}, 0.1, 1, 0, 1, false, n},
		{"all rows, by outliers", Options{Outliers: true}, 0.1, 1, 0, 1, false, 0},
		{"two outliers", Options{Outliers: true}, 0.1, 1, 1, 1, false, 2},
	} {
		var now mat.Dense
		now.Apply(func(i, j int, v float64) float64 {
			if v += c.noise * noise.At(i, j); i == 10 || i == 20 {
				v = c.stretch * (v + c.more*noise.At(i, j))
			}
			if c.codes {
				return math.Round(c.scale * v)
			}
			return c.scale * v
		}, x)
		got := Compare(sketch.Match(sketchesOf(t, &now), was), c.options)
		if len(got.Moved) != c.moved || c.moved == 2 && !slices.Equal(got.Now.Rows(got.Moved), []int{10, 20}) || got.Judged != n {
			t.Errorf("%s: %d of %d rows moved, want %d", c.name, len(got.Moved), got.Judged, c.moved)
		}
	}
}

func TestSignsMayFlipButNotLeaveTheirGrid(t *testing.T) {
	x, noise := testenv.Gaussian(1, 300, 256), testenv.Gaussian(2, 300, 256)
	x.Apply(func(_, _ int, v float64) float64 { return math.Copysign(1, v) }, x)
	was := sketchesOf(t, x)
	x.Set(10, 0, -x.At(10, 0))
	floats.AddScaled(x.RawRowView(20), 0.1, noise.RawRowView(20))
	if got := Compare(sketch.Match(sketchesOf(t, x), was), Options{}); !slices.Equal(got.Now.Rows(got.Moved), []int{20}) {
		t.Errorf("rows %v moved, want only row 20", got.Moved)
	}
}
