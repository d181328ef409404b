package sparse

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// A pursuit is basis pursuit: the least ‖x‖₁ with Ax = b.
//
// It solves the lasso for falling λ, each time on a working set of the columns
// that are nearest to entering. Below some λ > 0 the lasso's atoms no longer
// change, and they are then those of basis pursuit. So the end is exact: it
// comes when the atoms fit b with weights of the right sign, and a sweep finds
// their dual vector within the constraint of every column.
type pursuit struct {
	activeSet
	out *Solution
	// least is the λ at which rounding would take over.
	least float64
	// fitted is set while the atoms fit b with weights of the right sign.
	weights []float64
	fitted  bool
	// solved is y as it was at the end of the last round, before λ fell.
	solved []float64
}

func newPursuit(columns *mat.Dense, b []float64, nonNegative bool, room *storage, out *Solution) *pursuit {
	return &pursuit{activeSet: newActiveSet(columns, b, nonNegative, room), out: out}
}

func (s *pursuit) query() query {
	if s.lambda == 0 {
		return query{s.b, workingSet, 0, s.nonNegative}
	}
	return s.nearest()
}

func (s *pursuit) advance(working []candidate) (done bool) {
	const (
		shrink = 0.5   // of λ in each round; a faster fall lets in many atoms that must leave again
		loose  = 0.005 // the lassos on the way need not be solved exactly
		far    = 0.1   // but one that was further out than this is given another round
	)
	switch s.steps--; {
	case s.steps < 0:
		return true
	case s.scale == 0 || s.fitted && !slices.ContainsFunc(working, s.breaking(slack)):
		if highest(working) <= 1+certain { // rounding can take the atoms themselves past the slack
			s.finish()
		}
		return true
	case s.lambda == 0:
		s.lambda = shrink * highest(working)
		s.least = s.lambda * 1e-14
		if !(s.least > 0 && s.least < math.Inf(1)) { // no column helps, or b is not finite
			return true
		}
		s.updateY()
		s.price(working)
	}
	astray := s.missed(working) > far
	if !s.fitted && !s.improve(working, loose) {
		return true
	}
	if s.fitted || s.fit() {
		if !s.improve(working, slack) {
			return true
		}
	}
	s.refresh()
	s.updateY()
	s.solved = append(s.solved[:0], s.y...)
	if s.fitted = s.fit(); s.fitted || astray {
		return false
	}
	// While b is fitted, y does not move until an atom leaves.
	for first := true; first || s.fits() && !s.fit(); first = false {
		if s.lambda *= shrink; s.lambda < s.least {
			return true
		}
		s.settle()
	}
	s.updateY()
	return false
}

// missed returns how far the last round's y passes the constraint of a column
// that its working set lacked. If that is far, λ must wait a round: going on
// would fill the basis with wrong atoms, which then leave slowly.
func (s *pursuit) missed(working []candidate) (most float64) {
	if s.solved == nil {
		return 0
	}
	for i, product := range s.correlate(working, s.columns, s.solved) {
		most = max(most, working[i].sign*product-1)
	}
	return most
}

// fit reports whether the atoms solve Ax = b with weights of the right sign.
func (s *pursuit) fit() bool {
	if !s.fits() {
		return false
	}
	s.weights = s.solve(append(s.weights[:0], s.z...))
	return slices.Min(s.weights) >= -negligible*slices.Max(s.weights)
}

// finish records the answer if it closes the duality gap. The last sweep has
// shown y to be feasible.
func (s *pursuit) finish() {
	for i, w := range s.weights {
		s.weights[i] = max(w, 0)
	}
	x, ok := s.answer(s.weights)
	norm := floats.Norm(x.Value, 1)
	if ok && math.Abs(norm-s.scale*linalg.Dot(s.b, s.y)) <= certain*norm {
		*s.out = Solution{X: x, Dual: s.y, Converged: true}
	}
}
