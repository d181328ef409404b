package theory

import (
	"math"
	"testing"
)

// In one dimension, three-point Gauss–Hermite quadrature gives the mean of a
// quadratic kernel exactly.
func TestReversalClosesTheGap(t *testing.T) {
	const gap, tau = 1.3, 2.4
	c := [2]float64{0.5, 1.7}
	ratio := Moments{
		MeanGap: gap * gap, Trace: c, Square: [2]float64{c[0] * c[0], c[1] * c[1]},
		Cross: c[0] * c[1], Along: [2]float64{gap * gap * c[0], gap * gap * c[1]},
	}.Reversal(tau)
	mean := func(shift, variance float64) float64 {
		f := func(d float64) float64 { return ratio*(d*d-tau) + (d*d-tau)*(d*d-tau)/2 }
		step := math.Sqrt(3 * variance)
		return (f(shift-step) + 4*f(shift) + f(shift+step)) / 6
	}
	if got := mean(0, 2*c[0]) + mean(0, 2*c[1]) - 2*mean(gap, c[0]+c[1]); math.Abs(got) > 1e-12 {
		t.Errorf("at the ratio %g the gap is %g, want 0", ratio, got)
	}
}
