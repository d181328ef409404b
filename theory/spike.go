package theory

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// A Spike is the model of the paper's Figure 4: N rows in P dimensions, half
// from N(μ, I) and half from N(−μ, I), with Theta = ‖μ‖². Below, c = P/N.
type Spike struct {
	Theta float64
	N, P  int
}

// Alignment returns ζ, the squared cosine between the labels and the kernel's
// second eigenvector: (θ² − c)/(θ² + θ) if θ > √c, and otherwise 0.
func (s Spike) Alignment() float64 {
	return max(0, (s.Theta*s.Theta-s.ratio())/(s.Theta*s.Theta+s.Theta))
}

// Accuracy returns that of spectral clustering, Φ(√(ζ/(1 − ζ))).
func (s Spike) Accuracy() float64 {
	zeta := s.Alignment()
	return distuv.UnitNormal.CDF(math.Sqrt(zeta / (1 - zeta)))
}

// AlignmentError returns the standard deviation of one set's alignment, for θ > √c.
//
// Let m be half the gap between the sample means, and S the covariance of what
// is left. With Fk = mᵀ(λ − S)⁻ᵏm, the eigenvalue λ solves F1 = 1, and
// 1/ζ = λF2. To first order, log ζ then moves as −mᵀh(S)m does, where
// h = (a² + ba)/F2, a = 1/(λ − s) and b = 1/λ − 2F3/F2. The length of m is that
// of N(μ, I/N), and its direction is uniform.
func (s Spike) AlignmentError() float64 {
	c := s.ratio()
	length := s.Theta + c // ‖m‖²

	// The moments of a under the Marchenko–Pastur law are the derivatives of
	// its Stieltjes transform, whose inverse is λ(g) = 1/g + 1/(1 − cg).
	a1, u := 1/length, length/s.Theta
	lambda := length + u
	d1 := c*u*u - length*length
	d2 := 2 * (c*c*u*u*u + length*length*length)
	d3 := 6 * (c*c*c*math.Pow(u, 4) - math.Pow(length, 4))
	a2 := -1 / d1
	a3 := d2 * a2 * a2 * a2 / 2
	a4 := (3*d2*d2 - d1*d3) * math.Pow(a2, 5) / 6

	b := 1/lambda - 2*a3/a2
	mean := a2 + b*a1
	variance := a4 + 2*b*a3 + b*b*a2 - mean*mean
	byLength := (4*s.Theta + 2*c) / float64(s.N) * mean * mean
	byDirection := 2 * length * length / float64(s.P) * variance
	return s.Alignment() * math.Sqrt(byLength+byDirection) / (length * a2)
}

// NeighbourAccuracy returns about how often a row's nearest neighbour is in its
// own class. Rows of the other class are further by δ = 4θ/√(6P) standard
// deviations, and the nearest of N lies about z = Φ⁻¹(1 − 1/2N) of them below
// the mean, so the odds are exp(δz). They tend to 1 as P grows.
func (s Spike) NeighbourAccuracy() float64 {
	delta := 4 * s.Theta / math.Sqrt(6*float64(s.P))
	z := -distuv.UnitNormal.Quantile(0.5 / float64(s.N))
	return 1 / (1 + math.Exp(-delta*z))
}

func (s Spike) ratio() float64 { return float64(s.P) / float64(s.N) }
