package theorems

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/rowcheck/agreement"
)

var _ = check.Register(prove.Theorem("recovery/text-map",
	check.Doc{
		Claim: "If each vector is a linear measurement Ax of its bag of words, the corpus alone gives A, and with it tells a text's own vector from another's.",
		Method: "Texts have a fixed number of distinct words out of V, and A is a random isometry, so the centred vectors span V − 1 dimensions. " +
			"The model of health/texts is trained on n = 10V rows. A fresh text must then fit its own vector with √(V − 1), the most there is, " +
			"and another text's with mean 0 and mean square 1 + (V − 2)/n, whose excess over 1 comes of whitening by a sample. " +
			"The controls take vectors that do not depend on the words, and √(2V) for the fit.",
		Tolerance: "2.4% of the own fit, of which the ridge penalty takes under 1%; 0.05 for the mean, which is noise; and 4.7% of the mean square, whose formula is of first order in V/n, and under 2% too high.",
		Failure: "The regression, the whitening or the scale of the fit is wrong, and with it the chance that health/texts raises a false alarm. " +
			"A PASS says nothing of how near to linear a real model is.",
	},
	prove.Claim[textMapCase]{Name: "exact", Count: 16, Cases: textMapCases, Try: textMap(true)},
	prove.Claim[textMapCase]{Name: "unrelated vectors", Control: true, Count: 2, Shrinks: 1, Cases: textMapCases, Try: textMap(false)},
))

type textMapCase struct{ Words, Length, Dims int }

var textMapCases = rapid.Custom(func(t *rapid.T) textMapCase {
	return textMapCase{
		rapid.SampledFrom([]int{24, 32}).Draw(t, "V"), rapid.IntRange(4, 8).Draw(t, "length"), rapid.SampledFrom([]int{32, 48}).Draw(t, "p"),
	}
})

// rows returns texts, and the measurements of their words or, if they are not related, of other words.
func (c textMapCase) rows(rng *rand.Rand, a *mat.Dense, n int, related bool) []agreement.Row {
	rows := make([]agreement.Row, n)
	for i := range rows {
		words := rng.Perm(c.Words)[:c.Length]
		if rows[i].Text, rows[i].Values = fmt.Sprint(words), make([]float64, c.Dims); !related {
			words = rng.Perm(c.Words)[:c.Length]
		}
		for _, word := range words {
			linalg.Axpy(1, a.RawRowView(word), rows[i].Values)
		}
	}
	return rows
}

func textMap(related bool) func(context.Context, textMapCase, *rand.Rand) ([]prove.Figure, error) {
	return func(ctx context.Context, c textMapCase, rng *rand.Rand) ([]prove.Figure, error) {
		const fresh = 1000
		a := mat.NewDense(c.Words, c.Dims, nil)
		a.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, a)
		if err := linalg.Orthonormalize(a); err != nil {
			return nil, err
		}
		trained := 10 * c.Words
		model, err := agreement.Train(ctx, rng, slices.Values(c.rows(rng, a, trained, related)))
		if err != nil {
			return nil, err
		}
		var own, other, square float64
		if model.CannotTell == "" {
			rows := c.rows(rng, a, fresh, related)
			for i, row := range rows {
				own += model.Fit(row) / fresh
				row.Values = rows[(i+1)%fresh].Values
				fit := model.Fit(row)
				other, square = other+fit/fresh, square+fit*fit/fresh
			}
		}
		f := prove.Ratio("the own fit", own, math.Sqrt(float64(c.Words-1)), detects5)
		if !related {
			return []prove.Figure{f}, nil
		}
		return []prove.Figure{
			f, f.Control("two terms a word", math.Sqrt(float64(2*c.Words))),
			prove.Near("the mean of another's fit", other, 0, 0.05).Pooled(),
			prove.Ratio("the mean square of another's fit", square, 1+float64(c.Words-2)/float64(trained), detects10).Pooled(),
		}, nil
	}
}
