// Package prep puts a set in the form that the theory speaks of: classes large
// enough to have moments, at most as many columns as rows, and a scale at which
// kernels and tolerances mean the same for every model.
package prep

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/kernelml/twin"
	"example.com/embedverify/internal/linalg"
)

// Tau is the mean squared distance between the rows of a prepared set.
const Tau = 2

// Options are the user's choices.
type Options struct {
	// Standardize gives each column mean 0 and variance 1. Normalize then gives each row length 1.
	Standardize, Normalize bool
	// Classes, if set, names the two classes of the two-class theory.
	Classes []string
}

// A Set is a prepared set. Its rows stand for x/√p.
type Set struct {
	// X is centred, and its mean squared distance is Tau. It has the distances
	// of the input, but not always its columns.
	X *mat.Dense
	// Origin is where the input's zero vector lies among the rows of X.
	Origin []float64
	// Rows gives each row's index in the input, and Class its class.
	Rows, Class []int
	// Names and Sizes describe the classes. Those of the two-class theory come
	// first. A set without labels has one class, named "".
	Names []string
	Sizes []int
	// Tau is τ̂, the mean of ‖xi − xj‖²/p before scaling, and Dims is p.
	Tau  float64
	Dims int
	// Scale is the variance that was divided out of X, in a unit that a set shares with its Pair.
	Scale float64
	// Notes say which rows were left out.
	Notes []string
}

// ErrDegenerate is the error for a set that has no distances to speak of.
var ErrDegenerate = errors.New("fewer than two different rows")

// Prepare prepares the rows of x, which must be finite. Labels is nil, or has
// one for each row. It does not change x.
func Prepare(x mat.Matrix, labels []string, o Options) (*Set, error) {
	n, p := x.Dims()
	s := &Set{Dims: p, Scale: 1}
	if err := s.classify(n, labels, o.Classes); err != nil {
		return nil, err
	}
	if len(s.Rows) < 2 {
		return nil, ErrDegenerate
	}
	var unit float64
	switch sparse, ok := x.(mat.RowNonZeroDoer); {
	case p <= len(s.Rows):
		s.X, unit = fromDense(x, s.Rows, o)
	case ok:
		s.X, unit = fromSparse(sparse, s.Rows, o)
	default:
		s.X, unit = fromWide(x, s.Rows, o)
	}
	if o.Standardize || o.Normalize {
		unit = 1
	}
	s.Tau = Tau * unit * unit / float64(p)
	if !s.rescale() {
		return nil, ErrDegenerate
	}
	return s, nil
}

// rescale centres X and scales it to Tau, and reports whether it could.
func (s *Set) rescale() bool {
	n, p := s.X.Dims()
	if s.Origin == nil {
		s.Origin = make([]float64, p)
	}
	floats.Sub(s.Origin, centre(s.X))
	data := s.X.RawMatrix().Data
	variance := linalg.Dot(data, data) / float64(n-1)
	// Rows that differ only by rounding, as parallel ones do once normalised, are the same.
	if !(variance > 1e-28*linalg.Dot(s.Origin, s.Origin)) {
		return false
	}
	s.Tau *= variance
	s.Scale *= variance
	floats.Scale(1/math.Sqrt(variance), data)
	floats.Scale(1/math.Sqrt(variance), s.Origin)
	return true
}

// Pair returns the first two classes as a prepared set of their own, or nil if
// there are not two, or if their rows are all the same.
func (s *Set) Pair() *Set {
	switch len(s.Names) {
	case 1:
		return nil
	case 2:
		return s
	}
	_, p := s.X.Dims()
	pair := &Set{
		X: mat.NewDense(s.Sizes[0]+s.Sizes[1], p, nil), Origin: append([]float64(nil), s.Origin...),
		Names: s.Names[:2], Sizes: s.Sizes[:2], Tau: s.Tau, Dims: s.Dims, Scale: s.Scale,
	}
	for i, c := range s.Class {
		if c < 2 {
			pair.X.SetRow(len(pair.Rows), s.X.RawRowView(i))
			pair.Rows, pair.Class = append(pair.Rows, s.Rows[i]), append(pair.Class, c)
		}
	}
	if !pair.rescale() {
		return nil
	}
	return pair
}

// Twins returns the source of the set's rotation twins.
func (s *Set) Twins() *twin.Source { return twin.New(s.X, s.Class, s.Origin) }
