package stats

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"
)

func TestKSAgreesWithGonum(t *testing.T) {
	tied := rapid.SliceOfN(rapid.Map(rapid.IntRange(0, 9), func(i int) float64 { return float64(i) }), 1, 30)
	rapid.Check(t, func(t *rapid.T) {
		a, b := tied.Draw(t, "a"), tied.Draw(t, "b")
		slices.Sort(a)
		slices.Sort(b)
		if got, want := KS(a, b), stat.KolmogorovSmirnov(a, nil, b, nil); math.Abs(got-want) > 1e-12 {
			t.Fatalf("got %g, want %g", got, want)
		}
	})
}

func TestKnownValues(t *testing.T) {
	for name, c := range map[string][2]float64{
		"KSLaw":     {KSLaw([]float64{0.1, 0.2, 0.9}, func(x float64) float64 { return x }), 2.0/3 - 0.2},
		"DKW":       {DKW(100), 0.16276},
		"Student":   {Student(19), 2.8784 * math.Sqrt(20.0/19)},
		"Jackknife": {Jackknife([]float64{2.5, 2, 1.5}), 1 / math.Sqrt(3)}, // the mean of 1, 2, 3
	} {
		if math.Abs(c[0]-c[1]) > 1e-4 {
			t.Errorf("%s = %g, want %g", name, c[0], c[1])
		}
	}
}

func TestWilsonCovers(t *testing.T) {
	for _, share := range []float64{0.02, 0.3, 0.5, 0.97} {
		law, covered := distuv.Binomial{N: 400, P: share}, 0.0
		for k := range 401 {
			if e := Wilson(float64(k)/400, 400); e.Low <= share && share <= e.High {
				covered += law.Prob(float64(k))
			}
		}
		if covered < 0.98 || covered > 0.996 {
			t.Errorf("at %g, the 99%% interval covers %g", share, covered)
		}
	}
}

func TestAnAccuracyWithFewErrorsIsCovered(t *testing.T) {
	for _, n := range []float64{100, 500, 2000} {
		for expected := 0.02; expected < 20; expected *= 1.05 {
			law, covered := distuv.Binomial{N: n, P: expected / n}, 0.0
			for wrong := 0.0; wrong <= 60; wrong++ {
				if e := LeaveOneOutShare(1-wrong/n, n); e.Low <= 1-law.P && 1-law.P <= e.High {
					covered += law.Prob(wrong)
				}
			}
			if covered < 0.98 {
				t.Errorf("%.2f wrong rows of %g: the interval covers %.3f", expected, n, covered)
			}
		}
	}
}

func TestEstimatesCarryEveryValueInTheirInterval(t *testing.T) {
	number := rapid.Float64Range(-3, 3)
	rapid.Check(t, func(t *rapid.T) {
		points := rapid.SliceOfN(number, 3, 3).Draw(t, "points")
		slices.Sort(points)
		x, e, other := points[1], Estimate{points[0], points[0], points[2]}, number.Draw(t, "other")
		for want, got := range map[float64]Estimate{
			math.Abs(x): e.Abs(), max(0, other-x): e.Shortfall(other), x - other: e.Minus(other), max(x, other): e.Max(Around(other, 0)),
		} {
			if want < got.Low || want > got.High {
				t.Fatalf("%g is outside %+v", want, got)
			}
		}
	})
}
