package prepared

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/moments"
	"example.com/embedverify/internal/kernelml/prep"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/theory"
)

// All is the input's usable rows, in classes, at the scale where τ̂ = 2.
var All = check.Shared[*prep.Set]{Compute: func(ctx context.Context, p *check.Pass) (*prep.Set, error) {
	usable, err := Sample.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	if len(usable.Summary.Index) == 0 {
		return nil, check.Inapplicable("no row is usable")
	}
	s, err := prep.Prepare(usable.X, usable.Labels, prepOptions(p.Settings))
	if errors.Is(err, prep.ErrDegenerate) {
		return nil, check.Inapplicable("the set has " + err.Error())
	}
	if err != nil {
		return nil, check.BadInput(err)
	}
	if err := reviewClasses(p, usable.Summary, s); err != nil {
		return nil, err
	}
	if len(s.Rows) < minRows {
		return nil, errFewRows
	}
	return s, nil
}}

// minRows is the fewest rows that have four leading eigenvalues and a jackknife.
const minRows = 8

const errFewRows = check.Inapplicable("the set has too few usable rows; the theory checks need 8 to run, and several hundred to decide")

func prepOptions(s check.Settings) prep.Options {
	return prep.Options{Standardize: s.Standardize, Normalize: s.Normalize, Classes: s.Classes}
}

// Pair is the two classes of the two-class theory, prepared on their own.
var Pair = check.Shared[*prep.Set]{Compute: func(ctx context.Context, p *check.Pass) (*prep.Set, error) {
	s, err := Set.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	if pair := s.Pair(); pair != nil {
		return pair, nil
	}
	return nil, ErrNeedsClasses
}}

const ErrNeedsClasses = check.Inapplicable("needs two classes of 20 rows or more; give --labels")

// AllDistances is the squared distances between the rows of [All]. No check may change it.
var AllDistances = check.Shared[*mat.Dense]{Compute: func(ctx context.Context, p *check.Pass) (*mat.Dense, error) {
	all, err := All.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	return squaredDistances(ctx, all)
}}

// Distances is the same for the rows of [Set].
var Distances = check.Shared[*mat.Dense]{Compute: func(ctx context.Context, p *check.Pass) (*mat.Dense, error) {
	s, err := Set.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	if all, _ := All.Get(ctx, p); s == all {
		return AllDistances.Get(ctx, p)
	}
	return squaredDistances(ctx, s)
}}

func squaredDistances(ctx context.Context, s *prep.Set) (*mat.Dense, error) {
	if err := Afford(ctx, s.X, 1); err != nil {
		return nil, err
	}
	t := linalg.New(len(s.Rows), len(s.Rows))
	kernel.SquaredDistances(t, s.X)
	return t, nil
}

// Members lists the rows of each class.
func Members(s *prep.Set) [][]int {
	members := make([][]int, len(s.Names))
	for i, c := range s.Class {
		members[c] = append(members[c], i)
	}
	return members
}

// ClosedForm is the theory's classifier for the two classes, at γ = 1.
var ClosedForm = check.Shared[theory.LSSVM]{Compute: func(ctx context.Context, p *check.Pass) (theory.LSSVM, error) {
	pair, err := Pair.Get(ctx, p)
	if err != nil {
		return theory.LSSVM{}, err
	}
	m := theory.Moments(moments.Estimate(pair.X, pair.Class))
	// An unbiased estimate of a square may be negative; a variance may not.
	for a := range 2 {
		m.Along[a], m.Square[a] = max(m.Along[a], 0), max(m.Square[a], 1e-24)
	}
	return theory.LSSVM{Moments: m, Kernel: theory.RBF(prep.Tau, 1), N1: pair.Sizes[0], N2: pair.Sizes[1], Gamma: 1}, nil
}}

// WithPair cleans, samples and prepares a set as a run does, and gives do all the
// classes of [Set], and the pair. A set with no pair is an error, which names the task.
func WithPair(ctx context.Context, s check.Settings, set *generators.Set, task string, do func(p *check.Pass, all, pair *prep.Set) error) (*check.Outcome, error) {
	return withPair(ctx, s, set, task, &Set, do)
}

// WithCopies is [WithPair] for the rows of [All].
func WithCopies(ctx context.Context, s check.Settings, set *generators.Set, task string, do func(p *check.Pass, all, pair *prep.Set) error) (*check.Outcome, error) {
	return withPair(ctx, s, set, task, &All, do)
}

func withPair(ctx context.Context, s check.Settings, set *generators.Set, task string, rows *check.Shared[*prep.Set],
	do func(p *check.Pass, all, pair *prep.Set) error,
) (*check.Outcome, error) {
	if set == nil {
		return nil, fmt.Errorf("cannot %s without a labelled set", task)
	}
	return check.Do(ctx, task, s, check.Input{Set: set}, func(p *check.Pass) error {
		all, err := rows.Get(ctx, p)
		if err == nil {
			if pair := all.Pair(); pair != nil {
				return do(p, all, pair)
			}
			err = ErrNeedsClasses
		}
		if why, ok := errors.AsType[check.Inapplicable](err); ok {
			return check.BadInput(fmt.Errorf("cannot %s: %s", task, string(why)))
		}
		return err
	})
}
