package sparse

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

const (
	// slack is how far a column may pass its dual constraint and still count as within it.
	slack = 1e-9
	// certain is the relative accuracy to which every answer is verified.
	certain = 1e-7
	// workingSet is the least number of columns that are worked on between sweeps.
	workingSet = 80
)

// An activeSet minimises ½‖b − Nx‖² + λcᵀx over weights x ≥ 0, in the manner of
// Lawson and Hanson. At the optimum, y = (b − Nx)/λ has nᵀy ≤ c for every atom
// n; an atom that breaks this is let in, and those whose weight reaches zero
// leave. Each step lowers the objective, so ties cannot make it cycle.
type activeSet struct {
	*basis
	lambda float64
	// free counts the leading atoms, which may take either sign and never leave.
	free int
	// cost is that of every other atom.
	cost        float64
	nonNegative bool
	// steps is how many more rounds and entering atoms there may be before the solver gives up.
	steps int

	x, y, scratch []float64
	// ray is set if the objective falls without end: it holds the weights of a
	// combination of the atoms that equals the entering one.
	ray      []float64
	entering atom
}

func newActiveSet(columns *mat.Dense, b []float64, nonNegative bool, room *storage) activeSet {
	return activeSet{
		basis: newBasis(columns, b, room), cost: 1, nonNegative: nonNegative,
		steps: 1000 + 200*len(b), y: make([]float64, len(b)),
	}
}

// settle moves x to the optimum on the present atoms, dropping those that get in the way.
func (s *activeSet) settle() {
	for {
		target := append(s.scratch[:0], s.z...)
		linalg.Axpy(-s.lambda, s.u, target)
		s.scratch = s.solve(target)
		step, leaving := 1.0, -1
		for i := s.free; i < len(target); i++ {
			if target[i] < 0 && s.x[i] <= step*(s.x[i]-target[i]) {
				step, leaving = s.x[i]/(s.x[i]-target[i]), i
			}
		}
		if leaving < 0 {
			copy(s.x, target)
			return
		}
		for i := s.free; i < len(target); i++ {
			s.x[i] = max(0, s.x[i]+step*(target[i]-s.x[i]))
		}
		s.leave(leaving)
	}
}

func (s *activeSet) leave(p int) {
	s.drop(p)
	s.x = slices.Delete(s.x, p, p+1)
}

// enter lets an atom in, and reports whether the solver can go on. An atom that
// depends on the others replaces one of them, as in a pivot of the simplex method.
func (s *activeSet) enter(a atom) bool {
	if s.steps--; s.steps < 0 {
		return false
	}
	weight := 0.0
	for !s.push(a) {
		along := s.solve(s.w)
		step, leaving := math.Inf(1), -1
		for i := s.free; i < len(along); i++ {
			if along[i] > slack && s.x[i] < step*along[i] {
				step, leaving = s.x[i]/along[i], i
			}
		}
		if leaving < 0 {
			s.ray, s.entering = along, a
			return false
		}
		for i := s.free; i < len(along); i++ {
			s.x[i] = max(0, s.x[i]-step*along[i])
		}
		weight += step
		s.leave(leaving)
	}
	s.x = append(s.x, weight)
	s.settle()
	return true
}

// updateY sets y, from parts that stay accurate however small λ is.
func (s *activeSet) updateY() {
	copy(s.y, s.dual)
	if !s.fits() {
		linalg.Axpy(1/s.lambda, s.rest, s.y)
	}
}

// price sets the candidates' correlations with y.
func (s *activeSet) price(list []candidate) { s.pricer.price(list, s.columns, s.y, s.nonNegative) }

// nearest is the query for a working set: the columns nearest to entering.
// Its size and floor affect only the speed.
func (s *activeSet) nearest() query {
	return query{s.y, workingSet + len(s.atoms), 0.7, s.nonNegative}
}

// improve lets in atoms of the working set until none passes its constraint by
// more than margin, and reports whether the solver can go on. Pricing the
// whole working set costs as much as a step, so the worst few are tried first.
func (s *activeSet) improve(working []candidate, margin float64) bool {
	const (
		shortList = 12
		fading    = 0.3 // the list is given up when its best has faded to this share
	)
	short, breaks := s.short, s.breaking(margin)
	for {
		short = short[:0]
		for _, c := range working {
			if breaks(c) {
				short = append(short, c)
			}
		}
		if short = best(short, shortList); len(short) == 0 {
			s.short = short
			return true
		}
		enough := s.cost + margin
		for len(short) > 0 {
			top := 0
			for i, c := range short {
				if c.score > short[top].score {
					top = i
				}
			}
			c := short[top]
			if c.score <= enough {
				break
			}
			enough = max(enough, s.cost+(c.score-s.cost)*fading)
			if !s.enter(atom{c.index, c.sign, s.cost}) {
				return false
			}
			s.updateY()
			short = slices.Delete(short, top, top+1)
			s.price(short)
		}
		s.price(working)
	}
}

// breaking returns the test of whether a column that is not among the atoms
// passes its constraint by more than margin.
func (s *activeSet) breaking(margin float64) func(candidate) bool {
	return func(c candidate) bool {
		return c.score > s.cost+margin && !slices.ContainsFunc(s.atoms, func(a atom) bool { return a.index == c.index })
	}
}
