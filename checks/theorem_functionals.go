package checks

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"example.com/embedverify/theory"
)

var _ = register(Check{
	ID: "concentration/functionals", Needs: NeedsNothing, Unit: Allowance, Tolerance: 1,
	Doc: Doc{
		Claim: "A Lipschitz function of a Gaussian vector, or of its image under a network, has Gaussian tails in any dimension.",
		Method: "This is Figure 1 of Couillet et al. The functions are the first entry, the scaled sum, the largest entry and " +
			"the length, each 1-Lipschitz. Behind a network of certified constant L, the difference of a function's values on " +
			"two independent rows has mean 0, and exceeds t with chance at most\n\n" +
			"\t2·exp(−t²/(4L²‖C‖))\n\n" +
			"The largest and the 30th largest of 1,000 differences in each class are held to that bound. " +
			"The control has Student t rows with 3 degrees of freedom, and is given its own covariance.",
		Tolerance: "The bound is exact at every size. The kth largest of m differences may reach the t at which " +
			"C(m, k) times the kth power of that chance is one in a million.",
		Failure: "The generator's rows are not Gaussian, or a network's constant is wrong. " +
			"The bound is one-sided, and is loose for deep networks.",
	},
	Run: proveAll(
		theorem[sketch]{name: "gaussian", cases: functionalSketches(), count: 10, try: functionalTails(0)},
		theorem[sketch]{name: "lipschitz", cases: withNetwork(functionalSketches()), count: 8, try: functionalTails(0)},
		theorem[sketch]{name: "student t", control: true, cases: functionalSketches(), count: 20, shrinks: 8, try: functionalTails(3)},
	),
})

func functionalSketches() *rapid.Generator[sketch] {
	return rapid.Custom(func(t *rapid.T) sketch {
		s := drawClasses(t, 4, 16, 64, 256)
		s.n = 4000
		return s
	})
}

// functionalTails judges Gaussian rows, or Student t rows if degrees is not 0.
func functionalTails(degrees int) sketchTrial {
	functionals := []struct {
		name string
		of   func([]float64) float64
	}{
		{"first entry", func(x []float64) float64 { return x[0] }},
		{"scaled sum", func(x []float64) float64 { return floats.Sum(x) / math.Sqrt(float64(len(x))) }},
		{"largest entry", floats.Max},
		{"length", func(x []float64) float64 { return math.Sqrt(floats.Dot(x, x)) }},
	}
	return func(_ context.Context, s sketch, rng *rand.Rand) (trial, error) {
		pop, err := s.population()
		if err != nil {
			return trial{}, err
		}
		m := s.mixture()
		m.Degrees = degrees
		set, err := s.sampleOf(m, rng)
		if err != nil {
			return trial{}, err
		}
		inflation := 1.0
		if degrees > 0 {
			inflation = float64(degrees) / float64(degrees-2)
		}
		var trials []trial
		gaps := make([]float64, s.n/4)
		for a, norm := range pop.norm {
			constant := set.lipschitz * math.Sqrt(2*inflation*norm)
			for _, f := range functionals {
				for i := range gaps {
					row := 2 * (a*len(gaps) + i)
					gaps[i] = math.Abs(f.of(set.x.RawRowView(row)) - f.of(set.x.RawRowView(row+1)))
				}
				slices.Sort(gaps)
				for _, k := range []int{1, 30} {
					ways := combin.LogGeneralizedBinomial(float64(len(gaps)), float64(k))
					each := math.Exp((math.Log(theoremChance) - ways) / float64(k))
					what := fmt.Sprintf("the %s's gap of rank %d", f.name, k)
					trials = append(trials, trialBelow(what, gaps[len(gaps)-k], theory.LipschitzDeviation(constant, each)))
				}
			}
		}
		return worstTrial(trials...), nil
	}
}
