package report

import "testing"

// A gauge is the verdict rule as a picture, and must agree with it.
func TestGaugeAgreesWithTheVerdict(t *testing.T) {
	for _, c := range []struct {
		e, half, tolerance float64
		starts, ends       bool // Beyond the tolerance.
	}{
		{0.05, 0.01, 0.1, false, false}, {0.1, 0.02, 0.1, false, true}, {0.15, 0.01, 0.1, true, true},
		{50, 1, 0.1, true, true}, {0, 0, 0, false, false}, {1e-9, 0, 0, true, true},
	} {
		g := resultGauge(result("a/b", c.e, c.half, c.tolerance))
		if g.Interval.From > g.Zone.To != c.starts || g.Interval.To > g.Zone.To != c.ends || !(g.Interval.To <= 100) {
			t.Errorf("%+v is drawn as %+v", c, *g)
		}
	}
}
