package twin

import (
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/internal/testenv"
)

// unitRows returns rows of a steep spectrum in a cone, rounded to a step if one is given.
func unitRows(s uint64, n, p int, step float64) *mat.Dense {
	x := testenv.Gaussian(s, n, p)
	x.Apply(func(_, j int, v float64) float64 { return (v + 0.5) / math.Sqrt(float64(j+1)) }, x)
	for i := range n {
		floats.Scale(1/floats.Norm(x.RawRowView(i), 2), x.RawRowView(i))
	}
	if step > 0 {
		x.Apply(func(_, _ int, v float64) float64 { return math.Round(v/step) * step }, x)
	}
	return x
}

// contraction returns the factor ρ by which, to first order, a round shrinks the
// errors e in the squared lengths of unit rows with the moments of x.
//
// Write the rows as μ + USVᵀ, whose coordinates on the axes V are A = US + 1μᵀV.
// Scaling row k by 1 − ek/2 adds D = −½ diag(e) A S⁻¹ to U. Restoring the moments
// centres D, and takes off UF, where F is the upper triangle of UᵀD + DᵀU with its
// diagonal halved: that is Gram–Schmidt. What is left of D adds 2 diag(A S Dᵀ) to e.
// The map is linear, and keeps Σe at 0, and ρ is its spectral radius on such e.
func contraction(t *testing.T, x *mat.Dense) (rho float64) {
	n, p := x.Dims()
	z := mat.NewDense(n, p, nil)
	for j := range p {
		column := mat.Col(nil, j, x)
		floats.AddConst(-stat.Mean(column, nil), column)
		z.SetCol(j, column)
	}
	var svd mat.SVD
	var left, right mat.Dense
	if !svd.Factorize(z, mat.SVDThin) {
		t.Fatal("no SVD")
	}
	svd.UTo(&left)
	svd.VTo(&right)
	rank, s := min(p, n-1), svd.Values(nil)
	u, a := left.Slice(0, n, 0, rank), linalg.Mul(x, right.Slice(0, p, 0, rank))
	e, d := mat.Col(nil, 0, testenv.Gaussian(1, n, 1)), mat.NewDense(n, rank, nil)
	for range 40 {
		floats.AddConst(-stat.Mean(e, nil), e)
		rho = floats.Norm(e, 2)
		floats.Scale(1/rho, e)
		means := mat.NewVecDense(rank, nil)
		means.MulVec(a.T(), mat.NewVecDense(n, e))
		d.Apply(func(k, b int, v float64) float64 { return (means.AtVec(b)/float64(n) - e[k]*v) / (2 * s[b]) }, a)
		overlap, f := linalg.Mul(u.T(), d), mat.NewDense(rank, rank, nil)
		for b := range rank {
			for c := range b {
				f.Set(c, b, overlap.At(c, b)+overlap.At(b, c))
			}
			f.Set(b, b, overlap.At(b, b))
		}
		d.Sub(d, linalg.Mul(u, f))
		for k := range e {
			for b, v := range d.RawRowView(k) {
				e[k] += 2 * a.At(k, b) * s[b] * v
			}
		}
	}
	return rho
}

// The last scaling moves the moments in proportion to the errors that it meets.
// After four rounds, those are at most ρ⁴ of the errors that a single scaling meets.
func TestUnitRowsGetUnitTwins(t *testing.T) {
	for _, c := range []struct {
		name     string
		n, p     int
		rounding float64
	}{{"tall", 400, 60, 0}, {"wide", 60, 200, 0}, {"int8", 400, 60, 1.0 / 127}} {
		for s := range uint64(2) {
			x := unitRows(s, c.n, c.p, c.rounding)
			source, y := New(x, nil, nil), mat.NewDense(c.n, c.p, nil)
			if err := source.Draw(y, seed.Rand(s, "twin")); err != nil {
				t.Fatal(err)
			}
			for i := range c.n {
				if got, want := floats.Norm(y.RawRowView(i), 2), floats.Norm(x.RawRowView(i), 2); math.Abs(got-want) > 1e-9 {
					t.Fatalf("%s: row %d has length %g, want %g", c.name, i, got, want)
				}
			}
			gap, rho := momentGap(x, y), contraction(t, y)
			source.equalLength = false
			if err := source.Draw(y, seed.Rand(s, "twin")); err != nil {
				t.Fatal(err)
			}
			for i := range c.n {
				floats.Scale(1/floats.Norm(y.RawRowView(i), 2), y.RawRowView(i))
			}
			if once := momentGap(x, y); rho >= 1 || gap > math.Pow(rho, 4)*once {
				t.Errorf("%s, seed %d: moments moved by %g, and by %g when normalised once, with ρ = %g", c.name, s, gap, once, rho)
			}
		}
	}
}

// The plain way takes every round in float64, and leaves the axes where they are.
func TestShortcutsDrawThePlainUnitTwin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, p, s := rapid.IntRange(20, 120).Draw(t, "n"), rapid.IntRange(10, 120).Draw(t, "p"), rapid.Uint64().Draw(t, "seed")
		x := unitRows(s, n, p, 0)
		source := New(x, nil, nil)
		c, rng := source.classes[0], seed.Rand(s, "twin")
		u := mat.NewDense(len(c.weights), n, nil)
		u.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, u)
		for i := range c.weights {
			centre(u.RawRowView(i))
		}
		err := linalg.Orthonormalize(u)
		for range sphereRounds {
			c.towardsSphere(u)
			err = errors.Join(err, linalg.Orthonormalize(u))
		}
		plain, moved := linalg.Mul(u.T(), c.root), mat.NewDense(n, p, nil)
		c.setLengths(plain)
		if err = errors.Join(err, ForDistances(x, nil, nil).Draw(moved, seed.Rand(s, "twin"))); err != nil {
			t.Fatal(err)
		}
		want, got := mat.NewDense(n, n, nil), mat.NewDense(n, n, nil)
		kernel.SquaredDistances(want, plain)
		kernel.SquaredDistances(got, moved)
		if !mat.EqualApprox(got, want, 1e-5) {
			t.Fatal("the distances differ by more than float32's rounding")
		}
	})
}
