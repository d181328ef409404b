package theory_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/embedverify/theory"
)

// TestTransitionAgainstQuadrature integrates the squared distance from a normal
// vector to the scaled subdifferential of ‖x‖₁, and searches for the best scale.
func TestTransitionAgainstQuadrature(t *testing.T) {
	for _, c := range []struct {
		k, v        int
		nonNegative bool
	}{{1, 1000000, false}, {10, 200, false}, {10, 200, true}, {70, 100, false}, {70, 100, true}} {
		moments := func(tau float64) (mean, variance float64) {
			power := func(n, from, to float64) float64 {
				return quad.Fixed(func(g float64) float64 { return math.Pow(g-tau, n) * distuv.UnitNormal.Prob(g) }, from, to, 60, nil, 1)
			}
			add := func(count int, second, fourth float64) {
				mean, variance = mean+float64(count)*second, variance+float64(count)*(fourth-second*second)
			}
			add(c.k, power(2, -10, 10), power(4, -10, 10))
			if second, fourth := power(2, tau, 12), power(4, tau, 12); c.nonNegative {
				add(c.v-c.k, second, fourth)
			} else {
				add(c.v-c.k, 2*second, 2*fourth)
			}
			return mean, variance
		}
		low, high := 0.0, 8.0
		for high-low > 1e-6 {
			left, _ := moments((2*low + high) / 3)
			if right, _ := moments((low + 2*high) / 3); left < right {
				high = (low + 2*high) / 3
			} else {
				low = (2*low + high) / 3
			}
		}
		mean, variance := moments(low)
		got, width := theory.RecoveryTransition(c.k, c.v, c.nonNegative), math.Sqrt(variance-2*mean)
		if !(math.Abs(got.Dimension-mean) < 1e-6 && math.Abs(got.Width-width) < 1e-4) {
			t.Errorf("%+v: got %+v, want %g and %g", c, got, mean, width)
		}
	}
}

// Donoho and Tanner's weak thresholds: from V/2 dimensions, k may be 0.385 of
// that, or 0.558 of it for non-negative signals.
func TestTransitionAgainstPublishedThresholds(t *testing.T) {
	for k, nonNegative := range map[int]bool{385: false, 558: true} {
		if got := theory.RecoveryTransition(k, 2000, nonNegative).Dimension; math.Abs(got-1000) > 2 {
			t.Errorf("k = %d: got %g dimensions, want 1000", k, got)
		}
	}
}

func TestTransitionChance(t *testing.T) {
	tr := theory.RecoveryTransition(20, 500, false)
	tr.Dimension, tr.Width = 100, 10
	for d, want := range map[int]float64{80: 0.02275, 100: 0.5, 110: 0.84134} {
		if got := tr.Chance(d); math.Abs(got-want) > 1e-5 {
			t.Errorf("d = %d: got %g, want %g", d, got, want)
		}
	}
	full := theory.RecoveryTransition(9, 10, false)
	if below, at := full.Chance(9), full.Chance(10); !(below < 0.5) || at != 1 {
		t.Errorf("9 entries of 10: got %g from 9 dimensions and %g from 10", below, at)
	}
	if got := theory.RecoveryTransition(0, 10, false); got.Dimension != 0 || got.Chance(1) != 1 {
		t.Errorf("the zero signal: got %+v", got)
	}
	if got := theory.RecoveryTransition(10, 10, false); math.Abs(got.Dimension-10) > 1e-9 || got.Width > 1e-6 || got.Chance(9) != 0 {
		t.Errorf("a dense signal: got %+v", got)
	}
}
