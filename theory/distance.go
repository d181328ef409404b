package theory

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// LipschitzDeviation returns the distance from its mean that a function of a
// standard Gaussian vector exceeds with at most the given chance, if its
// Lipschitz constant is l. It inverts the tail bound 2·exp(−t²/2l²).
func LipschitzDeviation(l, chance float64) float64 {
	return l * math.Sqrt(2*math.Log(2/chance))
}

// Tau returns τp = 2 tr C, around which squared distances gather (the paper's
// Equation 1). C is the mean covariance of the rows x/√p, over classes with the
// given traces and numbers of rows.
func Tau(traces []float64, rows []int) float64 {
	var trace, n float64
	for a, m := range rows {
		trace += float64(m) * traces[a]
		n += float64(m)
	}
	return 2 * trace / n
}

// A SquaredDistance describes ‖xi − xj‖² for two independent Gaussian rows.
type SquaredDistance struct {
	Mean, Variance float64
}

// Between returns the squared distance from a row of class a to one of class b,
// each 0 or 1. With Σ = Ca + Cb, and Δμ = 0 within a class, its mean is
// tr Σ + ‖Δμ‖² and its variance is 2 tr Σ² + 4ΔμᵀΣΔμ.
func (m Moments) Between(a, b int) SquaredDistance {
	if a == b {
		return SquaredDistance{Mean: 2 * m.Trace[a], Variance: 8 * m.Square[a]}
	}
	return SquaredDistance{
		Mean:     m.Trace[a] + m.Trace[b] + m.MeanGap,
		Variance: 2*(m.Square[a]+m.Square[b]) + 4*(m.Cross+m.Along[a]+m.Along[b]),
	}
}

// Deviation returns the distance from Mean that is exceeded with at most the
// given chance, at any dimension, if ‖Σ‖ is at most norm. It is the bound of
// Laurent and Massart, √(2·Variance·x) + 2‖Σ‖x with x = log(2/chance).
func (d SquaredDistance) Deviation(norm, chance float64) float64 {
	x := math.Log(2 / chance)
	return math.Sqrt(2*d.Variance*x) + 2*norm*x
}

// Root returns the law of the distance itself for large p (the paper's footnote
// 6): normal, with mean √Mean and variance Variance/(4·Mean). The footnote has
// τp for Mean and leaves ΔμᵀΣΔμ out, which is the same in the limit.
func (d SquaredDistance) Root() distuv.Normal {
	return distuv.Normal{Mu: math.Sqrt(d.Mean), Sigma: math.Sqrt(d.Variance / (4 * d.Mean))}
}

// Noise returns the part of the kernel matrix K = W + P + o(1) that holds no
// class information (the paper's Equation 2): W = gain·ZZᵀ + shift·I, where Z
// holds the rows less their class means. P has low rank.
func (k Kernel) Noise(tau float64) (gain, shift float64) {
	return -2 * k.F1, k.F0 - k.F + tau*k.F1
}
