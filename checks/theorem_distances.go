package checks

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/kernel"
	"example.com/embedverify/internal/moments"
	"example.com/embedverify/theory"
)

var _ = register(Check{
	ID: "concentration/distances", Needs: NeedsNothing, Unit: Allowance, Tolerance: 1,
	Doc: Doc{
		Claim: "All squared distances gather at τp = (2/p) tr C, within a margin that falls as √(log n / p).",
		Method: "This is Equation 1 of Couillet et al. The figure is the largest |‖xi − xj‖²/p − τp| over all pairs. " +
			"For Gaussian mixtures it is held to the bound of Laurent and Massart, with a union over the pairs. " +
			"For mixtures and for their images under networks, it must also fall at the stated rate while n and p grow 16-fold. " +
			"One control leaves the 2 out of τp. The other has an eigenvalue of p/2: it keeps to the bound, which widens with it, " +
			"and only the rate rejects it.",
		Tolerance: "The bound is exact at every size, and is set at a chance of one in a million. The rate allows a factor of 2: " +
			"at that chance one outlying row raises a maximum by half, and the smallest size may be a quarter low.",
		Failure: "The distances, the generator or τp are wrong. A PASS is for flat spectra: " +
			"real embeddings have a small effective dimension, and their largest deviation is large.",
	},
	Run: proveAll(
		theorem[sketch]{name: "bound", cases: distanceSketches(32, 128, 512, 1024), count: 10, try: deviationBound(1)},
		theorem[sketch]{name: "rate", cases: distanceSketches(32, 48), count: 5, try: deviationRate},
		theorem[sketch]{name: "rate, lipschitz", cases: withNetwork(distanceSketches(24, 32)), count: 4, try: deviationRate},
		theorem[sketch]{
			name: "τ without the 2", control: true, count: 40, shrinks: 6,
			cases: distanceSketches(256, 512, 768, 1024), try: deviationBound(0.5),
		},
		theorem[sketch]{
			name: "eigenvalue of order p", control: true, count: 1,
			cases: rapid.Just(sketch{n: 32, p: 48, spikeShare: 0.5}), try: deviationRate,
		},
	),
})

func distanceSketches(dims ...int) *rapid.Generator[sketch] {
	return rapid.Custom(func(t *rapid.T) sketch {
		s := drawClasses(t, dims...)
		s.n = min(512, s.p*drawFrom(t, "4n/p", 3, 4)/4)
		return s
	})
}

// deviationBound holds the largest deviation from factor·τp to its bound.
func deviationBound(factor float64) sketchTrial {
	return func(_ context.Context, s sketch, rng *rand.Rand) (trial, error) {
		pop, err := s.population()
		if err != nil {
			return trial{}, err
		}
		set, err := s.sample(rng)
		if err != nil {
			return trial{}, err
		}
		bound, each := 0.0, theoremChance/float64(s.n*(s.n-1)/2)
		for _, pair := range classPairs() {
			d := pop.Between(pair.a, pair.b)
			bound = max(bound, math.Abs(d.Mean-pop.tau)+d.Deviation(pop.norm[pair.a]+pop.norm[pair.b], each))
		}
		return trialBelow("the largest deviation", kernel.LargestDeviation(set.squaredDistances(), factor*pop.tau).Size, bound), nil
	}
}

func deviationRate(ctx context.Context, s sketch, rng *rand.Rand) (trial, error) {
	return fallsAs("the largest deviation", sketch.logRate, largestDeviation)(ctx, s, rng)
}

// largestDeviation takes τp from the sample, since an image's covariance has no closed form.
func largestDeviation(s sketch, rng *rand.Rand) (float64, error) {
	set, err := s.sample(rng)
	if err != nil {
		return 0, err
	}
	z, _ := moments.Centred(set.x, nil, 0)
	trace := math.Pow(mat.Norm(z, 2), 2) / float64(s.n-1)
	return kernel.LargestDeviation(set.squaredDistances(), theory.Tau([]float64{trace}, []int{s.n})).Size, nil
}
