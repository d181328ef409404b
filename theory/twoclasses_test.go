package theory_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/theory"
)

var simulationSeed = flag.Uint64("simulation.seed", 1, "the seed of the simulations of two Gaussian classes")

// twoClasses are Gaussian classes with diagonal covariances, whose means are
// gap apart along the first axis. variances[a] holds class a's variance on the
// even and on the odd axes.
type twoClasses struct {
	dims      int
	gap       float64
	variances [2][2]float64
}

// sample returns rows x/√p, the first class's first.
func (m twoClasses) sample(rng *rand.Rand, n1, n2 int) (x *mat.Dense, class []int) {
	x, class = mat.NewDense(n1+n2, m.dims, nil), make([]int, n1+n2)
	p := float64(m.dims)
	for i := range class {
		if i >= n1 {
			class[i] = 1
		}
		row, v := x.RawRowView(i), m.variances[class[i]]
		sd := [2]float64{math.Sqrt(v[0] / p), math.Sqrt(v[1] / p)}
		for j := range row {
			row[j] = sd[j%2] * rng.NormFloat64()
		}
		row[0] += (float64(class[i]) - 0.5) * m.gap / math.Sqrt(p)
	}
	return x, class
}

func (m twoClasses) moments() theory.Moments {
	p, v := float64(m.dims), m.variances
	out := theory.Moments{MeanGap: m.gap * m.gap / p, Cross: (v[0][0]*v[1][0] + v[0][1]*v[1][1]) / (2 * p)}
	for a := range v {
		out.Trace[a] = (v[a][0] + v[a][1]) / 2
		out.Square[a] = (v[a][0]*v[a][0] + v[a][1]*v[a][1]) / (2 * p)
		out.Along[a] = out.MeanGap * v[a][0] / p
	}
	return out
}

// assertRatio fails unless the measured figure is within a share of the predicted one.
func assertRatio(t *testing.T, what string, measured, predicted, share float64) {
	t.Helper()
	if off := math.Abs(measured/predicted - 1); !(off <= share) {
		t.Errorf("%s is %.4g, and the formula gives %.4g", what, measured, predicted)
	} else {
		t.Logf("%s: %.2f of the tolerance", what, off/share)
	}
}
