// Package twin draws rotation twins: Gaussian sets that have exactly the class
// means and covariances of a given set.
//
// A class's centred rows are Z = UR, with U orthonormal and orthogonal to the
// ones vector. A twin takes a new U from the Haar measure. Gaussian rows are
// exchangeable with their twins, so twins are an exact null at any n and p,
// which fresh draws from the sample covariance are not.
package twin

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/parallel"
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
	// If columns is set, R is upper triangular, and these are its columns' places in the set.
	columns []int
	sphere
}

// New returns the source of twins for the rows of x, in classes 0, 1, … (nil
// is one class). If the rows are all about equally far from origin (nil is 0),
// as unit-length rows are, so are the twins'.
func New(x *mat.Dense, classes []int, origin []float64) *Source {
	return newSource(x, classes, origin, false)
}

// ForDistances returns a source whose twins are those of [New], but for a
// rotation and a shift that make them cheaper to draw.
func ForDistances(x *mat.Dense, classes []int, origin []float64) *Source {
	return newSource(x, classes, origin, true)
}

func newSource(x *mat.Dense, classes []int, origin []float64, free bool) *Source {
	n, _ := x.Dims()
	if classes == nil {
		classes = make([]int, n)
	}
	members := make([][]int, slices.Max(classes)+1)
	for i, c := range classes {
		members[c] = append(members[c], i)
	}
	members = slices.DeleteFunc(members, func(rows []int) bool { return len(rows) == 0 })
	free = free && len(members) == 1
	s, shortcuts := &Source{classes: make([]*class, len(members))}, make([]func(), len(members))
	s.eachClass(func(k int) error {
		s.classes[k], shortcuts[k] = newClass(x, members[k], origin, free)
		return nil
	})
	s.equalLength = s.err == nil && equalLengths(s.classes)
	s.eachClass(func(k int) error {
		if s.equalLength {
			return s.classes[k].prepareSphere(free)
		}
		if shortcuts[k] != nil {
			shortcuts[k]()
		}
		return nil
	})
	return s
}

// eachClass calls do for the classes side by side, unless the source has met an error.
func (s *Source) eachClass(do func(k int) error) {
	if s.err == nil {
		s.err = parallel.For(context.Background(), len(s.classes), func(_, k int) error { return do(k) })
	}
}

// newClass returns the class of some rows of x, and the result of [class.factorise].
func newClass(x *mat.Dense, rows []int, origin []float64, free bool) (c *class, triangulate func()) {
	_, p := x.Dims()
	c, z := &class{rows: rows, mean: make([]float64, p)}, linalg.New(len(rows), p)
	for _, i := range rows {
		linalg.Axpy(1/float64(len(rows)), x.RawRowView(i), c.mean)
	}
	for k, i := range rows {
		floats.SubTo(z.RawRowView(k), x.RawRowView(i), c.mean)
	}
	if len(rows) > 1 {
		triangulate = c.factorise(z, free)
	}
	c.measureLengths(z, origin)
	return c, triangulate
}
