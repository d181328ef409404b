package moments

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/testenv"
)

// The classes are N(0, I) and N(2e₁, 4I), with more dimensions than rows, where
// the plain estimates are off by a factor of several.
func TestEstimatesAreUnbiased(t *testing.T) {
	const p, first, second, trials = 30, 10, 16, 4000
	want := []float64{4, p, 4 * p, p, 16 * p, 4 * p, 4, 16}
	got := make([][]float64, len(want))
	class := make([]int, first+second)
	for trial := range uint64(trials) {
		x := testenv.Gaussian(trial, first+second, p)
		for i := first; i < first+second; i++ {
			class[i] = 1
			for j := range p {
				x.Set(i, j, 2*x.At(i, j))
			}
			x.Set(i, 0, x.At(i, 0)+2)
		}
		m := Estimate(x, class)
		for k, v := range []float64{m.MeanGap, m.Trace[0], m.Trace[1], m.Square[0], m.Square[1], m.Cross, m.Along[0], m.Along[1]} {
			got[k] = append(got[k], v)
		}
	}
	for k, values := range got {
		mean, sd := stat.MeanStdDev(values, nil)
		// 4.5 standard errors: one of eight means strays so far 1 time in 18,000.
		if math.Abs(mean-want[k]) > 4.5*sd/math.Sqrt(trials) {
			t.Errorf("moment %d has mean %g, want %g", k, mean, want[k])
		}
	}
}
