package theorems

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/generators"
	"example.com/embedverify/theory"
)

// A population holds the true moments of a case's Gaussian rows x/√p.
type population struct {
	theory.Moments // of the first two classes
	// norm bounds each ‖Ca‖ from above.
	norm [2]float64
	tau  float64
}

func (s mixtureCase) population() population {
	pop := population{Moments: theory.Moments{MeanGap: 4 * s.norm * s.norm / float64(s.p)}}
	var (
		c    [2]covariance
		rows []int
	)
	classes := s.mixture().Classes
	for a := range c {
		c[a] = newCovariance(classes[a].Covariance, s.p)
		pop.Trace[a] = floats.Sum(c[a].diagonal)
		pop.Square[a] = c[a].traceWith(c[a])
		pop.Along[a] = pop.MeanGap * c[a].diagonal[0]
		pop.norm[a] = c[a].norm()
	}
	pop.Cross = c[0].traceWith(c[1])
	for _, class := range classes {
		rows = append(rows, class.Rows)
	}
	pop.tau = theory.Tau([]float64{pop.Trace[0], pop.Trace[1], 1}, rows)
	return pop
}

// A covariance is that of rows x/√p, with the entries Cii·ρ^|i − j|. It is written
// from the definitions of the shapes, so that it also checks the generator.
type covariance struct {
	diagonal []float64
	rho      float64
}

func newCovariance(of generators.Covariance, p int) covariance {
	c := covariance{diagonal: make([]float64, p)}
	floats.AddConst(1, c.diagonal)
	switch of.Shape {
	case generators.Toeplitz:
		c.rho = of.Param
	case generators.Spiked:
		c.diagonal[0] += of.Param
	case generators.PowerLaw:
		for i := range c.diagonal {
			c.diagonal[i] = math.Pow(float64(i+1), -of.Param)
		}
		floats.Scale(float64(p)/floats.Sum(c.diagonal), c.diagonal)
	}
	floats.Scale(cmp.Or(of.Scale, 1)/float64(p), c.diagonal)
	return c
}

// norm bounds ‖C‖ from above, by the largest absolute row sum.
func (c covariance) norm() float64 {
	return floats.Max(c.diagonal) * (1 + math.Abs(c.rho)) / (1 - math.Abs(c.rho))
}

// traceWith returns tr CD, a band at a time. Only a constant diagonal has bands beside it.
func (c covariance) traceWith(d covariance) float64 {
	trace, p := floats.Dot(c.diagonal, d.diagonal), len(c.diagonal)
	for k, power := 1, c.rho*d.rho; k < p && math.Abs(power) > 1e-20; k, power = k+1, power*c.rho*d.rho {
		trace += 2 * float64(p-k) * power * c.diagonal[0] * d.diagonal[0]
	}
	return trace
}

// A classPair is the classes of a pair of rows.
type classPair struct {
	a, b int
	name string
}

func classPairs() []classPair {
	return []classPair{{0, 0, "within class 1"}, {1, 1, "within class 2"}, {0, 1, "between classes"}}
}
