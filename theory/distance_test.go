package theory_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/theory"
)

// chernoffTail returns the two-sided tail bound at t that a bound on the
// cumulant function gives, by searching λ in (0, limit).
func chernoffTail(t, limit float64, cumulant func(lambda float64) float64) float64 {
	least := 0.0
	for _, lambda := range floats.Span(make([]float64, 20000), 0, 0.9999*limit) {
		least = min(least, cumulant(lambda)-lambda*t)
	}
	return 2 * math.Exp(least)
}

// A bound that is too wide is still true, so each is also compared with the
// Chernoff bound that it comes from.
func TestLipschitzDeviation(t *testing.T) {
	const l = 3
	for _, chance := range []float64{0.1, 1e-3, 1e-9} {
		d := theory.LipschitzDeviation(l, chance)
		if exact := 2 * (distuv.Normal{Sigma: l}).CDF(-d); !(exact <= chance) {
			t.Errorf("a linear function passes %g with chance %g, not %g", d, exact, chance)
		}
		gaussian := func(lambda float64) float64 { return lambda * lambda * l * l / 2 }
		assertRatio(t, "the Chernoff bound", chernoffTail(d, 5, gaussian), chance, 1e-3)
	}
}

func TestSquaredDistanceDeviation(t *testing.T) {
	const dims, norm = 12, 0.3 // the squared distance is norm·χ²
	law, chi := theory.SquaredDistance{Mean: dims * norm, Variance: 2 * dims * norm * norm}, distuv.ChiSquared{K: dims}
	for _, chance := range []float64{0.1, 1e-3, 1e-9} {
		d := law.Deviation(norm, chance)
		if exact := chi.Survival(dims+d/norm) + chi.CDF(max(0, dims-d/norm)); !(exact <= chance) {
			t.Errorf("χ² passes %g with chance %g, not %g", d, exact, chance)
		}
		subGamma := func(lambda float64) float64 { return law.Variance * lambda * lambda / (2 - 4*norm*lambda) }
		assertRatio(t, "the Chernoff bound", chernoffTail(d, 0.5/norm, subGamma), chance, 1e-3)
	}
}

func TestDistancesAgainstSimulation(t *testing.T) {
	// Every term of the variance between the classes is over a tenth of it.
	const pairs = 20000
	model, rng := twoClasses{dims: 30, gap: 4, variances: [2][2]float64{{1, 0.8}, {1.4, 1}}}, seed.Rand(*simulationSeed, "distances")
	x, _ := model.sample(rng, 2*pairs, 2*pairs)
	for _, c := range [][2]int{{0, 0}, {1, 1}, {0, 1}} {
		squared, plain := make([]float64, pairs), make([]float64, pairs)
		for i := range plain {
			plain[i] = floats.Distance(x.RawRowView(2*(c[0]*pairs+i)), x.RawRowView(2*(c[1]*pairs+i)+1), 2)
			squared[i] = plain[i] * plain[i]
		}
		// A mean has a standard error of 0.2%, and a variance 1.1%. The root's law is 1% off in 30 dimensions.
		law := model.moments().Between(c[0], c[1])
		assertRatio(t, "the squares' mean", stat.Mean(squared, nil), law.Mean, 0.01)
		assertRatio(t, "the squares' variance", stat.Variance(squared, nil), law.Variance, 0.055)
		assertRatio(t, "the mean", stat.Mean(plain, nil), law.Root().Mu, 0.015)
		assertRatio(t, "the variance", stat.Variance(plain, nil), law.Root().Variance(), 0.07)
	}
}

func TestTauIsTheMeanSquaredDistance(t *testing.T) {
	model := twoClasses{dims: 200, variances: [2][2]float64{{1, 1}, {3, 3}}}
	x, _ := model.sample(seed.Rand(*simulationSeed, "tau"), 150, 50)
	d, traces := mat.NewDense(200, 200, nil), model.moments().Trace
	kernel.SquaredDistances(d, x)
	// The standard error is 0.8%.
	assertRatio(t, "τ", mat.Sum(d)/(200*199), theory.Tau(traces[:], []int{150, 50}), 0.04)
}

// On rows of one length, P is a constant, and the diagonal of K − W shows the shift.
func TestKernelIsNoisePlusAConstant(t *testing.T) {
	const n, tau, bandwidth = 12, 3.0, 1.5
	x, _ := twoClasses{dims: 20000, variances: [2][2]float64{{1, 1}, {1, 1}}}.sample(seed.Rand(*simulationSeed, "noise"), n, 0)
	for i := range n {
		floats.Scale(math.Sqrt(tau/2)/floats.Norm(x.RawRowView(i), 2), x.RawRowView(i))
	}
	k, f := mat.NewDense(n, n, nil), theory.RBF(tau, bandwidth)
	kernel.SquaredDistances(k, x)
	kernel.RBF(k, k, bandwidth)
	gain, shift := f.Noise(tau)
	linalg.Gemm(-gain, x, x.T(), 1, k)
	for i := range n {
		k.Set(i, i, k.At(i, i)-shift)
	}
	// Off the diagonal W is about 3e-3, and the second-order term 1e-5.
	if off := max(mat.Max(k)-f.F, f.F-mat.Min(k)); !(off < 3e-4) {
		t.Errorf("K − W is %g from f(τ)", off)
	}
}
