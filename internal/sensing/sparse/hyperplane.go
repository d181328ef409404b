package sparse

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// Clearance is how far inside a supporting hyperplane the other columns must
// lie. It makes "strictly inside" something that arithmetic can decide.
const Clearance = 1e-6

// A Face says whether some columns of A span a face of the convex hull of all
// the columns and the origin. If and only if they do, every positive x on them
// is the one solution of non-negative basis pursuit (Donoho and Tanner, 2005).
// Either answer comes with its proof.
type Face struct {
	// Normal is set if they do: aᵀNormal is 1 for those columns, and at most
	// 1 − Clearance for the others.
	Normal []float64
	// Witness is set if they do not. It is a v ≠ 0 with Av = 0 that is at least 0
	// on the other columns, and whose sum is at most Clearance times its sum on
	// them: x + εv is another solution, as good as x or better.
	Witness Vector
	// Converged is false if the solver gave up, and found neither.
	Converged bool
}

// Faces applies the supporting-hyperplane test to each set of columns.
// Progress is as for [Solve].
func Faces(ctx context.Context, columns *mat.Dense, supports [][]int, progress func()) ([]Face, error) {
	out := make([]Face, len(supports))
	w := whiten(columns, len(supports))
	err := sweep(ctx, w.columns, len(supports), progress, func(i int, room *storage) problem {
		return newPlane(w.columns, supports[i], room, &out[i])
	})
	for _, f := range out {
		w.back(f.Normal)
	}
	return out, err
}

// A plane looks for the shortest normal. That is the dual of the active set's
// problem with b = 0, which falls without end if there is none.
type plane struct {
	activeSet
	out *Face
}

func newPlane(columns *mat.Dense, support []int, room *storage, out *Face) *plane {
	_, d := columns.Dims()
	s := &plane{newActiveSet(columns, make([]float64, d), true, room), out}
	s.lambda, s.cost = 1, 1-Clearance-slack
	for _, j := range support {
		if a := (atom{j, 1, 1}); !s.push(a) {
			s.ray, s.entering = s.solve(s.w), a
			if floats.Sum(s.ray) < 1 { // the direction that does not raise the norm
				floats.Scale(-1, s.ray)
				s.entering.sign = -1
			}
			s.refute()
			break
		}
	}
	s.free, s.x = len(s.atoms), make([]float64, len(s.atoms))
	s.updateY()
	return s
}

func (s *plane) query() query { return s.nearest() }

func (s *plane) advance(working []candidate) (done bool) {
	if s.entering.sign != 0 {
		return true
	}
	before := s.steps
	if !s.improve(working, slack) {
		if s.entering.sign != 0 {
			s.refute()
		}
		return true
	}
	if s.steps < before {
		s.refresh()
		s.updateY()
		return false
	}
	for _, a := range s.atoms[:s.free] {
		if off := linalg.Dot(s.y, s.columns.RawRowView(a.index)) - 1; max(off, -off) > certain {
			return true
		}
	}
	*s.out = Face{Normal: s.y, Converged: true}
	return true
}

// refute records the ray as a witness, if it is one when worked out afresh from A.
func (s *plane) refute() {
	entries := map[int]float64{s.entering.index: s.entering.sign}
	size := length(s.columns.RawRowView(s.entering.index))
	for i, a := range s.atoms {
		entries[a.index] -= s.ray[i]
		size += max(s.ray[i], -s.ray[i]) * length(s.columns.RawRowView(a.index))
	}
	if v := NewVector(entries); length(Measure(s.columns, v)) <= certain*size {
		*s.out = Face{Witness: v, Converged: true}
	}
}
