package twin

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// Draw fills dst, which has the shape of the set, with a twin.
func (s *Source) Draw(dst *mat.Dense, rng *rand.Rand) error { return s.Drawer().Draw(dst, rng) }

// A Drawer draws one twin after another in the same memory.
type Drawer struct {
	source *Source
	basis  linalg.GramSchmidt
	u, z   linalg.Buffer
}

// Drawer returns a new Drawer of the source's twins.
func (s *Source) Drawer() *Drawer { return &Drawer{source: s} }

// Draw is [Source.Draw].
func (d *Drawer) Draw(dst *mat.Dense, rng *rand.Rand) error {
	if d.source.err != nil {
		return d.source.err
	}
	for _, c := range d.source.classes {
		for _, i := range c.rows {
			dst.SetRow(i, c.mean)
		}
		if c.root == nil {
			continue
		}
		z, err := d.centred(c, rng)
		if err != nil {
			return err
		}
		for k, i := range c.rows {
			row, part := dst.RawRowView(i), z.RawRowView(k)
			if c.columns == nil {
				floats.Add(row, part)
			}
			for from, j := range c.columns {
				row[j] += part[from]
			}
		}
	}
	return nil
}

// centred returns UR for a new U.
func (d *Drawer) centred(c *class, rng *rand.Rand) (*mat.Dense, error) {
	rank, width := c.root.Dims()
	u, z := d.u.Matrix(rank, len(c.rows)), d.z.Matrix(len(c.rows), width) // Uᵀ, once it is orthonormal
	for i := range rank {
		row := u.RawRowView(i)
		for k := range row {
			row[k] = rng.NormFloat64()
		}
		centre(row)
	}
	root := mat.Matrix(c.root)
	if c.columns != nil {
		root = linalg.Upper{Dense: c.root}
	}
	if !d.source.equalLength {
		return z, d.basis.Mul(z, u, root)
	}
	for round := range sphereRounds {
		orthonormalize := d.basis.OrthonormalizeSingle
		if round == 0 && float64(rank) > (1-linalg.SingleShare)*float64(len(c.rows)) {
			orthonormalize = d.basis.Orthonormalize // so many Gaussian rows are nearly dependent
		}
		if err := orthonormalize(u); err != nil {
			return nil, err
		}
		c.towardsSphere(u)
	}
	err := d.basis.Mul(z, u, root)
	c.setLengths(z)
	return z, err
}

// centre makes a row orthogonal to the ones vector.
func centre(row []float64) { floats.AddConst(-floats.Sum(row)/float64(len(row)), row) }
