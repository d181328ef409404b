package sparse

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// negligible is the share of a vector's length that counts as rounding error.
const negligible = 1e-10

// An atom is a column of A or its negative, and its price in the norm of x.
type atom struct {
	index      int
	sign, cost float64
}

// A basis is a list of independent atoms N, with the factors of N = QᵀR kept
// up to date as atoms come and go. With it are kept
//
//	z = Qb      rest = b − Qᵀz, what the atoms leave unexplained
//	u = R⁻ᵀc    dual = Qᵀu, the shortest y with Nᵀy = c, the atoms' costs
type basis struct {
	columns *mat.Dense
	b       []float64 // of length 1, or zero
	scale   float64   // the length that b had

	*storage
	atoms      []atom
	z, u       []float64
	rest, dual []float64

	// w and perp are the last vector projected, in the rows of Q and beyond them.
	w, perp, again []float64
}

// storage is the bulk of a solver's memory, which the next solver takes over.
type storage struct {
	q [][]float64
	r [][]float64 // each row from its diagonal on
	pricer
	short []candidate
}

func newBasis(columns *mat.Dense, b []float64, room *storage) *basis {
	room.q, room.r = room.q[:0], room.r[:0]
	d := len(b)
	s := &basis{
		storage: room, columns: columns, b: slices.Clone(b), scale: floats.Norm(b, 2),
		dual: make([]float64, d), perp: make([]float64, d),
		w: make([]float64, 0, d), z: make([]float64, 0, d), u: make([]float64, 0, d),
	}
	if s.scale > 0 {
		for i := range s.b {
			s.b[i] /= s.scale
		}
	}
	s.rest = slices.Clone(s.b)
	return s
}

func length(v []float64) float64 { return math.Sqrt(linalg.Dot(v, v)) }

// fits reports whether b lies in the span of the atoms.
func (s *basis) fits() bool { return length(s.rest) <= negligible }

// split sets w and perp from sign·v, and returns the lengths of perp and v.
func (s *basis) split(sign float64, v []float64) (beyond, whole float64) {
	floats.ScaleTo(s.perp, sign, v)
	s.w = s.coordinates(s.w)
	whole = length(v)
	if len(s.q) == len(v) {
		clear(s.perp)
		return 0, whole
	}
	s.subtract(s.w)
	if length(s.perp) < whole/4 { // cancellation has cost digits, which a second pass restores
		s.again = s.coordinates(s.again)
		s.subtract(s.again)
		floats.Add(s.w, s.again)
	}
	return length(s.perp), whole
}

func (s *basis) coordinates(dst []float64) []float64 {
	dst = slices.Grow(dst[:0], len(s.q))[:len(s.q)]
	linalg.Dots(dst, s.q, s.perp)
	return dst
}

func (s *basis) subtract(w []float64) { linalg.AddRows(s.perp, -1, w, s.q) }

// push adds an atom, unless it depends on the others: w then expresses it.
func (s *basis) push(a atom) bool {
	beyond, whole := s.split(a.sign, s.columns.RawRowView(a.index))
	if !(beyond > negligible*whole) {
		return false
	}
	k := len(s.atoms)
	s.q, s.r = slices.Grow(s.q, 1)[:k+1], slices.Grow(s.r, 1)[:k+1] // reusing rows that were dropped
	if d := len(s.b); s.q[k] == nil {
		s.q[k], s.r[k] = make([]float64, d), make([]float64, 0, d-k)
	}
	q := floats.ScaleTo(s.q[k], 1/beyond, s.perp)
	s.r[k] = append(s.r[k][:0], beyond)
	for i, w := range s.w {
		s.r[i] = append(s.r[i], w)
	}
	z, u := linalg.Dot(q, s.rest), (a.cost-linalg.Dot(s.w, s.u))/beyond
	s.atoms, s.z, s.u = append(s.atoms, a), append(s.z, z), append(s.u, u)
	linalg.Axpy(-z, q, s.rest)
	linalg.Axpy(u, q, s.dual)
	return true
}

// drop removes the atom at position p, and restores R by Givens rotations.
func (s *basis) drop(p int) {
	last := len(s.atoms) - 1
	for i := range p + 1 {
		s.r[i] = slices.Delete(s.r[i], p-i, p-i+1)
	}
	for i := p; i < last; i++ {
		upper, lower := s.r[i], s.r[i+1]
		h := math.Sqrt(upper[0]*upper[0] + lower[0]*lower[0])
		cos, sin := upper[0]/h, -lower[0]/h
		linalg.Rotate(cos, sin, upper, lower)
		linalg.Rotate(cos, sin, s.q[i], s.q[i+1])
		s.z[i], s.z[i+1] = cos*s.z[i]-sin*s.z[i+1], sin*s.z[i]+cos*s.z[i+1]
		s.u[i], s.u[i+1] = cos*s.u[i]-sin*s.u[i+1], sin*s.u[i]+cos*s.u[i+1]
		s.r[i+1] = slices.Delete(lower, 0, 1)
	}
	linalg.Axpy(s.z[last], s.q[last], s.rest)
	linalg.Axpy(-s.u[last], s.q[last], s.dual)
	s.atoms = slices.Delete(s.atoms, p, p+1)
	s.q, s.r, s.z, s.u = s.q[:last], s.r[:last], s.z[:last], s.u[:last]
}

// solve replaces v by R⁻¹v.
func (s *basis) solve(v []float64) []float64 {
	linalg.BackSubstitute(s.r, v)
	return v
}

// refresh recomputes what is kept beside the factors, to shed the rounding of many updates.
func (s *basis) refresh() {
	s.split(1, s.b)
	copy(s.z, s.w)
	copy(s.rest, s.perp)
	for i, a := range s.atoms {
		s.u[i] = a.cost
	}
	clear(s.dual)
	for i, row := range s.r {
		s.u[i] /= row[0]
		linalg.Axpy(-s.u[i], row[1:], s.u[i+1:])
	}
	linalg.AddRows(s.dual, 1, s.u, s.q)
}

// answer returns the x that gives each atom its weight, and whether it solves
// Ax = b when that is worked out afresh from A.
func (s *basis) answer(weights []float64) (Vector, bool) {
	entries := map[int]float64{}
	for i, a := range s.atoms {
		if math.Abs(weights[i])*length(s.columns.RawRowView(a.index)) > negligible {
			entries[a.index] = a.sign * weights[i]
		}
	}
	x := NewVector(entries)
	ok := floats.Distance(Measure(s.columns, x), s.b, 2) <= certain
	floats.Scale(s.scale, x.Value)
	return x, ok
}
