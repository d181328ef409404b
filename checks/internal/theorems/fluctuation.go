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
)

var _ = check.Register(prove.Theorem("concentration/fluctuation",
	check.Doc{
		Claim: "An average over all the entries of a set, such as τ̂, converges at the rate 1/√(np), not 1/√n.",
		Method: "This is Remark 1 of Couillet et al. The mean squared distance τ̂ of n Gaussian rows has the variance\n\n" +
			"\t8 tr C²/((n − 1)p²)\n\n" +
			"Each case measures it over 32 sets, with n and p each 8 or 32. The controls let it fall with n alone, and with p alone.",
		Tolerance: "The formula is exact. 4.7% of the standard deviation is allowed, and that of 32 sets runs 0.8% low.",
		Failure: "The distances or the generator are wrong. The remark does not claim the rate for every statistic: universality/alignment shows " +
			"one that converges as 1/√n. On real vectors, the effective dimension stands for p.",
	},
	prove.Claim[mixtureCase]{Name: "τ̂", Cases: fluctuationCases(), Count: 256, Try: tauFluctuation},
))

func fluctuationCases() *rapid.Generator[mixtureCase] {
	return rapid.Custom(func(t *rapid.T) mixtureCase {
		c := generators.Covariances().Draw(t, "covariance")
		return mixtureCase{n: drawFrom(t, "n", 8, 32), p: drawFrom(t, "p", 8, 32), covariance: [2]generators.Covariance{c, c}}
	})
}

func tauFluctuation(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
	taus := make([]float64, 32)
	for i := range taus {
		set, err := s.sample(rng)
		if err != nil {
			return nil, err
		}
		taus[i] = meanOverPairs(set.squaredDistances())
	}
	deviation := func(n, p int) float64 {
		s.p = p
		return math.Sqrt(s.population().Between(0, 0).Variance / float64(n-1))
	}
	n, p := s.n, s.p
	f := prove.Ratio("the deviation", stat.StdDev(taus, nil), deviation(n, p), detects10).Pooled()
	return []prove.Figure{f, f.Control("1/√n", deviation(n, 8)), f.Control("1/√p", deviation(8, p))}, nil
}
