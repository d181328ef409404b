package theorems

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/generators"
	"example.com/embedverify/theory"
)

var _ = check.Register(prove.Theorem("concentration/functionals",
	check.Doc{
		Claim: "A Lipschitz function of a Gaussian vector, or of its image under a network, has Gaussian tails in any dimension.",
		Method: "This is Figure 1 of Couillet et al. The functions are the first entry, the scaled sum, the largest entry and " +
			"the length, each 1-Lipschitz. Behind a network of certified constant L, the difference of a function's values on " +
			"two independent rows has mean 0, and exceeds t with chance at most\n\n" +
			"\t2·exp(−t²/(4L²‖C‖))\n\n" +
			"The largest and the 30th largest of 1,000 differences in each class are held to that bound. A linear function " +
			"attains it far in the tail, where its exact law stands in for a sample. " +
			"The control has Student t rows with 3 degrees of freedom, and is given its own covariance.",
		Tolerance: "The bound is exact at every size. The kth largest of m differences may reach the t at which " +
			"C(m, k) times the kth power of that chance is one in a million. At z ≥ 16 deviations, a linear function is a " +
			"share ln(z√2π)/z² ≤ 1.5% inside the bound, and 2.4% is allowed.",
		Failure: "The generator's rows are not Gaussian, or a network's constant is wrong. The bound is loose for deep networks.",
	},
	prove.Claim[mixtureCase]{Name: "gaussian", Cases: functionalCases(), Count: 10, Try: functionalTails(0)},
	prove.Claim[mixtureCase]{Name: "lipschitz", Cases: withNetwork(functionalCases()), Count: 8, Try: functionalTails(0)},
	prove.Claim[networkCase]{Name: "any network", Cases: networkCases(), Count: 16, Try: networkTails},
	prove.Claim[linearTail]{Name: "far tail", Cases: linearTails(), Count: 64, Try: tryLinearTail},
	prove.Claim[mixtureCase]{Name: "student t", Control: true, Cases: functionalCases(), Count: 20, Try: functionalTails(3)},
))

func functionalCases() *rapid.Generator[mixtureCase] {
	return rapid.Custom(func(t *rapid.T) mixtureCase {
		s := drawClasses(t, 4, 16, 64, 256)
		s.n = 4000
		return s
	})
}

// functionalTails judges Gaussian rows, or Student t rows if degrees is not 0.
func functionalTails(degrees int) trial {
	functionals := []func([]float64) float64{
		func(x []float64) float64 { return x[0] },
		func(x []float64) float64 { return floats.Sum(x) / math.Sqrt(float64(len(x))) },
		floats.Max,
		func(x []float64) float64 { return math.Sqrt(floats.Dot(x, x)) },
	}
	inflation := 1.0
	if degrees > 0 {
		inflation = float64(degrees) / float64(degrees-2)
	}
	return func(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
		m := s.mixture()
		m.Degrees = degrees
		set, err := s.sampleOf(m, rng)
		if err != nil {
			return nil, err
		}
		var figures []prove.Figure
		gaps := make([]float64, s.n/4)
		for a, norm := range s.population().norm {
			for _, f := range functionals {
				for i := range gaps {
					row := 2 * (a*len(gaps) + i)
					gaps[i] = math.Abs(f(set.x.RawRowView(row)) - f(set.x.RawRowView(row+1)))
				}
				figures = append(figures, tailFigures(gaps, set.lipschitz*math.Sqrt(2*inflation*norm))...)
			}
		}
		return figures, nil
	}
}

// A networkCase is any mixture behind a network of any widths.
type networkCase struct {
	mixture generators.Mixture
	network *generators.Network
}

func (c networkCase) String() string { return fmt.Sprintf("%+v, %v", c.mixture, c.network) }

func networkCases() *rapid.Generator[networkCase] {
	return rapid.Custom(func(t *rapid.T) networkCase {
		m := generators.Mixtures().Draw(t, "mixture")
		return networkCase{m, generators.Networks(m.Dims).Draw(t, "network")}
	})
}

// networkTails holds each class to the bound, and each pair of rows to the network's constant.
func networkTails(_ context.Context, c networkCase, rng *rand.Rand) (figures []prove.Figure, _ error) {
	const pairs = 200
	for _, class := range c.mixture.Classes {
		class.Rows = 2 * pairs
		set, err := generators.Mixture{Dims: c.mixture.Dims, Classes: []generators.Class{class}}.Sample(rng)
		if err != nil {
			return nil, err
		}
		image, err := c.network.Apply(set)
		if err != nil {
			return nil, err
		}
		x, y, constant := set.X.(*mat.Dense), image.X.(*mat.Dense), c.network.Lipschitz()
		gaps, stretch := make([]float64, pairs), 0.0
		for i := range gaps {
			a, b := y.RawRowView(2*i), y.RawRowView(2*i+1)
			gaps[i] = math.Abs(floats.Norm(a, 2) - floats.Norm(b, 2))
			stretch = max(stretch, floats.Distance(a, b, 2)/floats.Distance(x.RawRowView(2*i), x.RawRowView(2*i+1), 2))
		}
		norm := float64(c.mixture.Dims) * newCovariance(class.Covariance, c.mixture.Dims).norm()
		figures = append(figures, tailFigures(gaps, constant*math.Sqrt(2*norm))...)
		// A shallow network attains its constant on a pair for which every unit is active.
		figures = append(figures, prove.Below("the stretch of a pair", stretch, constant*(1+rounding)))
	}
	return figures, nil
}

// tailFigures sorts the gaps, and holds two of them to the bound for a Lipschitz constant.
func tailFigures(gaps []float64, constant float64) (figures []prove.Figure) {
	slices.Sort(gaps)
	for _, k := range []int{1, 30} {
		ways := combin.LogGeneralizedBinomial(float64(len(gaps)), float64(k))
		each := math.Exp((math.Log(prove.Chance) - ways) / float64(k))
		figures = append(figures, prove.Below(fmt.Sprintf("the gap of rank %d", k), gaps[len(gaps)-k], theory.LipschitzDeviation(constant, each)))
	}
	return figures
}

// A linearTail is the event that a linear function is z deviations from its mean.
type linearTail struct{ constant, z float64 }

func (l linearTail) String() string { return fmt.Sprintf("L=%g z=%g", l.constant, l.z) }

func linearTails() *rapid.Generator[linearTail] {
	return rapid.Custom(func(t *rapid.T) linearTail {
		return linearTail{drawFrom(t, "L", 2, 0.5, 3), float64(rapid.IntRange(16, 36).Draw(t, "z"))}
	})
}

func tryLinearTail(_ context.Context, l linearTail, _ *rand.Rand) ([]prove.Figure, error) {
	return tight("the deviation", l.constant*l.z, theory.LipschitzDeviation(l.constant, math.Erfc(l.z/math.Sqrt2)), detects5), nil
}
