package checks

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/rip"
	"example.com/embedverify/internal/sparse"
	"example.com/embedverify/theory"
)

const ripPremise = "δ2k < 1/√2, certified by enumeration, with d < V"

var _ = register(Check{
	ID: "recovery/rip-guarantee", Needs: NeedsNothing, Unit: Allowance, Tolerance: 1,
	Doc: Doc{
		Claim: "If δ2k < 1/√2, basis pursuit returns every k-sparse signal.",
		Method: `This is the theorem of Cai and Zhang (2014). The matrices are some rows of a Hadamard matrix of order 16 or 32, as small Rademacher matrices never meet the premise. δ2k is found exactly, from every set of 2k columns. A case that misses the premise is replaced, and the check fails if too few meet it. Each matrix must then give back every one-word signal, and 100 random ones of k words.

The controls are a matrix with two equal columns, and signals past the phase transition.`,
		Tolerance: "1e-6 in each entry of a unit signal, which allows only for rounding.",
		Failure:   "The solver, or the enumeration, is wrong.",
	},
	Run: proveAll(
		theorem[sensingCase]{name: "k = 1", cases: hadamardCases(1, 1), count: 15, premise: ripPremise, try: tryRIPGuarantee},
		theorem[sensingCase]{name: "k = 2 or 3", cases: hadamardCases(2, 3), count: 15, premise: ripPremise, try: tryRIPGuarantee},
		theorem[sensingCase]{
			name: "two equal columns", control: true, cases: hadamardCases(1, 2), count: 1,
			try: func(ctx context.Context, c sensingCase, rng *rand.Rand) (trial, error) {
				columns := c.draw(rng)
				columns.SetRow(1, columns.RawRowView(0))
				return recoverEverything(ctx, c, columns, rng)
			},
		},
		theorem[sensingCase]{
			name: "k past the transition", control: true, cases: rapid.Just(sensingCase{hadamardFamily, 24, 32, 20}), count: 1,
			try: func(ctx context.Context, c sensingCase, rng *rand.Rand) (trial, error) {
				return recoverEverything(ctx, c, c.draw(rng), rng)
			},
		},
	),
})

func tryRIPGuarantee(ctx context.Context, c sensingCase, rng *rand.Rand) (trial, error) {
	columns := c.draw(rng)
	if delta, err := rip.Exact(columns, 2*c.k); err != nil || delta >= theory.RecoveryLimit {
		return trial{vacuous: true}, err
	}
	return recoverEverything(ctx, c, columns, rng)
}

func recoverEverything(ctx context.Context, c sensingCase, columns *mat.Dense, rng *rand.Rand) (trial, error) {
	signals := c.signals(rng, 100, true)
	for j := range c.words {
		signals = append(signals, sparse.NewVector(map[int]float64{j: 1}))
	}
	distances, err := recoveryErrors(ctx, columns, signals, false)
	if err != nil {
		return trial{}, err
	}
	return trialBelow("the largest error in an entry", slices.Max(distances), exactRecovery), nil
}
