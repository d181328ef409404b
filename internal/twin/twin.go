// Package twin draws rotation twins: Gaussian sets that have exactly the class
// means and covariances of a given set.
//
// A class's centred rows are Z = UR, with U orthonormal and orthogonal to the
// ones vector. A twin takes a new U from the Haar measure. Gaussian rows are
// exchangeable with their twins, so twins are an exact null at any n and p,
// which fresh draws from the sample covariance are not.
package twin

import (
	"errors"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// A Source draws the twins of one set. It is safe for concurrent use.
type Source struct {
	classes     []*class
	equalLength bool
	err         error // met by New, and returned by Draw
}

type class struct {
	rows []int
	mean []float64
	root *mat.Dense // R, with its largest rows first; nil for a class of one row
	sphere
}

// New returns the source of twins for the rows of x, in classes 0, 1, … (nil
// is one class). If the rows are all about equally far from origin (nil is 0),
// as unit-length rows are, so are the twins'.
func New(x *mat.Dense, classes []int, origin []float64) *Source {
	n, p := x.Dims()
	if classes == nil {
		classes = make([]int, n)
	}
	members := make([][]int, slices.Max(classes)+1)
	for i, c := range classes {
		members[c] = append(members[c], i)
	}
	s := &Source{}
	for _, rows := range members {
		if len(rows) == 0 {
			continue
		}
		c := &class{rows: rows, mean: make([]float64, p)}
		z := mat.NewDense(len(rows), p, nil)
		for _, i := range rows {
			linalg.Axpy(1/float64(len(rows)), x.RawRowView(i), c.mean)
		}
		for k, i := range rows {
			floats.SubTo(z.RawRowView(k), x.RawRowView(i), c.mean)
		}
		if len(rows) > 1 {
			c.root = root(z)
		}
		c.measureLengths(z, origin)
		s.classes = append(s.classes, c)
	}
	if s.equalLength = equalLengths(s.classes); s.equalLength {
		for _, c := range s.classes {
			s.err = errors.Join(s.err, c.prepareSphere())
		}
	}
	return s
}

// root returns R with RᵀR = ZᵀZ and fewer rows than z, whose columns sum to 0.
// It factorises the smaller of the two Gram matrices.
func root(z *mat.Dense) *mat.Dense {
	m, p := z.Dims()
	if p < m-1 {
		gram := mat.NewDense(p, p, nil)
		linalg.Gram(gram, z.T())
		return mat.DenseCopyOf(linalg.Root(gram).T())
	}
	gram := mat.NewDense(m, m, nil)
	linalg.Gram(gram, z)
	u := mat.DenseCopyOf(linalg.Root(gram).T())
	rank, _ := u.Dims()
	u = u.Slice(0, min(rank, m-1), 0, m).(*mat.Dense)
	if linalg.Orthonormalize(u) != nil {
		return nil // the rows are all the same
	}
	fixSigns(u)
	return linalg.Mul(u, z)
}

// fixSigns gives each row of a basis a sign that rounding does not choose, so
// that a seed gives the same twins on every processor.
func fixSigns(basis *mat.Dense) {
	rows, _ := basis.Dims()
	for j := range rows {
		var moment float64
		for k, v := range basis.RawRowView(j) {
			moment += v * float64(k+1)
		}
		if moment < 0 {
			floats.Scale(-1, basis.RawRowView(j))
		}
	}
}

// Draw fills dst, which has the shape of the set, with a twin.
func (s *Source) Draw(dst *mat.Dense, rng *rand.Rand) error {
	if s.err != nil {
		return s.err
	}
	for _, c := range s.classes {
		if c.root == nil {
			for _, i := range c.rows {
				dst.SetRow(i, c.mean)
			}
			continue
		}
		rank, _ := c.root.Dims()
		data := make([]float64, rank*len(c.rows))
		for i := range data {
			data[i] = rng.NormFloat64()
		}
		u := mat.NewDense(rank, len(c.rows), data) // Uᵀ
		if err := orthonormalize(u); err != nil {
			return err
		}
		if s.equalLength {
			if err := c.ontoSphere(u); err != nil {
				return err
			}
		}
		z := linalg.Mul(u.T(), c.root)
		if s.equalLength {
			c.setLengths(z)
		}
		for k, i := range c.rows {
			floats.AddTo(dst.RawRowView(i), z.RawRowView(k), c.mean)
		}
	}
	return nil
}

// orthonormalize makes the rows of u orthonormal, and orthogonal to the ones vector.
func orthonormalize(u *mat.Dense) error {
	rank, m := u.Dims()
	for i := range rank {
		row := u.RawRowView(i)
		floats.AddConst(-floats.Sum(row)/float64(m), row)
	}
	return linalg.Orthonormalize(u)
}
