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
	n, p := x.Dims()
	if classes == nil {
		classes = make([]int, n)
	}
	members := make([][]int, slices.Max(classes)+1)
	for i, c := range classes {
		members[c] = append(members[c], i)
	}
	s := &Source{}
	var shortcuts []func()
	for _, rows := range members {
		if len(rows) == 0 {
			continue
		}
		c := &class{rows: rows, mean: make([]float64, p)}
		z := linalg.New(len(rows), p)
		for _, i := range rows {
			linalg.Axpy(1/float64(len(rows)), x.RawRowView(i), c.mean)
		}
		for k, i := range rows {
			floats.SubTo(z.RawRowView(k), x.RawRowView(i), c.mean)
		}
		if len(rows) > 1 {
			if triangulate := c.factorise(z, free && len(rows) == n); triangulate != nil {
				shortcuts = append(shortcuts, triangulate)
			}
		}
		c.measureLengths(z, origin)
		s.classes = append(s.classes, c)
	}
	if s.equalLength = equalLengths(s.classes); s.equalLength {
		for _, c := range s.classes {
			s.err = errors.Join(s.err, c.prepareSphere())
		}
		if free && len(s.classes) == 1 && s.err == nil {
			s.classes[0].alignAxes()
		}
		return s
	}
	for _, triangulate := range shortcuts {
		triangulate()
	}
	return s
}
