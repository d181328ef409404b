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
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/theory"
)

var _ = check.Register(prove.Theorem("lssvm/score-law",
	check.Doc{
		Claim: "The LS-SVM's scores are normal in each class, with the means and variances of the closed form.",
		Method: "The closed form is that of Liao and Couillet (2019), given the true moments. Its means rest on three terms of D, for " +
			"the gaps in mean, trace and shape, and its variances on V1, V2 and V3. Each term has a claim in which it is all or most of " +
			"its sum: classes of unequal size that differ only in mean, in trace (with a kernel of little slope, for V1), in shape (V3), " +
			"or in mean with a large variance along it in one class (V2). Leave-one-out scores are compared on the gap and the midpoint " +
			"of their means, both deviations, normality and accuracy. The controls leave out each term, and swap the classes in V2 and " +
			"the sizes in V3.",
		Tolerance: "4.7% of the gap and of each deviation, and 2 points of accuracy. The closed form takes the kernel's slope at τ for " +
			"every pair and the ridge for the whole system, a bias of order 1/p that is cancelled between two sizes. A gap in trace " +
			"adds one of order 1/√p to each deviation, which stays, and takes under half of the allowance. Normality is a KS " +
			"distance within its mean for normal scores, which leaves room for skewness of order 1/√p since the law is fitted.",
		Failure: "The closed form or the solver is wrong. A PASS is for flat spectra and γ near 1; at large γ, use \"verify predict\".",
	},
	scoreClaim("mean", func(t *rapid.T, s *mixtureCase) { drawMeanGap(t, s, 2, 2.25) },
		wrongGap("D without the means", func(l *theory.LSSVM) { l.Moments.MeanGap = 0 })),
	scoreClaim("trace", func(t *rapid.T, s *mixtureCase) {
		s.traceGap, s.bandwidth, s.slope = drawFrom(t, "t", 4, 5.0), 0, drawFrom(t, "f′", -0.25, 0.25)
	}, wrongGap("D without the traces", equalTraces), wrongSpread("variance without V1", equalTraces)),
	scoreClaim("shape", func(t *rapid.T, s *mixtureCase) {
		s.n, s.p, s.bandwidth = 96, 3*s.p/4, 0.5
		drawShapeGap(t, s, 0.65, 0.6)
	},
		wrongGap("D without the shapes", func(l *theory.LSSVM) { l.Moments.Cross = l.Moments.Square[0] }),
		wrongSpread("variance without V3", func(l *theory.LSSVM) { l.N1, l.N2 = l.N1<<20, l.N2<<20 }),
		wrongSpread("sizes swapped in V3", func(l *theory.LSSVM) { l.N1, l.N2 = l.N2, l.N1 })),
	scoreClaim("variance along the means", func(t *rapid.T, s *mixtureCase) {
		s.norm, s.covariance[1] = drawFrom(t, "‖μ‖", 2, 2.25), generators.Covariance{Shape: generators.Spiked, Param: drawFrom(t, "spike", 2, 3.0)}
	}, wrongSpread("variance without V2", func(l *theory.LSSVM) { l.Moments.Along = [2]float64{} }),
		wrongSpread("classes swapped in V2", func(l *theory.LSSVM) { slices.Reverse(l.Moments.Along[:]) })),
	scoreClaim("all three", func(t *rapid.T, s *mixtureCase) {
		drawShapeGap(t, s, 0.4, 0.3)
		// A gap in trace gives the classes slopes that are a share t/(4σ²√p) either side of that at τ, and
		// two thirds of this survive the climb. That is 1.7% of a deviation here, and twice as much at σ² = ½.
		s.norm, s.traceGap, s.share, s.bandwidth = 1, drawFrom(t, "t", 2, -2.0), 0.5, 1
	}),
))

// A wrongLaw is a control: the closed form for altered moments, in its gap or in its deviations.
type wrongLaw struct {
	name  string
	ofGap bool
	alter func(*theory.LSSVM)
}

func wrongGap(name string, alter func(*theory.LSSVM)) wrongLaw { return wrongLaw{name, true, alter} }
func wrongSpread(name string, alter func(*theory.LSSVM)) wrongLaw {
	return wrongLaw{name, false, alter}
}

func equalTraces(l *theory.LSSVM) { l.Moments.Trace[1] = l.Moments.Trace[0] }

func scoreClaim(name string, differ func(*rapid.T, *mixtureCase), controls ...wrongLaw) prove.Claim[mixtureCase] {
	cases := rapid.Custom(func(t *rapid.T) mixtureCase {
		s := mixtureCase{n: 80, p: drawFrom(t, "p", 96, 128), share: 0.25, bandwidth: drawFrom(t, "σ²", 1, 0.5), gamma: drawFrom(t, "γ", 0.5, 1)}
		differ(t, &s)
		return s
	})
	try := func(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
		scored, err := s.heldOut(rng)
		if err != nil {
			return nil, err
		}
		return scoreFigures(scored, s.closedForm(), controls), nil
	}
	return prove.Claim[mixtureCase]{Name: name, Cases: cases, Count: 96, Try: climbing(4, try)}
}

func scoreFigures(scored heldOut, model theory.LSSVM, controls []wrongLaw) []prove.Figure {
	var (
		laws, margins = model.Scores(), scored.margins()
		fitted        [2]distuv.Normal
		spreads       [2]prove.Figure
	)
	for a := range fitted {
		fitted[a].Mu, fitted[a].Sigma = stat.MeanStdDev(margins[a], nil)
		spreads[a] = prove.Ratio(fmt.Sprintf("class %d's deviation", a+1), fitted[a].Sigma, laws[a].Sigma, detects10).Pooled()
	}
	gapOf := func(l [2]distuv.Normal) float64 { return l[1].Mu - l[0].Mu }
	gap := prove.Ratio("the gap", gapOf(fitted), gapOf(laws), detects10).Pooled()
	midpoint := (laws[0].Mu+laws[1].Mu)/2 - model.Threshold()
	figures := []prove.Figure{
		gap, spreads[0], spreads[1],
		prove.Near("the midpoint over the gap", (fitted[0].Mu+fitted[1].Mu)/2/gapOf(laws), midpoint/gapOf(laws), detects10).Pooled(),
		prove.Near("the accuracy", scored.accuracy(), model.Accuracy(), 0.02).Pooled(),
		prove.Below("the KS distance from normal", stats.KSLaw(margins[1], fitted[1].CDF), ksMean(len(margins[1]))).Pooled(),
	}
	for _, c := range controls {
		wrong := model
		c.alter(&wrong)
		if laws := wrong.Scores(); c.ofGap {
			figures = append(figures, gap.Control(c.name, gapOf(laws)))
		} else {
			figures = append(figures, spreads[0].Control(c.name, laws[0].Sigma), spreads[1].Control(c.name, laws[1].Sigma))
		}
	}
	return figures
}
