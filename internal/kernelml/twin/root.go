package twin

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// factorise sets R, with RᵀR = ZᵀZ and fewer rows than z, whose columns sum to 0.
// It factorises the smaller of the two Gram matrices.
//
// It returns a way to make R triangular, which halves the cost of a twin, or nil
// if it has none. For a wide class that turns the twins, so they must be free to move.
func (c *class) factorise(z *mat.Dense, free bool) (triangulate func()) {
	m, p := z.Dims()
	if p < m-1 {
		gram := linalg.New(p, p)
		linalg.LowerGram(gram, z.T())
		root, pivots := linalg.PivotedRoot(gram)
		c.root = root
		return func() { c.pivotsFirst(pivots) }
	}
	gram := linalg.New(m, m)
	linalg.LowerGram(gram, z)
	ft, _ := linalg.PivotedRoot(gram) // Fᵀ, where F is Z after a rotation
	rank := min(ft.RawMatrix().Rows, m-1)
	u := mat.DenseCopyOf(ft.Slice(0, rank, 0, m))
	if linalg.Orthonormalize(u) != nil {
		return nil // the rows are all the same
	}
	fixSigns(u)
	if c.root = linalg.Mul(u, z); !free {
		return nil
	}
	return func() {
		// u is the Gram–Schmidt basis of F's columns, so u·F is triangular.
		c.root = linalg.Mul(u, ft.Slice(0, rank, 0, m).T())
		clear(c.mean)
		c.pivotsFirst(nil)
	}
}

// pivotsFirst puts the given columns of R first, and clears the rounding error below its diagonal.
func (c *class) pivotsFirst(pivots []int) {
	rank, p := c.root.Dims()
	taken := make([]bool, p)
	for _, j := range pivots {
		taken[j] = true
	}
	c.columns = slices.Clone(pivots)
	for j, pivot := range taken {
		if !pivot {
			c.columns = append(c.columns, j)
		}
	}
	old := make([]float64, p)
	for i := range rank {
		row := c.root.RawRowView(i)
		copy(old, row)
		for k, j := range c.columns {
			row[k] = old[j]
		}
		clear(row[:i])
	}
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
