package predict

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/internal/stats/seed"
)

// gaussianPilot draws N(0, I) against N(gap·e1, I), in the classes "a" and "b".
func gaussianPilot(stream uint64, sizes [2]int, p int, gap float64) *generators.Set {
	rng, x := seed.Rand(stream, "pilot"), mat.NewDense(sizes[0]+sizes[1], p, nil)
	x.Apply(func(i, j int, _ float64) float64 {
		if i >= sizes[0] && j == 0 {
			return gap + rng.NormFloat64()
		}
		return rng.NormFloat64()
	}, x)
	return &generators.Set{Name: "pilot", X: x, Labels: append(slices.Repeat([]string{"a"}, sizes[0]), slices.Repeat([]string{"b"}, sizes[1])...)}
}

func predictions(t rapid.TB, set *generators.Set, grid Grid) (forecasts []check.Measure, warnings string) {
	t.Helper()
	out, err := Accuracy(context.Background(), check.Settings{Seed: 1, Twins: 5}, set, grid)
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(out.Measures, func(m check.Measure) bool { return m.ID != "predict/accuracy" }), strings.Join(out.Warnings, "\n")
}

func oneClassifier(size int, gamma, bandwidth float64) Grid {
	return Grid{TrainSizes: []int{size}, Gammas: []float64{gamma}, Bandwidths: []float64{bandwidth}}
}

// With a wide kernel and small γ the classifier scores a row by its product with
// Δμ̂, so its accuracy is known: Φ(g²/2√(g² + 4p/n)), for a gap g.
func TestPredictCoversAKnownLearningCurve(t *testing.T) {
	const p, gap, pilots = 60, 1.6, 30
	grid := Grid{TrainSizes: []int{20, 200, 20000}, Gammas: []float64{1}, Bandwidths: []float64{100}}
	missed, bias := 0, make([]float64, len(grid.TrainSizes))
	for k := range uint64(pilots) {
		forecasts, _ := predictions(t, gaussianPilot(k, [2]int{100, 100}, p, gap), grid)
		for i, m := range forecasts {
			want := distuv.UnitNormal.CDF(gap * gap / (2 * math.Sqrt(gap*gap+4*p/float64(m.TrainSize))))
			if bias[i] += (m.Value - want) / pilots; want < *m.Low || want > *m.High {
				missed++
			}
		}
	}
	// One forecast is off by about 3 points, so the mean of 30 by 0.6.
	if missed > 4 || slices.Max(bias) > 0.02 || slices.Min(bias) < -0.02 {
		t.Errorf("%d of %d intervals miss, and the biases are %.3f", missed, 3*pilots, bias)
	}
}

func TestPredictSeesClassesThatNoHyperplaneSeparates(t *testing.T) {
	set := gaussianPilot(1, [2]int{100, 100}, 40, 0)
	second := set.X.(*mat.Dense).Slice(100, 200, 0, 40).(*mat.Dense)
	second.Scale(1.5, second)
	forecasts, _ := predictions(t, set, Grid{TrainSizes: []int{400}, Gammas: []float64{100}, Bandwidths: []float64{1, 1000}})
	if curved, flat := forecasts[0], forecasts[1]; *curved.Low < 0.8 || flat.Value > 0.65 {
		t.Errorf("a curved kernel is forecast at least %.3f and a flat one %.3f", *curved.Low, flat.Value)
	}
}

func TestPredictSearchesOnlyTheAxesLeftOut(t *testing.T) {
	set := gaussianPilot(1, [2]int{70, 40}, 10, 2)
	curve, _ := predictions(t, set, Grid{})
	var sizes []int
	for _, m := range curve {
		sizes = append(sizes, m.TrainSize)
		alone, _ := predictions(t, set, oneClassifier(m.TrainSize, m.Gamma, m.Bandwidth))
		if len(alone) != 1 || alone[0].Value != m.Value || *alone[0].Threshold != *m.Threshold {
			t.Errorf("the search gave %+v, and that classifier alone %+v", m, alone)
		}
	}
	if diff := cmp.Diff([]int{50, 100, 200, 500, 1000}, sizes); diff != "" {
		t.Errorf("sizes (-want +got):\n%s", diff)
	}
	got, _ := predictions(t, set, Grid{TrainSizes: []int{90, 90}, Gammas: []float64{7, 2}})
	if len(got) != 2 || got[0].Gamma != 2 || got[1].Gamma != 7 {
		t.Errorf("two values of γ gave %+v", got)
	}
}

func TestPredictWarns(t *testing.T) {
	sound := gaussianPilot(1, [2]int{150, 150}, 50, 2)
	scaled, three := gaussianPilot(1, [2]int{150, 150}, 50, 2), gaussianPilot(1, [2]int{150, 150}, 50, 2)
	scaled.X.(*mat.Dense).Apply(func(i, _ int, v float64) float64 { return v * float64(1+4*(i%2)) }, scaled.X)
	copy(three.Labels, slices.Repeat([]string{"c"}, 30))
	if _, warnings := predictions(t, sound, oneClassifier(600, 10, 1)); warnings != "" {
		t.Errorf("Gaussian rows drew the warnings %q", warnings)
	}
	for want, set := range map[string]*generators.Set{
		"less sure":      scaled,
		"of 3 classes":   three,
		"does not show ": gaussianPilot(1, [2]int{200, 100}, 50, 0),
	} {
		if _, warnings := predictions(t, set, oneClassifier(600, 10, 1)); !strings.Contains(warnings, want) {
			t.Errorf("the warnings are %q, want one with %q", warnings, want)
		}
	}
	forecasts, warnings := predictions(t, gaussianPilot(1, [2]int{30, 30}, 200, 3), oneClassifier(100000, 1000, 1))
	if !strings.Contains(warnings, "too small") || *forecasts[0].High != 1 {
		t.Errorf("a pilot of 60 rows bounds 100,000 at %g, with the warnings %q", *forecasts[0].High, warnings)
	}
}

func TestPredictRefuses(t *testing.T) {
	set := gaussianPilot(1, [2]int{30, 30}, 5, 2)
	simplex := mat.NewDense(60, 60, nil)
	for i := range 60 {
		simplex.Set(i, i, 1)
	}
	for want, c := range map[string]struct {
		set  *generators.Set
		grid Grid
	}{
		"without a labelled set":  {},
		"give --labels":           {set: &generators.Set{X: set.X}},
		"two classes of 20":       {set: gaussianPilot(1, [2]int{60, 19}, 5, 2)},
		"same score":              {set: &generators.Set{X: simplex, Labels: set.Labels}},
		"train-size must be from": {set, oneClassifier(9, 1, 1)},
		"gamma must be from":      {set, oneClassifier(10, math.NaN(), 1)},
		"bandwidth must be from":  {set, oneClassifier(10, 1, 0)},
		"takes no gamma":          {set, Grid{Gammas: []float64{1}, Classifier: Logistic}},
		"classifier must be":      {set, Grid{Classifier: "forest"}},
		"at most 32":              {set, Grid{Gammas: slices.Repeat([]float64{1}, 33)}},
	} {
		if _, err := Accuracy(t.Context(), check.Settings{}, c.set, c.grid); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Accuracy(ctx, check.Settings{Progress: func(string, int, int) { cancel() }}, set, Grid{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gave the error %v", err)
	}
	cancel()
}

func TestPredictIsSoundAtEveryLimitAndIgnoresTheUnit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sizes := [2]int{rapid.IntRange(20, 50).Draw(t, "first"), rapid.IntRange(20, 50).Draw(t, "second")}
		set := gaussianPilot(rapid.Uint64().Draw(t, "seed"), sizes, rapid.IntRange(1, 120).Draw(t, "p"), rapid.SampledFrom([]float64{0, 2, 50}).Draw(t, "gap"))
		grid := oneClassifier(
			rapid.SampledFrom([]int{minTrainSize, 41, sizes[0] + sizes[1], 1000, maxTrainSize}).Draw(t, "size"),
			rapid.SampledFrom([]float64{minGamma, 1, 1000, maxGamma}).Draw(t, "gamma"),
			rapid.SampledFrom([]float64{minBandwidth, 1, maxBandwidth}).Draw(t, "bandwidth"))
		if grid.Gammas[0] == minGamma && grid.Bandwidths[0] == minBandwidth {
			t.Skip("rounding may decide the scores, which is refused")
		}
		forecasts, _ := predictions(t, set, grid)
		if len(forecasts) != 1 {
			t.Fatalf("got %d forecasts", len(forecasts))
		}
		m := forecasts[0]
		if !slices.IsSorted([]float64{0.5, *m.Low, m.Value, *m.High, 1}) || *m.Low == 1 || !stats.Finite(*m.Threshold) {
			t.Fatalf("got %g [%g, %g] at threshold %g", m.Value, *m.Low, *m.High, *m.Threshold)
		}
		set.X.(*mat.Dense).Scale(1e-7/3, set.X)
		if scaled, _ := predictions(t, set, grid); math.Abs(scaled[0].Value-m.Value) > 1e-3 {
			t.Fatalf("in another unit the forecast is %g, not %g", scaled[0].Value, m.Value)
		}
	})
}

func TestForecastIntervalOfANearlyPerfectClassifierReachesOne(t *testing.T) {
	if e := forecastInterval(0.9999, 1, 0, 500); e.High != 1 || e.Low < 0.97 || e.Low > 0.99 {
		t.Errorf("got %+v, want about 0.985 to 1", e)
	}
}
