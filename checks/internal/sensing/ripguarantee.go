package sensing

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/internal/sensing/rip"
	"example.com/embedverify/internal/sensing/sparse"
	"example.com/embedverify/theory"
)

const ripPremise = "δ2k < 1/√2, certified by enumeration, with d < V"

var _ = check.Register(prove.Theorem("recovery/rip-guarantee",
	check.Doc{
		Claim: "If δ2k < 1/√2, basis pursuit returns every k-sparse signal.",
		Method: `This is the theorem of Cai and Zhang (2014). The matrices are some rows of a Hadamard matrix of order 16 or 32, as small Rademacher matrices never meet the premise. δ2k is found exactly, from every set of 2k columns. A case that misses the premise is replaced, and the check fails if too few meet it. Each matrix must then give back every one-word signal, and 100 random ones of k words.

The limit is tight: a constructed matrix whose δ2k is just over it must lose a signal.

The controls are a matrix with two equal columns, and signals past the phase transition.`,
		Tolerance: "1e-6 in each entry of a unit signal, which allows only for rounding. The constructed δ2k may be 0.5% over the limit, since a whole number of columns stands for k(1 + √2).",
		Failure:   "The limit, the solver or the enumeration, is wrong.",
	},
	prove.Claim[sensingCase]{Name: "k = 1", Cases: hadamardCases(1, 1), Count: 15, Premise: ripPremise, Try: tryRIPGuarantee},
	prove.Claim[sensingCase]{Name: "k = 2 or 3", Cases: hadamardCases(2, 3), Count: 15, Premise: ripPremise, Try: tryRIPGuarantee},
	prove.Claim[int]{Name: "no higher limit", Cases: rapid.IntRange(2, 4), Count: 4, Try: tryRIPLimit},
	prove.Claim[sensingCase]{
		Name: "two equal columns", Control: true, Cases: hadamardCases(1, 2), Count: 1,
		Try: func(ctx context.Context, c sensingCase, rng *rand.Rand) ([]prove.Figure, error) {
			columns := c.draw(rng)
			columns.SetRow(1, columns.RawRowView(0))
			return recoverEverything(ctx, c, columns, rng)
		},
	},
	prove.Claim[sensingCase]{
		Name: "k past the transition", Control: true, Cases: rapid.Just(sensingCase{hadamardFamily, 24, 32, 20}), Count: 1,
		Try: func(ctx context.Context, c sensingCase, rng *rand.Rand) ([]prove.Figure, error) {
			return recoverEverything(ctx, c, c.draw(rng), rng)
		},
	},
))

func tryRIPGuarantee(ctx context.Context, c sensingCase, rng *rand.Rand) ([]prove.Figure, error) {
	columns := c.draw(rng)
	if delta, err := rip.Exact(columns, 2*c.k); err != nil || delta >= theory.RecoveryLimit {
		return nil, err
	}
	return recoverEverything(ctx, c, columns, rng)
}

func recoverEverything(ctx context.Context, c sensingCase, columns *mat.Dense, rng *rand.Rand) ([]prove.Figure, error) {
	signals := c.signals(rng, 100, true)
	for j := range c.words {
		signals = append(signals, sparse.NewVector(map[int]float64{j: 1}))
	}
	return recoversAll(ctx, columns, signals, basisPursuit)
}

// tryRIPLimit builds the matrix of least δ2k that loses a signal, among those
// with one null vector z, of k entries a and a number of ones. Then AᵀA is a
// multiple of I − zzᵀ/‖z‖², and basis pursuit loses the first part of z once it outweighs the rest.
func tryRIPLimit(ctx context.Context, k int, _ *rand.Rand) ([]prove.Figure, error) {
	const outweighs = 1.001
	ones := int(math.Round(float64(k) * (1 + math.Sqrt2)))
	a, v := outweighs*float64(ones)/float64(k), k+ones
	z := slices.Concat(slices.Repeat([]float64{a}, k), slices.Repeat([]float64{1}, ones))
	square := floats.Dot(z, z)
	// The eigenvalues of 2k columns lie between 1 and 1 − k(a² + 1)/‖z‖². This centres them on 1.
	scale := math.Sqrt(2 / (2 - float64(k)*(a*a+1)/square))
	columns := mat.NewDense(v, v, nil)
	for i := range v {
		floats.ScaleTo(columns.RawRowView(i), -scale*z[i]/square, z)
		columns.RawRowView(i)[i] += scale
	}
	x := sparse.Vector{Value: z[:k]}
	for j := range k {
		x.Index = append(x.Index, j)
	}
	delta, errDelta := rip.Exact(columns, 2*k)
	distances, errSolver := recoveryErrors(ctx, columns, []sparse.Vector{x}, basisPursuit)
	if err := cmp.Or(errDelta, errSolver); err != nil {
		return nil, err
	}
	return []prove.Figure{
		prove.Ratio("the part of x that is lost", distances[0], a, exactRecovery),
		prove.Below("the limit", theory.RecoveryLimit, delta),
		prove.Ratio("δ2k", delta, theory.RecoveryLimit, 0.005),
	}, nil
}
