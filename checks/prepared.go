package checks

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/kernel"
	"example.com/embedverify/internal/prep"
)

// prepared is the input's usable rows, in classes, at the scale where τ̂ = 2.
var prepared = shared[*prep.Set]{func(ctx context.Context, p *Pass) (*prep.Set, error) {
	usable, err := censused.get(ctx, p)
	if err != nil {
		return nil, err
	}
	if len(usable.Census.Index) == 0 {
		return nil, inapplicable("no row is usable")
	}
	s, err := prep.Prepare(usable.X, usable.Labels, prep.Options{
		Standardize: p.Settings.Standardize, Normalize: p.Settings.Normalize, Classes: p.Settings.Classes,
	})
	if errors.Is(err, prep.ErrDegenerate) {
		return nil, inapplicable("the set has " + err.Error())
	}
	if err != nil {
		return nil, inputError{err}
	}
	for _, note := range s.Notes {
		p.Warn(note)
	}
	if len(s.Rows) < minRows {
		return nil, inapplicable("the set has too few usable rows; the theory checks need 8 to run, and several hundred to decide")
	}
	return s, nil
}}

// minRows is the fewest rows that have four leading eigenvalues and a jackknife.
const minRows = 8

// preparedPair is the two classes of the two-class theory, prepared on their own.
var preparedPair = shared[*prep.Set]{func(ctx context.Context, p *Pass) (*prep.Set, error) {
	s, err := prepared.get(ctx, p)
	if err != nil {
		return nil, err
	}
	if pair := s.Pair(); pair != nil {
		return pair, nil
	}
	return nil, errNeedsClasses
}}

const errNeedsClasses = inapplicable("needs two classes of 20 rows or more; give --labels")

// distances is the squared distances between the prepared rows. No check may change it.
var distances = shared[*mat.Dense]{func(ctx context.Context, p *Pass) (*mat.Dense, error) {
	s, err := prepared.get(ctx, p)
	if err != nil {
		return nil, err
	}
	t := mat.NewDense(len(s.Rows), len(s.Rows), nil)
	kernel.SquaredDistances(t, s.X)
	return t, nil
}}

// classMembers lists the rows of each class.
func classMembers(s *prep.Set) [][]int {
	members := make([][]int, len(s.Names))
	for i, c := range s.Class {
		members[c] = append(members[c], i)
	}
	return members
}
