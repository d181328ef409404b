package theorems

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/mathext"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/theory"
)

var _ = check.Register(prove.Theorem("concentration/distances",
	check.Doc{
		Claim: "All squared distances gather at τp = (2/p) tr C, within a margin that falls as √(log n / p).",
		Method: "This is Equation 1 of Couillet et al., whose premise is a covariance of bounded spectral norm. The mean of ‖xi − xj‖²/p is compared with τp on classes of unequal size and " +
			"trace, and the control leaves out the 2. The largest deviation from τp over all pairs is held to the bound of Laurent " +
			"and Massart, with a union over the pairs. Each of that bound's two terms is attained far in the tail, by a flat " +
			"spectrum and by a single direction, where the exact χ² law stands in for a sample. For mixtures and for their images " +
			"under networks, the largest deviation must fall at the stated rate while n and p grow 8-fold. An eigenvalue of p/2 breaks the premise. It keeps " +
			"to the bound, which widens with it, and only the rate rejects it.",
		Tolerance: "2.4% for τp, from which ‖Δμ‖²/p takes under 0.5%. The bound is exact at every size, and is set at a chance of one " +
			"in a million. In the tail, the term that is not attained is under 4% of it, and 4.7% is allowed. The power of the rate " +
			"may be off by ½, which is halfway to a deviation that does not fall, or that falls as the next order.",
		Failure: "The distances, the generator or τp are wrong. A PASS is for flat spectra: " +
			"most real embeddings miss the premise, and their largest deviation is large.",
	},
	prove.Claim[mixtureCase]{Name: "τ", Cases: tauCases(), Count: 16, Try: meanDistance},
	prove.Claim[mixtureCase]{Name: "bound", Cases: distanceCases(32, 128, 512, 1024), Count: 10, Try: deviationBound},
	prove.Claim[float64]{Name: "far tail", Cases: rapid.SampledFrom([]float64{2, 0.5, 3}), Count: 3, Try: chiSquaredTails},
	prove.Claim[mixtureCase]{Name: "rate", Cases: distanceCases(48, 64), Count: 16, Try: deviationRate},
	prove.Claim[mixtureCase]{Name: "rate, lipschitz", Cases: withNetwork(distanceCases(32, 40)), Count: 16, Try: deviationRate},
	prove.Claim[mixtureCase]{
		Name: "eigenvalue of order p", Control: true, Count: 8,
		Cases: rapid.Just(mixtureCase{n: 32, p: 32, spikeShare: 0.5}), Try: deviationRate,
	},
))

func tauCases() *rapid.Generator[mixtureCase] {
	return rapid.Custom(func(t *rapid.T) mixtureCase {
		s := drawClasses(t, 256, 384)
		s.n, s.norm, s.share, s.covariance[1].Scale = 128, 1, drawFrom(t, "c1", 0.25, 0.125), drawFrom(t, "scale", 2, 3.0)
		return s
	})
}

func distanceCases(dims ...int) *rapid.Generator[mixtureCase] {
	return rapid.Custom(func(t *rapid.T) mixtureCase {
		s := drawClasses(t, dims...)
		s.n = min(512, s.p*drawFrom(t, "4n/p", 3, 4)/4)
		return s
	})
}

// meanOverPairs returns the paper's τ̂, from the squared distances t.
func meanOverPairs(t *mat.Dense) float64 {
	n, _ := t.Dims()
	return mat.Sum(t) / float64(n*(n-1))
}

func meanDistance(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
	set, err := s.sample(rng)
	if err != nil {
		return nil, err
	}
	tau := s.population().tau
	f := prove.Ratio("τ", meanOverPairs(set.squaredDistances()), tau, detects5).Pooled()
	return []prove.Figure{f, f.Control("τ without the 2", tau/2)}, nil
}

func deviationBound(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
	set, err := s.sample(rng)
	if err != nil {
		return nil, err
	}
	pop := s.population()
	bound, each := 0.0, prove.Chance/float64(s.n*(s.n-1)/2)
	for _, pair := range classPairs() {
		d := pop.Between(pair.a, pair.b)
		bound = max(bound, math.Abs(d.Mean-pop.tau)+d.Deviation(pop.norm[pair.a]+pop.norm[pair.b], each))
	}
	return []prove.Figure{prove.Below("the largest deviation", kernel.LargestDeviation(set.squaredDistances(), pop.tau).Size, bound)}, nil
}

// chiSquaredTails takes rows with the given variance in each of some directions.
// A squared distance is then 2·variance·χ², and exceeds its mean by 2·variance·excess
// with a chance that is known exactly: about 1e-88 and 1e-299.
func chiSquaredTails(_ context.Context, variance float64, _ *rand.Rand) (figures []prove.Figure, _ error) {
	for _, c := range []struct {
		name               string
		directions, excess float64
	}{{"a flat spectrum", 1e6, 28500}, {"one direction", 1, 1370}} {
		m := theory.Moments{Trace: [2]float64{c.directions * variance}, Square: [2]float64{c.directions * variance * variance}}
		chance := mathext.GammaIncRegComp(c.directions/2, (c.directions+c.excess)/2)
		figures = append(figures, tight("the deviation of "+c.name, 2*variance*c.excess, m.Between(0, 0).Deviation(2*variance, chance), detects10)...)
	}
	return figures, nil
}

// deviationRate takes τp from the sample, since an image's covariance has no closed form.
func deviationRate(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
	d, err := s.decline(mixtureCase.logRate, func(s mixtureCase) (float64, error) {
		set, err := s.sample(rng)
		if err != nil {
			return 0, err
		}
		t := set.squaredDistances()
		return kernel.LargestDeviation(t, meanOverPairs(t)).Size, nil
	})
	return []prove.Figure{prove.Near("the power of the rate", math.Log(d.left)/math.Log(d.byRate), 1, 0.5).Pooled()}, err
}
