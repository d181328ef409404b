package theorems

import (
	"context"
	"fmt"
	"math"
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

var _ = check.Register(prove.Theorem("compress/rounding",
	check.Doc{
		Claim: "Rounding to a step Δ adds a uniform error of variance Δ²/12, if the values spread over many steps.",
		Method: "The codecs int8 and int4 round normal columns of unequal scales. The errors, in steps, are compared with the uniform law. " +
			"The error of a query's score then has the variance Σ qi²Δi²/12, which is compared too. One control takes the number of " +
			"levels for the number of steps between them. Another adds one far row, so that all the others lie within a step.",
		Tolerance: "2.4% for each variance. For normal values with a step under their deviation, the formula's own error is below 1e-8, and the " +
			"two ends of a range, which have no error, lower it by 0.1%. The distribution function gets the Dvoretzky–Kiefer–Wolfowitz " +
			"bound at one in a million.",
		Failure: "The formula or the codec is wrong. Real columns with far outliers miss the premise, and then lose more than it suggests.",
	},
	prove.Claim[roundingCase]{Name: "int8", Cases: roundingCases(8, 0), Count: 32, Try: roundingError},
	prove.Claim[roundingCase]{Name: "int4", Cases: roundingCases(4, 0), Count: 32, Try: roundingError},
	prove.Claim[roundingCase]{Name: "values within a step", Control: true, Cases: roundingCases(4, 1000), Try: roundingError},
))

// A roundingCase is normal columns, each twice as wide as the last, and perhaps one far row.
type roundingCase struct {
	bits, p         int
	offset, outlier float64
}

const roundedRows = 2000

func roundingCases(bits int, outlier float64) *rapid.Generator[roundingCase] {
	return rapid.Custom(func(t *rapid.T) roundingCase {
		return roundingCase{bits, drawFrom(t, "p", 2, 5, 8), drawFrom(t, "offset", 0.0, 3, -20), outlier}
	})
}

// sample returns the rows, the step of each column, and a query to which all columns matter.
func (c roundingCase) sample(rng *rand.Rand) (rows f32.Matrix, steps []float64, query f32.Matrix) {
	rows, query = f32.New(roundedRows, c.p), f32.New(1, c.p)
	for k := range c.p {
		scale, column := math.Ldexp(1, k), make([]float32, roundedRows)
		for i := range column {
			column[i] = float32(c.offset + scale*rng.NormFloat64())
		}
		column[0] += float32(c.outlier * scale)
		for i, x := range column {
			rows.Row(i)[k] = x
		}
		steps = append(steps, float64(slices.Max(column)-slices.Min(column))/float64(int(1)<<c.bits-1))
		query.Row(0)[k] = float32(rng.NormFloat64() / scale)
	}
	return rows, steps, query
}

func roundingError(ctx context.Context, c roundingCase, rng *rand.Rand) ([]prove.Figure, error) {
	rows, steps, query := c.sample(rng)
	z, q, err := coded(ctx, fmt.Sprint("int", c.bits), rows, query, rng)
	if err != nil {
		return nil, err
	}
	var inSteps, ofScores []float64
	for i := range roundedRows {
		for k, x := range rows.Row(i) {
			inSteps = append(inSteps, float64(z.Rows.Row(i)[k]-x)/steps[k])
		}
		ofScores = append(ofScores, q.Score(0, z, i)-f32.Dot(query.Row(0), rows.Row(i)))
	}
	predicted := 0.0
	for k, weight := range query.Row(0) {
		predicted += float64(weight*weight) * theory.RoundingVariance(steps[k])
	}
	slices.Sort(inSteps)
	value := prove.Ratio("the variance of a value", stat.Variance(inSteps, nil), theory.RoundingVariance(1), detects5).Pooled()
	figures := []prove.Figure{
		value, prove.Ratio("the variance of a score", stat.Variance(ofScores, nil), predicted, detects5).Pooled(),
		prove.Below("the KS distance", stats.KSLaw(inSteps, distuv.Uniform{Min: -0.5, Max: 0.5}.CDF), ksNoise(len(inSteps))),
	}
	if c.bits == 4 && c.outlier == 0 {
		figures = append(figures, value.Control("16 steps for 16 levels", theory.RoundingVariance(15.0/16)))
	}
	return figures, nil
}
