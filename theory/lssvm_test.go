package theory_test

import (
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/lssvm"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/theory"
)

func TestRBFAgainstTheKernelMatrix(t *testing.T) {
	const tau, bandwidth = 2.5, 0.7
	f := func(x float64) float64 {
		k := mat.NewDense(1, 1, []float64{x})
		kernel.RBF(k, k, bandwidth)
		return k.At(0, 0)
	}
	got := theory.RBF(tau, bandwidth)
	assertRatio(t, "f(0)", f(0), got.F0, 1e-12)
	assertRatio(t, "f", f(tau), got.F, 1e-12)
	assertRatio(t, "f′", fd.Derivative(f, tau, &fd.Settings{Formula: fd.Central}), got.F1, 1e-6)
	assertRatio(t, "f″", fd.Derivative(f, tau, &fd.Settings{Formula: fd.Central2nd}), got.F2, 1e-4)
}

// simulatedScores trains classifiers with a quadratic kernel and a small γ, for
// which the closed form is nearly exact in a few dimensions. It returns the
// leave-one-out scores of each class, less their thresholds.
func simulatedScores(t *testing.T, model twoClasses, f1, f2 float64, sets int) (theory.LSSVM, [2][]float64) {
	t.Helper()
	l := theory.LSSVM{Moments: model.moments(), Kernel: theory.Kernel{F1: f1, F2: f2}, N1: 50, N2: 100, Gamma: 0.01}
	var margins [2][]float64
	rng, k := seed.Rand(*simulationSeed, t.Name()), mat.NewDense(150, 150, nil)
	for range sets {
		x, class := model.sample(rng, l.N1, l.N2)
		kernel.SquaredDistances(k, x)
		kernel.Quadratic(k, k, l.Moments.Trace[0]+l.Moments.Trace[1], 0, f1, f2)
		y := lssvm.Signs(class)
		scores, err := lssvm.LeaveOneOut(k, y, l.Gamma)
		if err != nil {
			t.Fatal(err)
		}
		for i, threshold := range lssvm.Thresholds(y) {
			margins[class[i]] = append(margins[class[i]], scores[i]-threshold)
		}
		assertRatio(t, "the mean score", stat.Mean(scores, nil), l.Threshold(), 0.02)
	}
	return l, margins
}

// In each of the tests below, one term leads the means and one the variances.
// The tolerances are about 5 standard errors, and a wrong term is off by far more.

func TestScoresWithAGapInMean(t *testing.T) {
	l, margins := simulatedScores(t, twoClasses{dims: 40, gap: 4, variances: [2][2]float64{{3, 0.5}, {1.5, 2}}}, -3, 0, 60)
	right := 0.0
	for a, law := range l.Scores() {
		mean, sd := stat.MeanStdDev(margins[a], nil)
		assertRatio(t, "the mean", mean, law.Mu-l.Threshold(), 0.12)
		assertRatio(t, "the standard deviation", sd, law.Sigma, 0.09)
		for _, margin := range margins[a] {
			if (margin > 0) == (a == 1) {
				right++
			}
		}
	}
	assertRatio(t, "the accuracy", right/(60*150), l.Accuracy(), 0.025)
}

func TestScoresWithNoSignal(t *testing.T) {
	l, margins := simulatedScores(t, twoClasses{dims: 100, variances: [2][2]float64{{3, 0.5}, {1.5, 2}}}, -3, 0, 60)
	for a, law := range l.Scores() {
		assertRatio(t, "the standard deviation", stat.StdDev(margins[a], nil), law.Sigma, 0.08)
	}
}

func TestScoresWithAGapInTrace(t *testing.T) {
	l, margins := simulatedScores(t, twoClasses{dims: 200, variances: [2][2]float64{{2, 2}, {4.5, 4.5}}}, 0, 0.3, 30)
	for a, law := range l.Scores() {
		mean, sd := stat.MeanStdDev(margins[a], nil)
		assertRatio(t, "the mean", mean, law.Mu-l.Threshold(), 0.08)
		assertRatio(t, "the standard deviation", sd, law.Sigma, 0.15)
	}
}

func TestScoresWithAGapInShape(t *testing.T) {
	l, margins := simulatedScores(t, twoClasses{dims: 30, variances: [2][2]float64{{3, 0.5}, {0.8, 2.7}}}, 0, 0.3, 60)
	laws := l.Scores()
	assertRatio(t, "the gap in mean score", stat.Mean(margins[1], nil)-stat.Mean(margins[0], nil), laws[1].Mu-laws[0].Mu, 0.12)
}
