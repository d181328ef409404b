package theorems

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/kernelml/moments"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/theory"
)

var _ = check.Register(prove.Theorem("concentration/distance-law",
	check.Doc{
		Claim: "Distances within and between Gaussian classes are normal, with a mean and variance that the class moments give.",
		Method: "This is footnote 6 of Couillet et al. With Σ = Ca + Cb and M = tr Σ + ‖Δμ‖², the distance ‖xi − xj‖/√p has\n\n" +
			"\tmean √(M/p), variance (tr Σ² + 2ΔμᵀΣΔμ)/(2Mp)\n\n" +
			"Each case has 500 disjoint pairs of each kind. The moments of the squared distance are exact, and are tried in a few " +
			"dimensions, where Δμ is a large part of them; the control drops ΔμᵀΣΔμ, which the footnote may do since it vanishes in its non-trivial regime. The variance is also " +
			"predicted from a pilot of 100 rows, and all the estimates of the moments are compared with the truth. The estimate of " +
			"tr C² needs a correction for bias, and that of tr C1C2 needs none: a control does the opposite for each.",
		Tolerance: "2.4% for a mean and for an unbiased estimate, and 4.7% for a standard deviation. The square root's next term is " +
			"1/(4d) of the mean and of order 1/d of the deviation, with an effective dimension d of 30 or more. The distribution " +
			"function gets the Dvoretzky–Kiefer–Wolfowitz bound at one in a million, and ε/5 for its skewness, with ε = ‖Σ‖/√tr Σ².",
		Failure: "The law, the estimates of the moments or the generator are wrong. The law rests on fourth moments, " +
			"so a PASS says nothing of Lipschitz images.",
	},
	prove.Claim[mixtureCase]{Name: "true moments", Cases: lawCases(64, 128), Count: 24, Try: distanceLaw},
	prove.Claim[mixtureCase]{Name: "few dimensions", Cases: fewDimensionCases(), Count: 96, Try: squaredDistanceMoments},
	prove.Claim[mixtureCase]{Name: "estimated moments", Cases: lawCases(64, 128), Count: 24, Try: pilotDeviation},
	prove.Claim[mixtureCase]{Name: "unbiased estimates", Cases: estimateCases(), Count: 1024, Try: unbiasedMoments},
))

const (
	lawPairs = 500
	lawPilot = 100
)

func lawCases(dims ...int) *rapid.Generator[mixtureCase] {
	return rapid.Custom(func(t *rapid.T) mixtureCase {
		s := drawClasses(t, dims...)
		s.n, s.covariance[1].Scale = 4*lawPairs, drawFrom(t, "scale", 1, 0.5, 2)
		return s
	})
}

// fewDimensionCases give the second class the larger variance, so that no error cancels between them.
func fewDimensionCases() *rapid.Generator[mixtureCase] {
	return rapid.Custom(func(t *rapid.T) mixtureCase {
		s := mixtureCase{n: 4 * lawPairs, p: drawFrom(t, "p", 4, 6, 8), norm: drawFrom(t, "‖μ‖", 1, 1.25)}
		s.covariance[1] = generators.Covariance{Shape: generators.Toeplitz, Param: drawFrom(t, "ρ", 0.2, 0.4), Scale: 1.5}
		return s
	})
}

// estimateCases have few rows for their dimension, where the corrections are large.
func estimateCases() *rapid.Generator[mixtureCase] {
	return rapid.Custom(func(t *rapid.T) mixtureCase {
		s := drawClasses(t, 32, 48)
		s.n, s.share, s.norm, s.covariance[1].Scale = 64, 0.375, 2, 1.5
		return s
	})
}

// disjointSquares returns the squared distances of pairs that share no row.
// Each class has 2·lawPairs rows.
func disjointSquares(x *mat.Dense, pair classPair) []float64 {
	_, p := x.Dims()
	t, gap := make([]float64, lawPairs), make([]float64, p)
	for i := range t {
		floats.SubTo(gap, x.RawRowView(2*(pair.a*lawPairs+i)), x.RawRowView(2*(pair.b*lawPairs+i)+1))
		t[i] = linalg.Dot(gap, gap)
	}
	return t
}

// disjointDistances returns the roots of disjointSquares, sorted.
func disjointDistances(x *mat.Dense, pair classPair) []float64 {
	d := disjointSquares(x, pair)
	for i, t := range d {
		d[i] = math.Sqrt(t)
	}
	slices.Sort(d)
	return d
}

func distanceLaw(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
	set, err := s.sample(rng)
	if err != nil {
		return nil, err
	}
	pop := s.population()
	var figures []prove.Figure
	for _, pair := range classPairs() {
		d, squared := disjointDistances(set.x, pair), pop.Between(pair.a, pair.b)
		law := squared.Root()
		mean, sd := stat.MeanStdDev(d, nil)
		skew := (pop.norm[pair.a] + pop.norm[pair.b]) / math.Sqrt(squared.Variance/2)
		figures = append(figures,
			prove.Ratio("the mean", mean, law.Mu, detects5).Pooled(),
			prove.Ratio("the deviation "+pair.name, sd, law.Sigma, detects10).Pooled(),
			prove.Below("the KS distance", stats.KSLaw(d, law.CDF), ksNoise(lawPairs)+skew/5),
		)
	}
	return figures, nil
}

func squaredDistanceMoments(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
	set, err := s.sample(rng)
	if err != nil {
		return nil, err
	}
	m := s.population().Moments
	footnote := m
	footnote.Along = [2]float64{}
	var figures []prove.Figure
	for _, pair := range classPairs()[1:] {
		mean, variance := stat.MeanVariance(disjointSquares(set.x, pair), nil)
		law := m.Between(pair.a, pair.b)
		spread := prove.Ratio("the variance "+pair.name, variance, law.Variance, detects10).Pooled()
		figures = append(figures,
			prove.Ratio("the mean "+pair.name, mean, law.Mean, detects5).Pooled(),
			spread, spread.Control("variance without Δμ", footnote.Between(pair.a, pair.b).Variance),
		)
	}
	return figures, nil
}

// pilotDeviation predicts the spread of each class's distances from the traces of a pilot.
func pilotDeviation(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
	set, err := s.sample(rng)
	if err != nil {
		return nil, err
	}
	s.n = 2 * lawPilot
	pilot, err := s.sample(rng)
	if err != nil {
		return nil, err
	}
	estimate := theory.Moments(moments.Estimate(pilot.x, pilot.class))
	plain := estimate
	var figures []prove.Figure
	for a, pair := range classPairs()[:2] {
		z, _ := moments.Centred(pilot.x, pilot.class, a)
		plain.Square[a] = math.Pow(mat.Norm(linalg.Mul(z, z.T()), 2)/(lawPilot-1), 2)
		sd := stat.StdDev(disjointDistances(set.x, pair), nil)
		f := prove.Ratio("the deviation "+pair.name, sd, estimate.Between(a, a).Root().Sigma, detects10).Pooled()
		figures = append(figures, f, f.Control("tr Ĉ² not corrected", plain.Between(a, a).Root().Sigma))
	}
	return figures, nil
}

func unbiasedMoments(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
	set, err := s.sample(rng)
	if err != nil {
		return nil, err
	}
	truth, estimate := s.population(), moments.Estimate(set.x, set.class)
	cross := prove.Ratio("tr C1C2", estimate.Cross, truth.Cross, detects5).Pooled()
	return []prove.Figure{
		cross, cross.Control("tr Ĉ1Ĉ2 corrected", truth.Cross+truth.Trace[0]*truth.Trace[1]/float64(s.n)),
		prove.Ratio("tr C²", estimate.Square[0], truth.Square[0], detects5).Pooled(),
		prove.Ratio("‖Δμ‖²", estimate.MeanGap, truth.MeanGap, detects5).Pooled(),
		prove.Ratio("ΔμᵀCΔμ", estimate.Along[1], truth.Along[1], detects10).Pooled(),
	}, nil
}
