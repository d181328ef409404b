package theorems

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/theory"
)

var _ = check.Register(prove.Theorem("concentration/regimes",
	check.Doc{
		Claim: "Classes of one shape are told apart perfectly, partly or not at all, as ‖Δμ‖ and tr(C2 − C1)/√p grow, stay or vanish.",
		Method: "This is Remark 2 of Couillet et al. No rule beats the ratio of the true likelihoods, whose accuracy should be\n\n" +
			"\tΦ(½ √(‖Δμ‖² + t²/2)),  t = tr(C2 − C1)/√p\n\n" +
			"It is measured for a gap in mean and for a gap in trace, at p = 32 and 512, with gaps that are 4 times, the same as, or a " +
			"quarter of what they were. One control expects the accuracy to stay as it was. The other is the remark as it is written, " +
			"without \"of one shape\": classes of equal mean and trace, whose variances ½ and 1½ are swapped, should be inseparable.",
		Tolerance: "2 points. The two variances are 1 ± t/2√p, so the formula's bias is of the second order, under half a point.",
		Failure:   "The formula or the generator is wrong. The control shows that the third regime needs the condition on shape.",
	},
	regimeClaim("growing", 4), regimeClaim("fixed", 1), regimeClaim("vanishing", 0.25),
	prove.Claim[int]{Name: "shape alone", Control: true, Cases: rapid.Just(32), Count: 8, Try: shapeAlone},
))

// A regimeCase has the two gaps at p = 32.
type regimeCase struct{ meanGap, traceGap float64 }

func (c regimeCase) String() string { return fmt.Sprintf("‖Δμ‖=%g t=%g", c.meanGap, c.traceGap) }

// regimeClaim multiplies the gaps by growth as p grows 16-fold.
func regimeClaim(name string, growth float64) prove.Claim[regimeCase] {
	cases := rapid.Custom(func(t *rapid.T) regimeCase {
		return regimeCase{drawFrom(t, "‖Δμ‖", 1.5, 1.25, 2), drawFrom(t, "t", 2, 1.75, 2.5)}
	})
	try := func(_ context.Context, c regimeCase, rng *rand.Rand) (figures []prove.Figure, _ error) {
		for i, gaps := range []regimeCase{{meanGap: c.meanGap}, {traceGap: c.traceGap}} {
			what := "the accuracy by " + [2]string{"mean", "trace"}[i]
			before := theory.BayesAccuracy(gaps.meanGap, gaps.traceGap)
			after := theory.BayesAccuracy(growth*gaps.meanGap, growth*gaps.traceGap)
			large := prove.Near(what+" at p = 512", gaps.accuracy(512, growth, rng), after, 0.02).Pooled()
			figures = append(figures, prove.Near(what+" at p = 32", gaps.accuracy(32, 1, rng), before, 0.02).Pooled(), large)
			if growth > 1 {
				figures = append(figures, large.Control("no change with p", before))
			}
		}
		return figures, nil
	}
	return prove.Claim[regimeCase]{Name: name, Cases: cases, Count: 24, Try: try}
}

func (c regimeCase) accuracy(p int, growth float64, rng *rand.Rand) float64 {
	spread := growth * c.traceGap / (2 * math.Sqrt(float64(p)))
	return likelihoodAccuracy(rng, []block{
		{dims: 1, mean: [2]float64{0, growth * c.meanGap}, variance: [2]float64{1, 1}},
		{dims: p, variance: [2]float64{1 - spread, 1 + spread}},
	})
}

func shapeAlone(_ context.Context, p int, rng *rand.Rand) ([]prove.Figure, error) {
	accuracy := likelihoodAccuracy(rng, []block{{dims: p / 2, variance: [2]float64{0.5, 1.5}}, {dims: p / 2, variance: [2]float64{1.5, 0.5}}})
	return []prove.Figure{prove.Near("the accuracy", accuracy, theory.BayesAccuracy(0, 0), 0.02).Pooled()}, nil
}

// A block is some axes with one variance in each class. Mean is that of the first axis.
type block struct {
	dims           int
	mean, variance [2]float64
}

// likelihoodAccuracy draws rows of both classes, and gives each to the class
// under which it is likelier. That depends on a block's other axes only through
// the sum of their squares, which is drawn at once.
func likelihoodAccuracy(rng *rand.Rand, blocks []block) float64 {
	const rows = 2000
	right := 0
	for i := range rows {
		var surprise [2]float64 // −2 log likelihood
		a := i % 2
		for _, b := range blocks {
			first, others := b.mean[a]+math.Sqrt(b.variance[a])*rng.NormFloat64(), b.variance[a]*chiSquared(b.dims-1, rng)
			for c, v := range b.variance {
				surprise[c] += ((first-b.mean[c])*(first-b.mean[c])+others)/v + float64(b.dims)*math.Log(v)
			}
		}
		if surprise[a] < surprise[1-a] {
			right++
		}
	}
	return float64(right) / rows
}

func chiSquared(degrees int, rng *rand.Rand) float64 {
	if degrees == 0 {
		return 0
	}
	return distuv.ChiSquared{K: float64(degrees), Src: rng}.Rand()
}
