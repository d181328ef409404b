package sensing

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/sensing/sparse"
)

var _ = check.Register(prove.Theorem("recovery/solvers",
	check.Doc{
		Claim: "Each of the four sparse solvers returns what its definition says, whether or not that is the signal.",
		Method: `Signals on both sides of the phase transition are solved for, at scales from 1e-6 to 1e6, with columns of length 1e-50 to 1e50.

For bp and bp+, the answer must solve Ax = b, and its dual vector y must have |Aᵀy| ≤ 1 (Aᵀy ≤ 1 for bp+) and bᵀy = ‖x‖₁. By duality, no solution is then shorter. The matrices include ones with a direction that all columns share, with near-copies, with repeats, of low rank, and in a narrow cone with lengths a hundredfold apart.

For omp and omp+, the answer must be that of the textbook algorithm, which refits from nothing at every step. Where one column drives many weights to 0, omp+ must also take as many steps as the textbook: a weight that is dropped out of turn costs a step, and seldom changes the answer.

All four must also recover every signal with (2k − 1)μ < 1, for μ the coherence. The matrix is the identity beside a Hadamard matrix.

The controls are matching pursuit's answer in place of basis pursuit's, and a matching pursuit that picks only positive correlations.`,
		Tolerance: "1e-6 of the signal's size. The solvers verify their own answers to a tenth of that.",
		Failure:   "A solver is wrong, and so are the shares that 'verify words' reports with it.",
	},
	optimalClaim("bp", basisPursuit),
	optimalClaim("bp+", nonNegativeBasisPursuit),
	textbookClaim("omp", false, math.Abs),
	textbookClaim("omp+", true, positive),
	prove.Claim[int]{Name: "omp+, dropping weights", Cases: rapid.IntRange(8, 12), Count: 256, Try: tryOverturned},
	prove.Claim[int]{Name: "low coherence", Cases: rapid.IntRange(1, 4), Count: 4, Try: tryLowCoherence},
	prove.Claim[problemCase]{Name: "omp for bp", Control: true, Cases: problemCases(plain), Try: tryGreedyForOptimal},
	control(textbookClaim("only positive correlations", false, positive)),
))

func optimalClaim(name string, m sparse.Method) prove.Claim[problemCase] {
	try := func(ctx context.Context, c problemCase, rng *rand.Rand) (figures []prove.Figure, _ error) {
		columns, signals := c.problems(rng, 12, !m.NonNegative)
		sums, solutions, err := solve(ctx, columns, signals, m)
		if err != nil {
			return nil, err
		}
		heights := make([]float64, c.words)
		for i, s := range solutions {
			linalg.MulVec(heights, columns, s.Dual)
			highest, cost := floats.Norm(heights, math.Inf(1)), floats.Norm(s.X.Value, 1)
			if m.NonNegative {
				highest = slices.Max(heights)
				figures = append(figures, prove.Near("the negative part of x", (cost-floats.Sum(s.X.Value))/c.scale, 0, exactRecovery))
			}
			figures = append(figures,
				prove.Near("Ax − b", floats.Distance(sparse.Measure(columns, s.X), sums[i], 2)/c.scale/c.unit, 0, exactRecovery),
				prove.Near("the largest entry of Aᵀy", highest, 1, exactRecovery),
				prove.Ratio("‖x‖₁", cost, linalg.Dot(sums[i], s.Dual), exactRecovery),
			)
		}
		return figures, nil
	}
	return prove.Claim[problemCase]{Name: name, Cases: problemCases(plain, sharedPart, nearCopies, repeats, lowRank, narrowCone), Count: 40, Try: try}
}

func tryGreedyForOptimal(ctx context.Context, c problemCase, rng *rand.Rand) ([]prove.Figure, error) {
	columns, signals := c.problems(rng, 1, true)
	sums, optimal, err := solve(ctx, columns, signals, basisPursuit)
	if err != nil {
		return nil, err
	}
	_, greedy, err := solve(ctx, columns, signals, sparse.Method{Greedy: true})
	if err != nil {
		return nil, err
	}
	return []prove.Figure{prove.Ratio("‖x‖₁", floats.Norm(greedy[0].X.Value, 1), linalg.Dot(sums[0], optimal[0].Dual), exactRecovery)}, nil
}

func positive(correlation float64) float64 { return correlation }

// textbookClaim leaves out the flaws that make ties, which may be broken either way.
func textbookClaim(name string, nonNegative bool, merit func(float64) float64) prove.Claim[problemCase] {
	try := func(ctx context.Context, c problemCase, rng *rand.Rand) (figures []prove.Figure, _ error) {
		columns, signals := c.problems(rng, 6, !nonNegative)
		sums, solutions, err := solve(ctx, columns, signals, sparse.Method{Greedy: true, NonNegative: nonNegative})
		if err != nil {
			return nil, err
		}
		for i, s := range solutions {
			want, err := textbookMatching(columns, sums[i], nonNegative, merit)
			if err != nil {
				return nil, err
			}
			figures = append(figures, prove.Near("an entry of x", s.X.Distance(want.X)/c.scale, 0, exactRecovery))
		}
		return figures, nil
	}
	return prove.Claim[problemCase]{Name: name, Cases: problemCases(narrowCone, plain, sharedPart), Count: 24, Try: try}
}

// tryOverturned has m long columns in a hyperplane, and two shorter ones that leave it. The long
// ones are taken first. Least squares with the next makes a quarter of their weights negative.
func tryOverturned(ctx context.Context, m int, rng *rand.Rand) ([]prove.Figure, error) {
	columns, x := mat.NewDense(m+2, m+1, nil), sensingCase{words: m, k: m}.signal(rng, false)
	columns.Copy(generators.GaussianVectors(rng, m, m))
	for j, weight := range x.Value {
		floats.AddScaled(columns.RawRowView(m), 1e-2*weight*(1+1.5*rng.NormFloat64()), columns.RawRowView(j))
	}
	columns.Set(m, m, 1e-2)
	columns.Set(m+1, m, 1e-4)
	x.Index, x.Value = append(x.Index, m+1), append(x.Value, 1e4)
	sums, solutions, err := solve(ctx, columns, []sparse.Vector{x}, sparse.Method{Greedy: true, NonNegative: true})
	if err != nil {
		return nil, err
	}
	want, err := textbookMatching(columns, sums[0], true, positive)
	return []prove.Figure{prove.Near("the number of steps", float64(solutions[0].Steps), float64(want.Steps), 0.5)}, err
}

// tryLowCoherence has μ = 1/8, which allows k up to 4.
func tryLowCoherence(ctx context.Context, k int, rng *rand.Rand) (figures []prove.Figure, _ error) {
	const d = 64
	var columns mat.Dense
	columns.Stack(mat.NewDiagDense(d, slices.Repeat([]float64{1}, d)), generators.HadamardVectors(rng, d, d))
	for _, m := range []sparse.Method{basisPursuit, nonNegativeBasisPursuit, {Greedy: true}, {Greedy: true, NonNegative: true}} {
		more, err := recoversAll(ctx, &columns, sensingCase{words: 2 * d, k: k}.signals(rng, 24, !m.NonNegative), m)
		if err != nil {
			return nil, err
		}
		figures = append(figures, more...)
	}
	return figures, nil
}
