package sensing

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/sensing/sparse"
)

var _ = check.Register(prove.Theorem("recovery/donoho-tanner",
	check.Doc{
		Claim: "Non-negative basis pursuit recovers a signal if and only if its columns have a supporting hyperplane.",
		Method: `For Gaussian matrices near the phase transition, each of 40 signals is solved for, and its columns are tested for a hyperplane that has the origin and all other columns on one side. The test's proof is verified afresh: either the hyperplane, or a direction in which ‖x‖₁ falls while Ax stays. A case counts only if some signals are recovered and some are not.

More columns than dimensions span no face, so for those the test must give such a direction.

The control is basis pursuit that allows negative entries.`,
		Tolerance: "No signal may disagree. One within 1e-6 of a tie is left out.",
		Failure:   "The solver or the hyperplane test is wrong.",
	},
	facesClaim("non-negative solver", nonNegativeBasisPursuit),
	prove.Claim[problemCase]{Name: "dependent columns", Cases: problemCases(plain, sharedPart, narrowCone), Count: 8, Try: tryDependent},
	control(facesClaim("signed solver", basisPursuit)),
))

func facesClaim(name string, m sparse.Method) prove.Claim[sensingCase] {
	cases := rapid.Custom(func(t *rapid.T) sensingCase {
		k := rapid.IntRange(2, 8).Draw(t, "k")
		return sensingCase{gaussianFamily, 3*k + rapid.IntRange(0, k).Draw(t, "spare dims"), k * rapid.IntRange(8, 20).Draw(t, "words/k"), k}
	})
	try := func(ctx context.Context, c sensingCase, rng *rand.Rand) ([]prove.Figure, error) {
		columns, signals := c.draw(rng), c.signals(rng, 40, false)
		distances, err := recoveryErrors(ctx, columns, signals, m)
		if err != nil {
			return nil, err
		}
		faces, err := facesOf(ctx, columns, signals)
		if err != nil {
			return nil, err
		}
		supported, disagree := 0, 0.0
		for i, f := range faces {
			switch {
			case f.Normal != nil:
				supported++
				if distances[i] > exactRecovery || !isSupporting(columns, signals[i], f.Normal) {
					disagree++
				}
			case !keepsSum(columns, signals[i], f.Witness, 1):
				disagree++
			default:
				fall := -floats.Sum(f.Witness.Value) / floats.Norm(f.Witness.Value, 1)
				if fall < -sparse.Clearance || fall > sparse.Clearance && distances[i] <= exactRecovery {
					disagree++
				}
			}
		}
		if disagree == 0 && (supported == 0 || supported == len(signals)) {
			return nil, nil
		}
		return []prove.Figure{prove.Near("the number of signals that disagree", disagree, 0, 0.5)}, nil
	}
	return prove.Claim[sensingCase]{Name: name, Cases: cases, Count: 20, Premise: "both outcomes", Try: try}
}

func tryDependent(ctx context.Context, c problemCase, rng *rand.Rand) ([]prove.Figure, error) {
	c.k = c.dims + 1
	columns, signals := c.problems(rng, 12, false)
	faces, err := facesOf(ctx, columns, signals)
	if err != nil {
		return nil, err
	}
	disagree := 0.0
	for i, f := range faces {
		if !keepsSum(columns, signals[i], f.Witness, c.unit) || floats.Sum(f.Witness.Value) > 0 {
			disagree++
		}
	}
	return []prove.Figure{prove.Near("the number of signals that disagree", disagree, 0, 0.5)}, nil
}

// facesOf applies the hyperplane test to the columns of each signal.
func facesOf(ctx context.Context, columns *mat.Dense, signals []sparse.Vector) ([]sparse.Face, error) {
	var supports [][]int
	for _, x := range signals {
		supports = append(supports, x.Index)
	}
	faces, err := sparse.Faces(ctx, columns, supports, nil)
	if err == nil && slices.ContainsFunc(faces, func(f sparse.Face) bool { return !f.Converged }) {
		err = errors.New("the hyperplane test did not converge")
	}
	return faces, err
}

// isSupporting reports whether aᵀy is 1 on the columns of x, and less on the others.
func isSupporting(columns *mat.Dense, x sparse.Vector, y []float64) bool {
	for j := range columns.RawMatrix().Rows {
		height := linalg.Dot(columns.RawRowView(j), y)
		if on := x.At(j) != 0; on && math.Abs(height-1) > exactRecovery || !on && height >= 1 {
			return false
		}
	}
	return true
}

// keepsSum reports whether a small step from x along v keeps Ax, and keeps x ≥ 0.
// The longest columns have a length of about unit.
func keepsSum(columns *mat.Dense, x, v sparse.Vector, unit float64) bool {
	noise := exactRecovery * floats.Norm(v.Value, 1)
	for i, j := range v.Index {
		if x.At(j) == 0 && v.Value[i] < -noise {
			return false
		}
	}
	return floats.Norm(sparse.Measure(columns, v), 2) < noise*unit
}
