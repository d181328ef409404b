package generators

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

// A Covariance is a family of covariance matrices, one for each dimension p.
// The zero value is the identity.
type Covariance struct {
	Shape Shape
	// Param is the one parameter of the shape.
	Param float64
	// Scale multiplies the whole matrix. Zero stands for 1.
	Scale float64
}

// A Shape is a kind of [Covariance].
type Shape int

const (
	// Identity has no parameter.
	Identity Shape = iota
	// Toeplitz has the entries Param^|i − j|, for −1 < Param < 1.
	Toeplitz
	// Spiked is the identity with Param ≥ 0 added to its first entry.
	Spiked
	// PowerLaw is diagonal, with entries in proportion to i^−Param and trace p, for Param ≥ 0.
	PowerLaw
)

// String gives the shape and its figures, as in "1.5×toeplitz(0.4)".
func (c Covariance) String() string {
	name := "identity"
	switch c.Shape {
	case Toeplitz:
		name = fmt.Sprintf("toeplitz(%.3g)", c.Param)
	case Spiked:
		name = fmt.Sprintf("spiked(%.3g)", c.Param)
	case PowerLaw:
		name = fmt.Sprintf("power-law(%.3g)", c.Param)
	}
	if c.Scale != 0 && c.Scale != 1 {
		return fmt.Sprintf("%.3g×%s", c.Scale, name)
	}
	return name
}

// Matrix returns the p × p member of the family.
func (c Covariance) Matrix(p int) (*mat.Dense, error) {
	if err := c.validate(p); err != nil {
		return nil, err
	}
	m := mat.NewDense(p, p, nil)
	for i, variance := range c.variances(p) {
		m.Set(i, i, variance)
		if c.Shape != Toeplitz {
			continue
		}
		// Entries below rounding error stay 0, since subnormal numbers are slow.
		for j, v := i-1, variance*c.Param; j >= 0 && math.Abs(v) > 1e-20*variance; j, v = j-1, v*c.Param {
			m.Set(i, j, v)
			m.Set(j, i, v)
		}
	}
	return m, nil
}

func (c Covariance) validate(p int) error {
	switch {
	case p < 1:
		return fmt.Errorf("the dimension must be at least 1, not %d", p)
	case c.Shape < Identity || c.Shape > PowerLaw:
		return fmt.Errorf("there is no covariance shape %d", c.Shape)
	case !(c.Scale >= 0) || math.IsInf(c.Scale, 0):
		return fmt.Errorf("a covariance's scale must be positive and finite, not %g", c.Scale)
	case c.Shape == Toeplitz && !(math.Abs(c.Param) < 1):
		return fmt.Errorf("the parameter of %v must be between −1 and 1", c)
	case c.Shape != Toeplitz && (!(c.Param >= 0) || math.IsInf(c.Param, 0)):
		return fmt.Errorf("the parameter of %v must be finite and at least 0", c)
	}
	return nil
}

// variances returns the diagonal.
func (c Covariance) variances(p int) []float64 {
	v := make([]float64, p)
	floats.AddConst(1, v)
	switch c.Shape {
	case Spiked:
		v[0] += c.Param
	case PowerLaw:
		for i := range v {
			v[i] = math.Pow(float64(i+1), -c.Param)
		}
		floats.Scale(float64(p)/floats.Sum(v), v)
	}
	if c.Scale != 0 {
		floats.Scale(c.Scale, v)
	}
	return v
}

// colour returns the map that gives independent standard normal entries this
// covariance, in place and in O(p) time: a Toeplitz row is an autoregression.
func (c Covariance) colour(p int) func(row []float64) {
	sd := c.variances(p)
	for i, v := range sd {
		sd[i] = math.Sqrt(v)
	}
	fresh := math.Sqrt(1 - c.Param*c.Param)
	return func(row []float64) {
		if c.Shape == Toeplitz {
			for i := 1; i < p; i++ {
				row[i] = c.Param*row[i-1] + fresh*row[i]
			}
		}
		floats.Mul(row, sd)
	}
}

// Covariances is the rapid generator of covariances of all four shapes, with
// spectra flat enough for distances to concentrate. It shrinks to the identity.
func Covariances() *rapid.Generator[Covariance] {
	return rapid.Custom(func(t *rapid.T) Covariance {
		c := Covariance{Shape: Shape(rapid.IntRange(int(Identity), int(PowerLaw)).Draw(t, "shape"))}
		if c.Shape != Identity {
			step := map[Shape]float64{Toeplitz: 0.1, Spiked: 0.5, PowerLaw: 0.05}[c.Shape]
			c.Param = step * float64(rapid.IntRange(2, 6).Draw(t, "parameter"))
		}
		return c
	})
}
