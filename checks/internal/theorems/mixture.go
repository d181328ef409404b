package theorems

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/kernelml/kernel"
)

// A mixtureCase is the case that rapid draws for a theorem on mixtures. A field that
// a theorem has no use for stays zero, and is not printed.
type mixtureCase struct {
	n, p int
	// The means are norm·e1, −norm·e1 and, if there is a third class, norm·e2.
	norm       float64
	covariance [2]generators.Covariance
	// traceGap, if set, scales the second covariance by 1 + traceGap/√p.
	traceGap float64
	// spikeShare, if set, gives both classes an eigenvalue of that share of p.
	spikeShare float64
	// A third class has the identity for its covariance.
	third bool
	// share is the first of two classes' share of the rows. Zero is one half.
	share float64
	// depth is the number of layers that the rows go through, each p wide.
	depth      int
	activation generators.Activation

	// The kernel is RBF with this bandwidth σ². With none, it is the quadratic
	// of the paper's Figure 5, with f(τ) = 4, f′(τ) = slope and f″(τ) = 1.
	bandwidth, slope float64
	gamma            float64
}

func (s mixtureCase) String() string {
	parts := []string{fmt.Sprintf("n=%d p=%d ‖μ‖=%.3g C=%v,%v", s.n, s.p, s.norm, s.covariance[0], s.covariance[1])}
	add := func(used bool, format string, args ...any) {
		if used {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(s.traceGap != 0, "t=%g", s.traceGap)
	add(s.spikeShare != 0, "spike=%g·p", s.spikeShare)
	add(s.third, "classes=3")
	add(s.share != 0, "c1=%.3g", s.share)
	add(s.depth != 0, "layers=%d×%s", s.depth, s.activation)
	add(s.bandwidth != 0, "σ²=%g", s.bandwidth)
	add(s.slope != 0, "f′/f″=%g", s.slope)
	add(s.gamma != 0, "γ=%g", s.gamma)
	return strings.Join(parts, " ")
}

// paperCase is the mixture of the paper's Figure 2, with its kernel.
func paperCase(n, p int, norm float64) mixtureCase {
	s := mixtureCase{n: n, p: p, norm: norm, bandwidth: 1}
	s.covariance[1] = generators.PaperMixture(n, p, norm).Classes[1].Covariance
	return s
}

// drawFrom draws one of the values, and shrinks to the first.
func drawFrom[T any](t *rapid.T, label string, values ...T) T {
	return rapid.SampledFrom(values).Draw(t, label)
}

// drawClasses draws the means and covariances of two classes, in one of the given dimensions.
func drawClasses(t *rapid.T, dims ...int) mixtureCase {
	s := mixtureCase{p: drawFrom(t, "p", dims...), norm: drawFrom(t, "‖μ‖", 1, 0, 1.5, 2)}
	for a := range s.covariance {
		s.covariance[a] = generators.Covariances().Draw(t, "covariance")
	}
	return s
}

// withNetwork puts the rows of each case through a network.
func withNetwork(cases *rapid.Generator[mixtureCase]) *rapid.Generator[mixtureCase] {
	return rapid.Custom(func(t *rapid.T) mixtureCase {
		s := cases.Draw(t, "mixture")
		s.depth, s.activation = drawFrom(t, "depth", 1, 2), drawFrom(t, "activation", generators.ReLU, generators.Tanh)
		return s
	})
}

// grown returns the case with n and p both multiplied by factor.
func (s mixtureCase) grown(factor int) mixtureCase {
	s.n, s.p = factor*s.n, factor*s.p
	return s
}

func (s mixtureCase) mixture() generators.Mixture {
	classes := []generators.Class{
		{Rows: int(math.Round(cmp.Or(s.share, 0.5) * float64(s.n))), Mean: []float64{s.norm}, Covariance: s.covariance[0]},
		{Mean: []float64{-s.norm}, Covariance: s.covariance[1]},
	}
	classes[1].Rows = s.n - classes[0].Rows
	if s.traceGap != 0 {
		classes[1].Covariance.Scale = 1 + s.traceGap/math.Sqrt(float64(s.p))
	}
	if s.spikeShare != 0 {
		spike := generators.Covariance{Shape: generators.Spiked, Param: s.spikeShare * float64(s.p)}
		classes[0].Covariance, classes[1].Covariance = spike, spike
	}
	if s.third {
		classes[0].Rows, classes[1].Rows = s.n/3, s.n/3
		classes = append(classes, generators.Class{Rows: s.n - s.n/3*2, Mean: []float64{0, s.norm}})
	}
	return generators.Mixture{Dims: s.p, Classes: classes}
}

// A mixtureSample is a sample of a case.
type mixtureSample struct {
	// x holds the rows x/√p, class after class.
	x      *mat.Dense
	class  []int
	labels []string
	// lipschitz is the network's constant, or 1.
	lipschitz float64
}

func (s mixtureCase) sample(rng *rand.Rand) (mixtureSample, error) {
	return s.sampleOf(s.mixture(), rng)
}

// sampleOf samples m, which a control may have altered, in place of the case's own mixture.
func (s mixtureCase) sampleOf(m generators.Mixture, rng *rand.Rand) (mixtureSample, error) {
	set, err := m.Sample(rng)
	if err != nil {
		return mixtureSample{}, err
	}
	out := mixtureSample{labels: set.Labels, lipschitz: 1}
	if s.depth > 0 {
		network, err := generators.NewNetwork(rng, s.activation, slices.Repeat([]int{s.p}, s.depth+1)...)
		if err != nil {
			return mixtureSample{}, err
		}
		if set, err = network.Apply(set); err != nil {
			return mixtureSample{}, err
		}
		out.lipschitz = network.Lipschitz()
	}
	out.x = set.X.(*mat.Dense)
	floats.Scale(1/math.Sqrt(float64(s.p)), out.x.RawMatrix().Data)
	for a, c := range m.Classes {
		out.class = append(out.class, slices.Repeat([]int{a}, c.Rows)...)
	}
	return out, nil
}

// squaredDistances returns the matrix of the paper's t.
func (s mixtureSample) squaredDistances() *mat.Dense {
	t := mat.NewDense(len(s.class), len(s.class), nil)
	kernel.SquaredDistances(t, s.x)
	return t
}

// shiftOutliers moves every 20th row by 20 along the second axis, for a control.
func (s mixtureSample) shiftOutliers() {
	n, p := s.x.Dims()
	for i := 0; i < n; i += 20 {
		s.x.RawRowView(i)[1] += 20 / math.Sqrt(float64(p))
	}
}
