package sensing

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/kernelml/logistic"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/sensing/rip"
	"example.com/embedverify/internal/sensing/sparse"
	"example.com/embedverify/theory"
)

var _ = check.Register(prove.Theorem("recovery/learning",
	check.Doc{
		Claim: "A linear classifier learnt on Ax is nearly as good as the best one on x.",
		Method: `Labels are drawn from a logistic model, so the best classifier w0 is known. The other three are ŵ0, fitted to m examples x with penalty ‖w‖²/2C; Aŵ0; and ŵ, fitted to the examples Ax. Each is scored by its logistic loss ℓ on new examples.

On small matrices whose δ = δ2k is found exactly,

    ℓ(Aŵ0) ≤ ℓ(ŵ0) + 3λ²CR²δ

and no score moves by more than 3λCR²δ; here λ = R = 1. Only cases where that is under ln 2, the loss of guessing, count. This bound has no tight case. An inner product moves by at most R²δ, so a score moves by at most a third of the bound, and that is asserted too. One example, on the direction that A stretches most, must reach that third, times the slope of the loss at its margin over λ.

On large matrices the bound says nothing. There, for Zipf documents and Rademacher vectors, the loss of each of the three must close on that of w0 as d grows 32 times and m 64 times.

The control for both is a matrix of rank one.`,
		Tolerance: "The bound itself, and 1% for the constructed case, which is fitted to less than that. The theorem gives no constant for the rest: the gap to w0 must fall to 0.6 of what it was: about halfway between what a sound matrix leaves and no fall at all.",
		Failure:   "Compression costs a classifier more than the theory allows.",
	},
	learningBoundClaim("bound on the loss", func(*mat.Dense) {}),
	prove.Claim[sensingCase]{Name: "a third of the bound", Cases: tallCases, Count: 16, Try: tryExtremeScore},
	learningGapClaim("gap closes", func(*mat.Dense) {}),
	control(learningBoundClaim("rank one, bound", toRankOne)),
	control(learningGapClaim("rank one, gap", toRankOne)),
))

func toRankOne(columns *mat.Dense) {
	for j := range columns.RawMatrix().Rows {
		columns.SetRow(j, columns.RawRowView(0))
	}
}

type learningCase struct {
	sensingCase
	c float64
}

func (c learningCase) String() string { return fmt.Sprintf("%v, C = %g", c.sensingCase, c.c) }

// learningBoundClaim spoils the matrix after δ is found, so a control claims a δ that it lacks.
func learningBoundClaim(name string, spoil func(*mat.Dense)) prove.Claim[learningCase] {
	const m = 200
	cases := rapid.Custom(func(t *rapid.T) learningCase {
		return learningCase{hadamardCases(1, 2).Draw(t, "matrix"), rapid.SampledFrom([]float64{0.25, 0.5, 1, 2}).Draw(t, "C")}
	})
	try := func(ctx context.Context, c learningCase, rng *rand.Rand) ([]prove.Figure, error) {
		columns := c.draw(rng)
		delta, err := rip.Exact(columns, 2*c.k)
		bound := theory.CompressedScoreBound(1, c.c, 1, delta)
		if err != nil || bound >= math.Ln2 {
			return nil, err
		}
		spoil(columns)
		task := learningTask{columns, c.signals(rng, 2*m, false), m, make([]float64, c.words)}
		for j := range task.best {
			task.best[j] = 3 + 2*rng.NormFloat64()
		}
		s, err := task.scores(ctx, rng, c.c)
		if err != nil {
			return nil, err
		}
		return []prove.Figure{
			prove.Below("ℓ(Aŵ0) − ℓ(ŵ0)", s.loss(s.carried)-s.loss(s.fitted), bound),
			prove.Below("the change in a score, against a third", floats.Distance(s.carried, s.fitted, math.Inf(1)), bound/3),
		}, nil
	}
	return prove.Claim[learningCase]{Name: name, Cases: cases, Count: 40, Premise: "3λ²CR²δ < ln 2, with δ certified", Try: try}
}

// tryExtremeScore fits one example. The loss is λ times the logistic one, which
// has the same minimiser as the logistic loss with λC for C.
func tryExtremeScore(ctx context.Context, c sensingCase, rng *rand.Rand) ([]prove.Figure, error) {
	columns := c.draw(rng)
	squares, directions, err := singular(columns)
	if err != nil {
		return nil, err
	}
	columns.Scale(1/math.Sqrt(squares[c.k-1]), columns) // so that nothing shrinks
	lambda, penalty, r := 0.5+2*rng.Float64(), 0.5+2*rng.Float64(), 0.5+2*rng.Float64()
	x := mat.NewDense(1, c.k, floats.ScaleTo(make([]float64, c.k), r, directions.RawRowView(0)))
	w, errFit := logistic.Fit(ctx, rng, logistic.Dense(x), []float64{1}, []int{0}, lambda*penalty)
	delta, errDelta := rip.Exact(columns, c.k)
	if err := cmp.Or(errFit, errDelta); err != nil {
		return nil, err
	}
	score := linalg.Dot(w, x.RawRowView(0))
	carried := linalg.Dot(linalg.Mul(mat.NewDense(1, c.k, w), columns).RawRowView(0), linalg.Mul(x, columns).RawRowView(0))
	third := theory.CompressedScoreBound(lambda, penalty, r, delta) / 3
	return []prove.Figure{prove.Ratio("the change in its score", carried-score, third*logistic.Sigmoid(-score), 0.01)}, nil
}

func learningGapClaim(name string, spoil func(*mat.Dense)) prove.Claim[sensingCase] {
	const (
		moreDims, fewExamples, manyExamples, tests = 32, 48, 64 * 48, 1000
		// Words up to this rank bear on the label, for it and against it in turn.
		telling = 24
	)
	cases := rapid.Custom(func(t *rapid.T) sensingCase {
		return sensingCase{
			family: rademacherFamily, dims: rapid.IntRange(6, 10).Draw(t, "dims"),
			words: 100 * rapid.IntRange(5, 20).Draw(t, "words/100"), k: rapid.IntRange(6, 16).Draw(t, "k"),
		}
	})
	gaps := func(ctx context.Context, c sensingCase, m int, rng *rand.Rand) ([]float64, error) {
		task := learningTask{columns: c.draw(rng), m: m, best: make([]float64, c.words)}
		spoil(task.columns)
		for j := range telling {
			task.best[j] = float64(6 - 12*(j%2))
		}
		for _, document := range (generators.Zipf{Words: c.words, Shortest: c.k, Longest: c.k}).Sample(rng, m+tests) {
			present := map[int]float64{}
			for _, w := range document {
				present[w] = 1 / math.Sqrt(float64(c.k))
			}
			task.x = append(task.x, sparse.NewVector(present))
		}
		s, err := task.scores(ctx, rng, 50*math.Sqrt(float64(m))) // the theorem's C grows as √m
		if err != nil {
			return nil, err
		}
		least := s.loss(s.best)
		return []float64{s.loss(s.fitted) - least, s.loss(s.carried) - least, s.loss(s.compressed) - least}, nil
	}
	try := func(ctx context.Context, c sensingCase, rng *rand.Rand) ([]prove.Figure, error) {
		const draws = 5 // of the small task, where luck counts for much
		before := make([]float64, 3)
		for range draws {
			gap, err := gaps(ctx, c, fewExamples, rng)
			if err != nil {
				return nil, err
			}
			floats.AddScaled(before, 1.0/draws, gap)
		}
		c.dims *= moreDims
		after, err := gaps(ctx, c, manyExamples, rng)
		if err != nil {
			return nil, err
		}
		var figures []prove.Figure
		for i, classifier := range []string{"ŵ0", "Aŵ0", "ŵ"} {
			figures = append(figures, prove.Below("the share of its gap that "+classifier+" keeps", after[i]/before[i], 0.6))
		}
		return figures, nil
	}
	return prove.Claim[sensingCase]{Name: name, Cases: cases, Count: 4, Try: try}
}
