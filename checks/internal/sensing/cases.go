package sensing

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/prove"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/sensing/rip"
	"example.com/embedverify/internal/sensing/sparse"
)

// rounding is what an identity, or a bound that is met exactly, may be off by.
const rounding = 1e-9

// control makes a control of a claim.
func control[C any](c prove.Claim[C]) prove.Claim[C] {
	c.Control = true
	return c
}

// A sensingFamily is a law of sensing matrices.
type sensingFamily string

const (
	rademacherFamily sensingFamily = "Rademacher"
	gaussianFamily   sensingFamily = "Gaussian"
	hadamardFamily   sensingFamily = "Hadamard"
)

// A sensingCase is a matrix of dims × words, for signals with k entries that are not zero.
type sensingCase struct {
	family         sensingFamily
	dims, words, k int
}

func (c sensingCase) String() string {
	if c.dims == 0 {
		return fmt.Sprintf("%s, %d words, k = %d", c.family, c.words, c.k)
	}
	return fmt.Sprintf("%s %d × %d, k = %d", c.family, c.dims, c.words, c.k)
}

func (c sensingCase) draw(rng *rand.Rand) *mat.Dense {
	switch c.family {
	case gaussianFamily:
		return generators.GaussianVectors(rng, c.words, c.dims)
	case hadamardFamily:
		return generators.HadamardVectors(rng, c.words, c.dims)
	}
	return generators.RademacherVectors(rng, c.words, c.dims)
}

// signal returns a random signal of length 1, none of whose k entries is near 0.
func (c sensingCase) signal(rng *rand.Rand, signed bool) sparse.Vector {
	values := make([]float64, c.k)
	for i := range values {
		values[i] = 0.2 + rng.Float64()
	}
	floats.Scale(1/floats.Norm(values, 2), values)
	return sparse.Scatter(rng, values, c.words, signed)
}

func (c sensingCase) signals(rng *rand.Rand, n int, signed bool) []sparse.Vector {
	list := make([]sparse.Vector, n)
	for i := range list {
		list[i] = c.signal(rng, signed)
	}
	return list
}

// hadamardCases draws matrices small enough for δ2k to be found exactly, which
// lack up to a quarter of their rows.
func hadamardCases(leastK, mostK int) *rapid.Generator[sensingCase] {
	return rapid.Custom(func(t *rapid.T) sensingCase {
		c := sensingCase{family: hadamardFamily, words: 16, k: rapid.IntRange(leastK, mostK).Draw(t, "k")}
		if c.k <= 2 {
			c.words = rapid.SampledFrom([]int{32, 16}).Draw(t, "words")
		}
		c.dims = rapid.IntRange(c.words-c.words/max(4, 2*c.k), c.words-1).Draw(t, "dims")
		return c
	})
}

// exactRecovery is the largest error in an entry of a unit signal that counts as
// rounding. The solvers verify their answers to a tenth of it.
const exactRecovery = 1e-6

var (
	basisPursuit            = sparse.Method{}
	nonNegativeBasisPursuit = sparse.Method{NonNegative: true}
)

// solve returns Ax for each signal, and a solver's answer to it.
func solve(ctx context.Context, columns *mat.Dense, signals []sparse.Vector, m sparse.Method) ([][]float64, []sparse.Solution, error) {
	sums := make([][]float64, len(signals))
	for i, x := range signals {
		sums[i] = sparse.Measure(columns, x)
	}
	solutions, err := sparse.Solve(ctx, columns, sums, m, nil)
	if err == nil && slices.ContainsFunc(solutions, func(s sparse.Solution) bool { return !s.Converged }) {
		err = errors.New("the solver did not converge")
	}
	return sums, solutions, err
}

// recoveryErrors returns how far a solver's answer is from each signal.
func recoveryErrors(ctx context.Context, columns *mat.Dense, signals []sparse.Vector, m sparse.Method) ([]float64, error) {
	_, solutions, err := solve(ctx, columns, signals, m)
	if err != nil {
		return nil, err
	}
	distances := make([]float64, len(signals))
	for i, s := range solutions {
		distances[i] = s.X.Distance(signals[i])
	}
	return distances, nil
}

// recoversAll returns the figure that a solver gives every signal back.
func recoversAll(ctx context.Context, columns *mat.Dense, signals []sparse.Vector, m sparse.Method) ([]prove.Figure, error) {
	distances, err := recoveryErrors(ctx, columns, signals, m)
	if err != nil {
		return nil, err
	}
	return []prove.Figure{prove.Near("an entry of x", slices.Max(distances), 0, exactRecovery)}, nil
}

// coherence returns the largest absolute inner product of two columns.
func coherence(ctx context.Context, columns *mat.Dense) (rip.Pair, error) {
	pairs, err := rip.Closest(ctx, columns, nil)
	if err != nil {
		return rip.Pair{}, err
	}
	return rip.Coherence(pairs), nil
}

// toUnitLength scales each column of A to length 1.
func toUnitLength(columns *mat.Dense) *mat.Dense {
	for j := range columns.RawMatrix().Rows {
		column := columns.RawRowView(j)
		floats.Scale(1/floats.Norm(column, 2), column)
	}
	return columns
}
