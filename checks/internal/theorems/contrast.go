package theorems

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/theory"
)

var _ = check.Register(prove.Theorem("universality/contrast",
	check.Doc{
		Claim: "A kernel's entries within and between classes differ by less than their own noise, and ever less as p grows.",
		Method: "This is Figure 3 of Couillet et al. The mean entry within a class exceeds that between classes by |f′|‖Δμ‖²/p, " +
			"and the entries have the standard deviation |f′|√(8 tr C²)/p. The contrast, which is their ratio, falls as 1/√p: " +
			"it is under one half here. The control keeps the contrast of a quarter of the dimensions.",
		Tolerance: "4.7% of the deviation and 9% of the contrast, once a bias of order 1/p is cancelled between two sizes.",
		Failure:   "The kernel or the law of the distances is wrong. Classes that are far apart, as real ones can be, have more contrast.",
	},
	prove.Claim[mixtureCase]{Name: "gaussian", Cases: contrastCases(), Count: 32, Try: climbing(4, kernelContrast)},
))

func contrastCases() *rapid.Generator[mixtureCase] {
	return rapid.Custom(func(t *rapid.T) mixtureCase {
		c := generators.Covariances().Draw(t, "covariance")
		return mixtureCase{
			n: 64, p: drawFrom(t, "p", 96, 128), norm: drawFrom(t, "‖μ‖", 2, 2.25),
			covariance: [2]generators.Covariance{c, c}, bandwidth: drawFrom(t, "σ²", 1, 2, 4.0),
		}
	})
}

func kernelContrast(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
	set, err := s.sample(rng)
	if err != nil {
		return nil, err
	}
	k := set.squaredDistances()
	kernel.RBF(k, k, s.bandwidth)
	var within, between []float64
	for i, a := range set.class {
		first := a * s.n / 2 // of the row's class
		within, between = append(within, k.RawRowView(i)[first:i]...), append(between, k.RawRowView(i)[:first]...)
	}
	pop := s.population()
	slope := math.Abs(theory.RBF(pop.tau, s.bandwidth).F1)
	gap, noise := slope*(pop.Between(0, 1).Mean-pop.Between(0, 0).Mean), slope*math.Sqrt(pop.Between(0, 0).Variance)
	mean, sd := stat.MeanStdDev(within, nil)
	contrast := prove.Ratio("the contrast", (mean-stat.Mean(between, nil))/sd, gap/noise, 0.09).Pooled()
	return []prove.Figure{
		contrast, contrast.Control("the contrast of p/4", 2*gap/noise),
		prove.Ratio("the entries' deviation", sd, noise, detects10).Pooled(),
	}, nil
}
