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
	pull    []float64 // offset in the basis of root's rows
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
		trace, norm := mat.Trace(gram), mat.Norm(gram, 2)
		square := (norm*norm - trace*trace/(m-1)) / ((m - 2) * (m + 1))
		seen += m * variance
		gaussian += m * 2 * square
		level += m * mean * mean
	}
	return seen < 0.01*level && seen < gaussian/4
}

// gram returns RRᵀ.
func (c *class) gram() *mat.Dense {
	rank, _ := c.root.Dims()
	gram := mat.NewDense(rank, rank, nil)
	linalg.Gram(gram, c.root)
	return gram
}

// prepareSphere finds pull. The small ridge keeps directions that hold only
// rounding noise out of it.
func (c *class) prepareSphere() {
	if c.root == nil {
		return
	}
	gram := c.gram()
	rank, _ := gram.Dims()
	ridge := 1e-8 * mat.Trace(gram)
	for i := range rank {
		gram.Set(i, i, gram.At(i, i)+ridge)
	}
	c.pull = make([]float64, rank)
	if linalg.Cholesky(gram) == nil {
		linalg.MulVec(c.pull, c.root, c.offset)
		pull := mat.NewDense(rank, 1, c.pull)
		linalg.SolveLower(gram, pull)
		linalg.SolveLowerT(gram, pull)
	}
}

const sphereRounds = 4

// ontoSphere gives the rows of z = uᵀR, with the mean added, the lengths of the
// set's rows. Scaling them once would shift the moments, so it alternates
// between scaling and restoring the moments. The restoring step is Gram–Schmidt
// with the largest directions first, which moves the rows almost as little as
// the polar projection does, at a fraction of its cost.
func (c *class) ontoSphere(z, u *mat.Dense) error {
	rank, _ := u.Dims()
	for round := 0; ; round++ {
		scale := c.squaredLengths(z)
		for k, square := range scale {
			scale[k] = math.Sqrt(max(0, c.squares[k]) / max(square, math.SmallestNonzeroFloat64))
		}
		if round == sphereRounds {
			for k, s := range scale {
				floats.Scale(s, z.RawRowView(k))
				linalg.Axpy(s-1, c.offset, z.RawRowView(k))
			}
			return nil
		}
		for j := range rank {
			floats.Mul(u.RawRowView(j), scale)
			linalg.Axpy(c.pull[j], scale, u.RawRowView(j))
		}
		if err := orthonormalize(u); err != nil {
			return err
		}
		linalg.Gemm(1, u.T(), c.root, 0, z)
	}
}
