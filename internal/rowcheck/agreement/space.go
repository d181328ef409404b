package agreement

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/stats"
)

const (
	// With the mean, the components fill four panels, and those of the screen one.
	maxComponents, screenComponents = 4*f32.Lanes - 1, f32.Lanes - 1
	// rowsPerComponent keeps the last components from being the sample's own noise.
	rowsPerComponent = 3
	// A component with less than this share of the largest variance is rounding error.
	leastVariance = 1e-7
	// Rows that are sparse, or wider than maxWidth, are hashed into foldedWidth columns.
	maxWidth, foldedWidth = 8192, 1024
)

// A space is the leading principal components of the unit vectors, whitened.
type space struct {
	// dims is the width of the dense rows that it is for, and 0 for sparse ones.
	dims int
	// panels hold the mean, and then each component over its deviation. Centre is their product with the mean.
	panels []f32.Panel
	centre []float32
	// deviation has one entry for each component.
	deviation []float32
}

func (s *space) folds() bool { return s.dims == 0 || s.dims > maxWidth }

func (s *space) width() int {
	if s.folds() {
		return foldedWidth
	}
	return s.dims
}

// unit writes a row's direction to dst, and reports whether it has one.
func (s *space) unit(dst []float32, r Row) bool {
	squares := linalg.Dot(r.Values, r.Values)
	if !(squares > 0) || !stats.Finite(squares) || !r.Sparse && len(r.Values) != s.dims {
		return false
	}
	scale := 1 / math.Sqrt(squares)
	if !s.folds() {
		f32.Narrow(dst, r.Values, scale)
		return true
	}
	clear(dst)
	for j, v := range r.Values {
		if r.Sparse {
			j = r.Index[j]
		}
		hash := rand.NewPCG(uint64(j), 0).Uint64()
		dst[hash%foldedWidth] += float32(v * scale * (float64(hash>>63)*2 - 1))
	}
	norm := f32.Norm(dst)
	f32.Scale(dst, dst, float32(1/norm))
	return norm > 0
}

// learn finds the components of some unit rows, by subspace iteration.
func (s *space) learn(rng *rand.Rand, units f32.Matrix) error {
	const spare, iterations = 32, 2
	n, p := units.Rows, units.Cols
	z, mean := linalg.New(n, p), make([]float64, p)
	for i := range n {
		for j, v := range units.Row(i) {
			z.RawRowView(i)[j] = float64(v)
		}
		linalg.Axpy(1/float64(n), z.RawRowView(i), mean)
	}
	for i := range n {
		floats.Sub(z.RawRowView(i), mean)
	}
	k := min(maxComponents, p, n/rowsPerComponent)
	basis := linalg.New(min(p, k+spare), p)
	basis.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, basis)
	// A shift by a small part of the mean eigenvalue keeps the basis of full rank.
	shift := max(0.01*math.Pow(mat.Norm(z, 2), 2)/float64(p), 1e-20)
	for range iterations {
		linalg.Gemm(1, linalg.Mul(basis, z.T()), z, shift, basis)
		if err := linalg.Orthonormalize(basis); err != nil {
			return err
		}
	}
	scatter := linalg.New(min(p, k+spare), min(p, k+spare))
	linalg.Gram(scatter, linalg.Mul(basis, z.T()))
	values, vectors, err := linalg.EigenSym(scatter)
	if err != nil {
		return err
	}
	components, rows := linalg.Mul(vectors, basis), f32.New(1+k, p)
	f32.Narrow(rows.Row(0), mean, 1)
	for c := 0; c < k && values[c] > max(leastVariance*values[0], 1e-12*float64(n)); c++ {
		deviation := math.Sqrt(values[c] / float64(n))
		f32.Narrow(rows.Row(1+c), components.RawRowView(c), 1/deviation)
		s.deviation = append(s.deviation, float32(deviation))
	}
	rows.Rows = 1 + len(s.deviation)
	for c := range rows.Rows {
		s.centre = append(s.centre, float32(f32.Dot(rows.Row(c), rows.Row(0))))
	}
	s.panels = f32.Pack(rows)
	return nil
}

// A shape says how like the corpus's a vector is, whatever its text.
type shape struct {
	// radius is its squared distance from the mean, and lead the share of that in the leading components.
	radius, lead float64
}

// place takes a unit row's products with the panels, and returns its first k whitened coordinates, in place.
func (s *space) place(products []float32, k int) (v []float32, sh shape) {
	v = products[1:][:k]
	for c := range v {
		v[c] -= s.centre[1+c]
	}
	sh.radius = max(1-2*float64(products[0])+float64(s.centre[0]), 1e-9)
	for c, x := range v[:min(screenComponents, (len(s.deviation)+3)/4)] {
		x *= s.deviation[c]
		sh.lead += float64(x * x)
	}
	sh.lead /= sh.radius
	return v, sh
}

// fitOf returns √k times the cosine between two vectors of k coordinates, or 0 if one is zero.
func fitOf(u, v []float32) float64 {
	squares := float64(f32.FastDot(u, u)) * float64(f32.FastDot(v, v))
	if squares == 0 {
		return 0
	}
	return float64(f32.FastDot(u, v)) * math.Sqrt(float64(len(u))/squares)
}

// direction returns a unit copy of x.
func direction(x []float32) []float32 {
	unit := make([]float32, len(x))
	if norm := f32.Norm(x); norm > 0 {
		f32.Scale(unit, x, float32(1/norm))
	}
	return unit
}
