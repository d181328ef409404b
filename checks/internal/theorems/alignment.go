package theorems

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/lssvm"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/theory"
)

var _ = check.Register(prove.Theorem("universality/alignment",
	check.Doc{
		Claim: "The kernel's second eigenvector lines up with the labels as far as random matrix theory says, and no further.",
		Method: "This is Figure 4 of Couillet et al. For classes N(±μ, I), with θ = ‖μ‖² and c = p/n, the squared cosine " +
			"between the eigenvector and the labels, and the accuracy of splitting by its sign, are\n\n" +
			"\tζ = (θ² − c)/(θ² + θ)  and  Φ(√(ζ/(1 − ζ)))\n\n" +
			"if θ > √c. Below that threshold, ζ is 0. Both sides are tried on kernel matrices. The controls are the classical " +
			"limit c = 0, above and below. Within 10% of the threshold, and for the alignment's standard deviation from set to set, " +
			"n is a million: the Gram matrix is drawn in its tridiagonal form, which has the same law. That deviation falls as 1/√n, " +
			"and a control rejects the rate 1/√(np), which the paper's Remark 1 gives for many statistics but does not claim for all.",
		Tolerance: "2.4% of the alignment and of its deviation, and 1 point of accuracy. The bias is of order 1/n, " +
			"under 1% here. Below the threshold the alignment is about 1/(n(1 − θ/√c)²), and 0.02 is allowed, or 0.002 at a million rows.",
		Failure: "The eigenvector or the formula is wrong. Near the threshold, a PASS is for very large sets only.",
	},
	prove.Claim[mixtureCase]{Name: "gaussian", Cases: spikeCases(288, 3, 4, 5), Count: 96, Try: eigenvectorAlignment},
	prove.Claim[mixtureCase]{Name: "below the threshold", Cases: spikeCases(256, 0.4, 0.25), Count: 12, Try: noAlignment},
	prove.Claim[float64]{Name: "near the threshold", Cases: rapid.SampledFrom([]float64{1, 0.25, 4}), Count: 48, Try: nearThreshold},
	prove.Claim[int]{Name: "fluctuation", Cases: rapid.SampledFrom([]int{1 << 20, 1 << 21}), Count: 64, Try: alignmentFluctuation},
))

// spikeCases have θ at one of the given multiples of its threshold.
func spikeCases(n int, multiples ...float64) *rapid.Generator[mixtureCase] {
	return rapid.Custom(func(t *rapid.T) mixtureCase {
		c := drawFrom(t, "c", 2, 1, 0.5)
		theta := math.Sqrt(c) * drawFrom(t, "θ/√c", multiples...)
		return mixtureCase{n: n, p: int(c * float64(n)), norm: math.Sqrt(theta), bandwidth: drawFrom(t, "σ²", 1, 2, 4.0)}
	})
}

func (s mixtureCase) spike() theory.Spike {
	return theory.Spike{Theta: s.norm * s.norm, N: s.n, P: s.p}
}

// classical is the limit of a spike for p/n = 0.
func classical(s theory.Spike) theory.Spike { return theory.Spike{Theta: s.Theta, N: s.N} }

// clustering returns the alignment and the accuracy of the kernel's second
// eigenvector. It turns the squared distances t into the kernel matrix.
func (s mixtureCase) clustering(t *mat.Dense, class []int) (alignment, accuracy float64, err error) {
	kernel.RBF(t, t, s.bandwidth)
	_, vectors, err := kernel.Leading(t, 2)
	if err != nil {
		return 0, 0, err
	}
	v := vectors.RawRowView(1)
	return math.Pow(linalg.Dot(v, lssvm.Signs(class)), 2) / float64(s.n), kernel.Cluster(v, class), nil
}

func eigenvectorAlignment(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
	set, err := s.sample(rng)
	if err != nil {
		return nil, err
	}
	alignment, accuracy, err := s.clustering(set.squaredDistances(), set.class)
	f := prove.Ratio("the alignment", alignment, s.spike().Alignment(), detects5).Pooled()
	return []prove.Figure{
		f, f.Control("limit for c = 0", classical(s.spike()).Alignment()),
		prove.Near("the accuracy", accuracy, s.spike().Accuracy(), 0.01).Pooled(),
	}, err
}

func noAlignment(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
	set, err := s.sample(rng)
	if err != nil {
		return nil, err
	}
	alignment, _, err := s.clustering(set.squaredDistances(), set.class)
	f := prove.Near("the alignment", alignment, s.spike().Alignment(), 0.02).Pooled()
	return []prove.Figure{f, f.Control("no threshold", classical(s.spike()).Alignment())}, err
}

func spikeAt(n int, c, multiple float64) theory.Spike {
	return theory.Spike{Theta: multiple * math.Sqrt(c), N: n, P: int(c * float64(n))}
}

func nearThreshold(_ context.Context, c float64, rng *rand.Rand) ([]prove.Figure, error) {
	below, above := spikeAt(1<<20, c, 0.9), spikeAt(1<<20, c, 1.1)
	return []prove.Figure{
		prove.Near("the alignment below", tridiagonalAlignment(below, 200, rng), below.Alignment(), 0.002).Pooled(),
		prove.Ratio("the alignment above", tridiagonalAlignment(above, 80, rng), above.Alignment(), detects5).Pooled(),
	}, nil
}

// alignmentFluctuation tries three spikes, so that the length of the sample's
// mean gap and its direction each lead in some.
func alignmentFluctuation(_ context.Context, n int, rng *rand.Rand) (figures []prove.Figure, _ error) {
	alignments := make([]float64, 256)
	for _, s := range []theory.Spike{spikeAt(n, 0.25, 1.5), spikeAt(n, 4, 1.5), spikeAt(n, 2, 4)} {
		for i := range alignments {
			alignments[i] = tridiagonalAlignment(s, 14, rng)
		}
		f := prove.Ratio(fmt.Sprintf("the deviation at θ = %.2g", s.Theta), stat.StdDev(alignments, nil), s.AlignmentError(), detects5).Pooled()
		// The rate of Remark 1, from a size at which it agrees.
		figures = append(figures, f, f.Control("1/√(np)", s.AlignmentError()*math.Sqrt(float64(1<<18)/float64(n))))
	}
	return figures, nil
}

// tridiagonalAlignment draws the alignment of the leading eigenvector of XXᵀ.
//
// Golub–Kahan steps from the vector of labels turn X into a bidiagonal matrix
// of independent χ variables, with only the first noncentral (Dumitriu and
// Edelman, 2002). The alignment is the square of the eigenvector's first entry.
// Above the threshold its entries fall by √c/θ a step, so a few steps are enough.
func tridiagonalAlignment(s theory.Spike, steps int, rng *rand.Rand) float64 {
	diagonal, beside := make([]float64, steps), make([]float64, steps)
	signal := math.Sqrt(float64(s.N)*s.Theta) + rng.NormFloat64()
	across, down := signal*signal+chiSquared(s.P-1, rng), 0.0
	for i := range steps {
		diagonal[i] = across + down
		down = chiSquared(s.N-1-i, rng)
		beside[i] = math.Sqrt(across * down)
		across = chiSquared(s.P-1-i, rng)
	}
	values := slices.Clone(diagonal)
	if !(gonum.Implementation{}).Dsterf(steps, values, slices.Clone(beside)) {
		return math.NaN()
	}
	// From the last entry back: ratio is v[i]/v[i−1], and length the sum of the squares from v[i−1] on, over v[i−1]².
	ratio, length := 0.0, 1.0
	for i := steps - 1; i > 0; i-- {
		ratio = beside[i-1] / (values[steps-1] - diagonal[i] - beside[i]*ratio)
		length = 1 + ratio*ratio*length
	}
	return 1 / length
}
