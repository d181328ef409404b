package theory_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/lssvm"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/theory"
)

// spikeDistances calls do with the squared distances of each of some sets.
func spikeDistances(s theory.Spike, sets int, do func(t *mat.Dense, class []int)) {
	model := twoClasses{dims: s.P, gap: 2 * math.Sqrt(s.Theta), variances: [2][2]float64{{1, 1}, {1, 1}}}
	rng, t := seed.Rand(*simulationSeed, "spike"), mat.NewDense(s.N, s.N, nil)
	for range sets {
		x, class := model.sample(rng, s.N/2, s.N/2)
		kernel.SquaredDistances(t, x)
		do(t, class)
	}
}

func TestAlignmentAgainstSimulation(t *testing.T) {
	s := theory.Spike{Theta: 3.5, N: 100, P: 200}
	var alignments, accuracies []float64
	spikeDistances(s, 150, func(k *mat.Dense, class []int) {
		kernel.RBF(k, k, 2)
		_, vectors, err := kernel.Leading(k, 2)
		if err != nil {
			t.Fatal(err)
		}
		v := vectors.RawRowView(1)
		alignments = append(alignments, math.Pow(linalg.Dot(v, lssvm.Signs(class)), 2)/float64(s.N))
		accuracies = append(accuracies, kernel.Cluster(v, class))
	})
	// The standard errors are 0.8%, 0.3% and 7%, and 100 rows leave a bias as large.
	assertRatio(t, "the alignment", stat.Mean(alignments, nil), s.Alignment(), 0.05)
	assertRatio(t, "the accuracy", stat.Mean(accuracies, nil), s.Accuracy(), 0.02)
	assertRatio(t, "the alignment's spread", stat.StdDev(alignments, nil), s.AlignmentError(), 0.4)
}

func TestNoAlignmentBelowTheTransition(t *testing.T) {
	if s := (theory.Spike{Theta: 1.4, N: 100, P: 200}); s.Alignment() != 0 || s.Accuracy() != 0.5 {
		t.Errorf("alignment %g, accuracy %g", s.Alignment(), s.Accuracy())
	}
}

// A simulation fixes a standard deviation to a few per cent only. Here the
// eigenvalue equation is solved numerically on the Marchenko–Pastur density,
// and the alignment is differentiated by the weight of m on each eigenvalue.
func TestAlignmentErrorAgainstPerturbation(t *testing.T) {
	s := theory.Spike{Theta: 1.6, N: 1000, P: 600}
	const nodes, c, step = 40, 0.6, 1e-5
	spectrum, density := make([]float64, nodes), make([]float64, nodes)
	for i := range spectrum {
		angle := math.Pi * (float64(i) + 0.5) / nodes
		spectrum[i] = 1 + c + 2*math.Sqrt(c)*math.Cos(angle)
		density[i] = 2 * math.Pow(math.Sin(angle), 2) / (nodes * spectrum[i])
	}
	alignment := func(node int, extra float64) float64 {
		resolvent := func(lambda, power float64) float64 {
			sum := extra * math.Pow(lambda-spectrum[node], -power)
			for i, weight := range density {
				sum += (s.Theta + c) * weight * math.Pow(lambda-spectrum[i], -power)
			}
			return sum
		}
		lambda := spectrum[0] + 0.1
		for range 30 {
			lambda += (resolvent(lambda, 1) - 1) / resolvent(lambda, 2)
		}
		return 1 / (lambda * resolvent(lambda, 2))
	}
	assertRatio(t, "the alignment", alignment(0, 0), s.Alignment(), 1e-6)

	slopes := make([]float64, nodes)
	for i := range slopes {
		slopes[i] = (alignment(i, step) - alignment(i, -step)) / (2 * step)
	}
	mean, variance := stat.PopMeanVariance(slopes, density)
	// N‖m‖² is non-central χ² with P degrees, and each of the P squared entries of m is a χ² with one.
	lengthVariance := 2 * (float64(s.P) + 2*float64(s.N)*s.Theta) / float64(s.N*s.N)
	entry := (s.Theta + c) / float64(s.P)
	assertRatio(t, "the spread", math.Sqrt(mean*mean*lengthVariance+float64(s.P)*2*entry*entry*variance), s.AlignmentError(), 1e-4)
}

func TestNeighbourAccuracyAgainstSimulation(t *testing.T) {
	const sets = 60
	s, right := theory.Spike{Theta: 3, N: 200, P: 200}, 0.0
	spikeDistances(s, sets, func(d *mat.Dense, class []int) {
		for i, a := range class {
			d.Set(i, i, math.Inf(1))
			if class[floats.MinIdx(d.RawRowView(i))] == a {
				right++
			}
		}
	})
	// The standard error is 0.6%, and the formula is an approximation, good to 3%.
	assertRatio(t, "the accuracy", right/float64(sets*s.N), s.NeighbourAccuracy(), 0.06)
}
