package twin

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/linalg"
)

// sphere is what a class needs to keep its rows' lengths.
type sphere struct {
	offset  []float64 // the class mean, from the origin
	squares []float64 // each row's squared length
	// With root's rows orthogonal: their squared lengths, their inner products
	// with offset, and offset in their basis.
	weights, along, pull []float64
}

func (c *class) measureLengths(z *mat.Dense, origin []float64) {
	c.offset = slices.Clone(c.mean)
	if origin != nil {
		floats.Sub(c.offset, origin)
	}
	c.squares = c.squaredLengths(z)
}

func (c *class) squaredLengths(z *mat.Dense) []float64 {
	squares, base := make([]float64, len(c.rows)), linalg.Dot(c.offset, c.offset)
	for k := range squares {
		row := z.RawRowView(k)
		squares[k] = base + 2*linalg.Dot(row, c.offset) + linalg.Dot(row, row)
	}
	return squares
}

// equalLengths reports whether the rows were normalised, and perhaps rounded
// since. Lengths within 5% of each other are not enough: Gaussian rows have
// those too, in many dimensions or far from the origin. The squared lengths
// must also vary by under a quarter of 2 tr C², the least that Gaussian rows
// would give. Rounding to int8 leaves a few hundredths of it.
func equalLengths(classes []*class) bool {
	var seen, gaussian, level float64
	for _, c := range classes {
		if c.root == nil || len(c.rows) < 3 {
			continue
		}
		mean, variance := stat.MeanVariance(c.squares, nil)
		m, gram := float64(len(c.rows)), c.gram()
		trace, entries := mat.Trace(gram), gram.RawMatrix().Data
		square := (linalg.Dot(entries, entries) - trace*trace/(m-1)) / ((m - 2) * (m + 1))
		seen += m * variance
		gaussian += m * 2 * square
		level += m * mean * mean
	}
	return seen < 0.01*level && seen < gaussian/4
}

// gram returns RRᵀ.
func (c *class) gram() *mat.Dense {
	rank, _ := c.root.Dims()
	gram := linalg.New(rank, rank)
	linalg.Gram(gram, c.root)
	return gram
}

// prepareSphere turns root's rows into the principal axes. The length of a
// twin's row can then be read off u, with no matrix product. If the twins
// are free to move, it also aligns those axes.
func (c *class) prepareSphere(free bool) error {
	if c.root == nil {
		return nil
	}
	weights, axes, err := linalg.EigenSym(c.gram())
	if err != nil {
		return err
	}
	fixSigns(axes)
	c.root, c.weights = linalg.Mul(axes, c.root), weights
	c.along, c.pull = make([]float64, len(weights)), make([]float64, len(weights))
	linalg.MulVec(c.along, c.root, c.offset)
	// The ridge keeps out the axes that hold only rounding noise.
	ridge := 1e-8 * floats.Sum(weights)
	for j, w := range weights {
		c.pull[j] = c.along[j] / (w + ridge)
	}
	if free {
		c.alignAxes()
	}
	return nil
}

// alignAxes rotates and shifts the class so that its principal axes are the first
// coordinates. R is then diagonal, which halves the cost of the product with it.
func (c *class) alignAxes() {
	rank, p := c.root.Dims()
	root, offset := linalg.New(rank, p), make([]float64, p)
	for j := range rank {
		if norm := floats.Norm(c.root.RawRowView(j), 2); norm > 0 {
			root.Set(j, j, norm)
			offset[j] = c.along[j] / norm
		}
	}
	if rank < p {
		offset[rank] = math.Sqrt(max(0, linalg.Dot(c.offset, c.offset)-linalg.Dot(offset, offset)))
	}
	c.root, c.offset = root, offset
	clear(c.mean)
	c.pivotsFirst(nil)
}

// Scaling a twin's rows once to the lengths of the set's would shift the
// moments, so sphereRounds rounds alternate between scaling and restoring the
// moments. The restoring step is Gram–Schmidt with the largest axes first, which moves the
// rows almost as little as the polar projection does, at a fraction of its cost.
// The rounds only choose where the last such step starts, so they run in float32.
const sphereRounds = 4

// towardsSphere changes u so that the rows of uᵀR, with the mean added, have the lengths of the set's rows.
func (c *class) towardsSphere(u *mat.Dense) {
	scale := slices.Repeat([]float64{linalg.Dot(c.offset, c.offset)}, len(c.rows))
	for j, w := range c.weights {
		linalg.Axpy(2*c.along[j], u.RawRowView(j), scale)
		linalg.AddSquares(w, u.RawRowView(j), scale)
	}
	c.toFactors(scale)
	for j, pull := range c.pull {
		row := u.RawRowView(j)
		linalg.Multiply(row, scale)
		linalg.Axpy(pull, scale, row)
		centre(row)
	}
}

// setLengths scales the centred rows z about the origin, to the lengths of the set's rows.
func (c *class) setLengths(z *mat.Dense) {
	scale := c.squaredLengths(z)
	c.toFactors(scale)
	for k, s := range scale {
		floats.Scale(s, z.RawRowView(k))
		linalg.Axpy(s-1, c.offset, z.RawRowView(k))
	}
}

// toFactors replaces squared lengths by the factors that would make them the set's.
func (c *class) toFactors(squares []float64) {
	for k, square := range squares {
		squares[k] = math.Sqrt(max(0, c.squares[k]) / max(square, math.SmallestNonzeroFloat64))
	}
}
