package sparse

import (
	"slices"

	"gonum.org/v1/gonum/mat"
)

// A matching is orthogonal matching pursuit: take the column most correlated
// with the residual, refit by least squares, and stop when nothing is left.
// The non-negative form takes the most positive correlation, and refits by
// non-negative least squares.
type matching struct {
	activeSet
	out   *Solution
	taken int
}

func newMatching(columns *mat.Dense, b []float64, nonNegative bool, room *storage, out *Solution) *matching {
	return &matching{activeSet: newActiveSet(columns, b, nonNegative, room), out: out}
}

func (s *matching) query() query { return query{s.rest, 1, 0, s.nonNegative} }

func (s *matching) advance(top []candidate) (done bool) {
	if len(top) > 0 {
		a := atom{index: top[0].index, sign: top[0].sign}
		if s.steps--; s.steps < 0 || !s.push(a) {
			return true
		}
		if s.taken++; s.nonNegative {
			s.x = append(s.x, 0)
			s.settle()
		}
	}
	if !s.fits() {
		return len(top) == 0
	}
	if x, ok := s.answer(s.solve(slices.Clone(s.z))); ok {
		*s.out = Solution{X: x, Steps: s.taken, Converged: true}
	}
	return true
}
