package theorems

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/queryfit"
	"example.com/embedverify/theory"
)

var _ = check.Register(prove.Theorem("search/unrelated-queries",
	check.Doc{
		Claim: "Queries whose basis is unrelated to a corpus's score its rows as a random direction does.",
		Method: "Rows and queries are Gaussian, with one covariance Σ that has correlations and unequal variances. The gain of a unit query q is " +
			"qᵀΣq/(tr Σ/p). After a random rotation its mean must be 1, and after random signs Σⱼ qⱼ²Σⱼⱼ/(tr Σ/p). Either way, the best of n " +
			"scores must stand as many deviations above their mean as the largest of n normal values does. The controls are the limit √(2 ln n), " +
			"a gain of 1 after random signs, and queries that are left in their own space.",
		Tolerance: "2.4% of each. The gains are exact, and the best score is biased by under 0.5% through its estimated deviation.",
		Failure: "The law, or the scoring of search/queries, is wrong. Real rows are not Gaussian, and their best scores are up to a " +
			"quarter higher, so that check measures its null on the corpus itself.",
	},
	prove.Claim[queryCase]{Name: "rotated", Count: 160, Cases: queryCases, Try: unrelatedQueries(rotateQueries)},
	prove.Claim[queryCase]{Name: "random signs", Count: 160, Cases: queryCases, Try: unrelatedQueries(flipQueries)},
	prove.Claim[queryCase]{
		Name: "own space", Control: true, Count: 16, Cases: queryCases,
		Try: unrelatedQueries(func(*rand.Rand, *mat.Dense, []float64) (float64, error) { return theory.UnrelatedGain, nil }),
	},
))

type queryCase struct{ n, p int }

func (c queryCase) String() string { return fmt.Sprintf("n = %d, p = %d", c.n, c.p) }

var queryCases = rapid.Custom(func(t *rapid.T) queryCase { return queryCase{drawFrom(t, "n", 300, 1000), drawFrom(t, "p", 48, 65)} })

// draw returns rows in which coordinate j has the variance 1/√(j + 1), and a correlation of 0.6 with the next.
func (c queryCase) draw(rng *rand.Rand, rows int) (x *mat.Dense, variances []float64) {
	x = mat.NewDense(rows, c.p, nil)
	for j := range c.p {
		variances = append(variances, 1/math.Sqrt(float64(j+1)))
	}
	for i := range rows {
		z := rng.NormFloat64()
		for j, variance := range variances {
			z = 0.6*z + 0.8*rng.NormFloat64()
			x.Set(i, j, z*math.Sqrt(variance))
		}
	}
	return x, variances
}

// A queryChange takes queries to another basis, and returns the gain that the law expects of them there.
type queryChange func(rng *rand.Rand, queries *mat.Dense, variances []float64) (gain float64, err error)

func rotateQueries(rng *rand.Rand, queries *mat.Dense, variances []float64) (float64, error) {
	rotation := mat.NewDense(len(variances), len(variances), nil)
	rotation.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, rotation)
	err := linalg.Orthonormalize(rotation)
	queries.Copy(linalg.Mul(queries, rotation))
	return theory.UnrelatedGain, err
}

func flipQueries(rng *rand.Rand, queries *mat.Dense, variances []float64) (gain float64, _ error) {
	for i, q := range narrowed(queries) {
		gain += theory.FlippedGain(queries.RawRowView(i), variances) / float64(queries.RawMatrix().Rows)
		queryfit.Flip(rng, len(q))(q, q)
		for j, v := range q {
			queries.Set(i, j, float64(v))
		}
	}
	return gain, nil
}

func narrowed(x *mat.Dense) (rows [][]float32) {
	n, p := x.Dims()
	for i := range n {
		rows = append(rows, make([]float32, p))
		f32.Narrow(rows[i], x.RawRowView(i), 1)
	}
	return rows
}

func unrelatedQueries(change queryChange) func(context.Context, queryCase, *rand.Rand) ([]prove.Figure, error) {
	return func(_ context.Context, c queryCase, rng *rand.Rand) ([]prove.Figure, error) {
		rows, variances := c.draw(rng, c.n)
		queries, _ := c.draw(rng, 2*f32.Lanes)
		expected, err := change(rng, queries, variances)
		s := queryfit.NewCorpus(narrowed(rows)).Score(f32.FromRows(narrowed(queries)))
		gain := prove.Ratio("the gain", stat.Mean(s[queryfit.Gain], nil), expected, detects5).Pooled()
		best := prove.Ratio("the best score", stat.Mean(s[queryfit.Best], nil), theory.BestOfGaussians(c.n), detects5).Pooled()
		if expected == theory.UnrelatedGain {
			return []prove.Figure{gain, best}, err
		}
		limit := math.Sqrt(2 * math.Log(float64(c.n)))
		return []prove.Figure{gain, best, gain.Control("a gain of 1", theory.UnrelatedGain), best.Control("the limit", limit)}, err
	}
}
