package theorems

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/theory"
)

var _ = check.Register(prove.Theorem("compress/projection",
	check.Doc{
		Claim: "A random orthogonal projection to m of p dimensions keeps a share of a squared length that is Beta(m/2, (p − m)/2).",
		Method: "The codec random:m projects one axis 400 times. The mean and the variance of the share that is kept, the mean of the share " +
			"that is lost, and the whole distribution are compared with the Beta law's. Few dimensions kept isolate its first parameter, " +
			"and few dropped its second. The control is the variance 2m/p² of a Gaussian matrix, whose rows are not orthogonal.",
		Tolerance: "2.4% for the means and 4.7% for the variance. The law is exact, so these are only for noise. " +
			"The distribution function gets the Dvoretzky–Kiefer–Wolfowitz bound at one in a million.",
		Failure: "The law is wrong, or the projection is not orthogonal and uniformly oriented.",
	},
	prove.Claim[projectionCase]{Name: "few kept", Cases: projectionCases(func(_, few int) int { return few }), Count: 48, Try: projectedShare},
	prove.Claim[projectionCase]{Name: "few dropped", Cases: projectionCases(func(p, few int) int { return p - few }), Count: 48, Try: projectedShare},
))

type projectionCase struct{ m, p int }

const projections = 400

func projectionCases(kept func(p, few int) int) *rapid.Generator[projectionCase] {
	return rapid.Custom(func(t *rapid.T) projectionCase {
		p := drawFrom(t, "p", 10, 12, 16)
		return projectionCase{kept(p, drawFrom(t, "few", 2, 3)), p}
	})
}

func projectedShare(ctx context.Context, c projectionCase, rng *rand.Rand) ([]prove.Figure, error) {
	axis, shares := f32.New(1, c.p), make([]float64, projections)
	axis.Row(0)[rng.IntN(c.p)] = 1
	for i := range shares {
		z, q, err := coded(ctx, fmt.Sprint("random:", c.m), axis, axis, rng)
		if err != nil {
			return nil, err
		}
		shares[i] = q.Score(0, z, 0)
	}
	slices.Sort(shares)
	var law distuv.Beta
	law.Alpha, law.Beta = theory.ProjectedShare(c.m, c.p)
	mean, variance := stat.MeanVariance(shares, nil)
	spread := prove.Ratio("the variance", variance, law.Variance(), detects10).Pooled()
	figures := []prove.Figure{
		prove.Ratio("the share kept", mean, law.Mean(), detects5).Pooled(),
		prove.Ratio("the share lost", 1-mean, 1-law.Mean(), detects5).Pooled(),
		prove.Below("the KS distance", stats.KSLaw(shares, law.CDF), ksNoise(projections)),
		spread,
	}
	if 2*c.m < c.p {
		figures = append(figures, spread.Control("rows not orthogonal", 2*float64(c.m)/float64(c.p*c.p)))
	}
	return figures, nil
}
