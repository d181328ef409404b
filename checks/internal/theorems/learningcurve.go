package theorems

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/lssvm"
	"example.com/embedverify/internal/kernelml/pilot"
	"example.com/embedverify/internal/kernelml/ridge"
)

var _ = check.Register(prove.Theorem("lssvm/learning-curve",
	check.Doc{
		Claim: "A pilot shows how classifiers with more rows, or fewer, would score: the formulas of \"verify predict\" hold.",
		Method: "A pilot of M Gaussian rows is fitted at a penalty ρ, which gives its effective ridge κ and its freedom d2. At the penalty " +
			"ρ + (n − M)κ, n new rows should have the same κ and d2. Two LS-SVMs are trained so, and score the pilot's rows. The mean " +
			"lead of a row's own class should be the pilot's, the noise between the two classifiers the pilot's times " +
			"(M − 1 − d2)/(n − 1 − d2), and their accuracy the forecast. The controls take the penalty nρ/M, which keeps the pilot's γ, " +
			"and quote the pilot's own noise and accuracy.",
		Tolerance: "The formulas are limits, and leave out terms of order 1/M, which is 2% at most here. So κ may be off by 2.4%, and d2, a " +
			"difference, by 4.7%; the mean lead, in labels 0 and 1, by 0.03; and the accuracy by 3 points, a fifth of the half-width " +
			"that such a pilot's forecast has. The noise's logarithm may be off by 0.2, a tenth in its deviation: it has some 20 " +
			"directions, which bias that logarithm by 1/20 and scatter it by 0.4.",
		Failure: "The forecasts of \"verify predict\" are wrong. A PASS is for Gaussian rows: docs/predict.md measures real ones.",
	},
	prove.Claim[curveCase]{Name: "effective ridge", Cases: curveCases(2, 80, 160), Count: 16, Try: sameRidge},
	prove.Claim[curveCase]{Name: "more rows", Cases: curveCases(2, 48, 128), Count: 48, Try: learningCurve},
	prove.Claim[curveCase]{Name: "fewer rows", Cases: curveCases(2, 96, 48), Count: 48, Try: learningCurve},
	prove.Claim[curveCase]{Name: "three classes", Cases: curveCases(3, 60, 96), Count: 48, Try: learningCurve},
))

// A curveCase has classes of equal size, N(gap·ea/√2, I) in p dimensions.
type curveCase struct {
	classes, pilot, n, p    int
	gap, bandwidth, penalty float64
}

func (c curveCase) String() string {
	return fmt.Sprintf("%d classes, M=%d, n=%d, p=%d, ‖Δμ‖=%g, σ²=%g, ρ=%g", c.classes, c.pilot, c.n, c.p, c.gap, c.bandwidth, c.penalty)
}

func curveCases(classes, pilot, n int) *rapid.Generator[curveCase] {
	return rapid.Custom(func(t *rapid.T) curveCase {
		// The penalty must leave a smaller classifier a positive one.
		return curveCase{classes, pilot, n, drawFrom(t, "p", 32, 40), drawFrom(t, "‖Δμ‖", 2, 2.5), drawFrom(t, "σ²", 4, 8.0), drawFrom(t, "ρ", 0.15, 0.2)}
	})
}

// sample fills x, at the scale where τ is about 2. Row i is in class i mod classes.
func (c curveCase) sample(rng *rand.Rand, x *mat.Dense, from int) (class []int) {
	n, _ := x.Dims()
	for i := range n {
		if class = append(class, i%c.classes); i < from {
			continue
		}
		row := x.RawRowView(i)
		for j := range row {
			row[j] = rng.NormFloat64()
		}
		row[class[i]] += c.gap / math.Sqrt2
		floats.Scale(1/math.Sqrt(float64(c.p)), row)
	}
	return class
}

// trainBeside draws the rows of x after the pilot's anew, trains a classifier for
// each class on them, and returns the pilot's scores, for labels 0 and 1.
func (c curveCase) trainBeside(rng *rand.Rand, x *mat.Dense, penalty float64) (*mat.Dense, error) {
	class, all := c.sample(rng, x, c.pilot), c.pilot+c.n
	k, scores := mat.NewDense(all, all, nil), mat.NewDense(c.pilot, c.classes, nil)
	kernel.SquaredDistances(k, x)
	kernel.RBF(k, k, c.bandwidth)
	y, rest := oneAgainstRest(class[c.pilot:]), make([]float64, c.pilot)
	floats.AddConst(1, rest)
	for a := 1; a < c.classes; a++ {
		classifier, err := lssvm.Train(k.Slice(c.pilot, all, c.pilot, all).(*mat.Dense), mat.Col(nil, a, y), float64(c.n)/penalty)
		if err != nil {
			return nil, err
		}
		for i := range rest {
			scores.Set(i, a, (classifier.Score(k.RawRowView(i)[c.pilot:])+1)/2)
			rest[i] -= scores.At(i, a)
		}
	}
	scores.SetCol(0, rest) // the labels of a row add up to 1, and so do its scores
	return scores, nil
}

func learningCurve(_ context.Context, c curveCase, rng *rand.Rand) ([]prove.Figure, error) {
	x, m, n := mat.NewDense(c.pilot+c.n, c.p, nil), float64(c.pilot), float64(c.n)
	rows := x.Slice(0, c.pilot, 0, c.p).(*mat.Dense)
	class := c.sample(rng, rows, 0)
	fit, err := pilot.New(rows, class, nil).Under(c.bandwidth).Fit(c.penalty)
	if err != nil {
		return nil, err
	}
	own, leads := fit.Resolvent, fit.Leads()
	penalty, ratio := own.Equivalent(n), ridge.NoiseRatio(m, n, own.Freedom())
	var scores [2]*mat.Dense
	for k := range scores {
		if scores[k], err = c.trainBeside(rng, x, penalty); err != nil {
			return nil, err
		}
	}
	var lead, noise, ownLead, ownNoise, right float64
	for i, a := range class {
		b := (a + 1) % c.classes
		first, second := scores[0].At(i, a)-scores[0].At(i, b), scores[1].At(i, a)-scores[1].At(i, b)
		lead, noise = lead+(first+second)/2/m, noise+(first-second)*(first-second)/2/m
		ownLead, ownNoise = ownLead+(fit.Scores.At(i, a)-fit.Scores.At(i, b))/m, ownNoise+fit.Noise.At(i, b)/m
		for _, s := range scores {
			if floats.MaxIdx(s.RawRowView(i)) == a {
				right += 0.5 / m
			}
		}
	}
	forecast := func(ratio float64) float64 { return stat.Mean(leads.Forecast(ratio, 1).Recall, nil) }
	logNoise := prove.Near("the log of the noise", math.Log(noise), math.Log(ratio*ownNoise), 0.2).Pooled()
	accuracy := prove.Near("the accuracy", right, forecast(ratio), 0.03).Pooled()
	figures := []prove.Figure{prove.Near("the mean lead", lead, ownLead, 0.03).Pooled(), logNoise, accuracy}
	if c.n < c.pilot {
		figures = append(figures, logNoise.Control("the pilot's own noise", math.Log(ownNoise)))
	} else if c.classes == 2 {
		figures = append(figures, accuracy.Control("the pilot's own accuracy", forecast(1)))
	}
	return figures, nil
}
