package theory

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Moments are the statistics of two classes, with means μ1 and μ2 and
// covariances C1 and C2, on which the closed forms depend. They are those of
// the rows x/√p, so that the dimension appears in no formula.
type Moments struct {
	MeanGap float64    // ‖Δμ‖², with Δμ = μ2 − μ1
	Trace   [2]float64 // tr Ca
	Square  [2]float64 // tr Ca²
	Cross   float64    // tr C1C2
	Along   [2]float64 // ΔμᵀCaΔμ
}

// A Kernel is all that the theory sees of a function f of the squared distance:
// its value at 0, and its value and first two derivatives at τ.
type Kernel struct {
	F0, F, F1, F2 float64
}

// RBF returns the kernel f(t) = exp(−t/2σ²) at τ, where σ² is the bandwidth.
func RBF(tau, bandwidth float64) Kernel {
	rate := -1 / (2 * bandwidth)
	f := math.Exp(rate * tau)
	return Kernel{F0: 1, F: f, F1: rate * f, F2: rate * rate * f}
}

// LSSVM is the least-squares support vector machine, trained on N1 and N2 rows
// with labels −1 and +1 and regularisation Gamma, in the limit of Liao and
// Couillet (2019): n and p large, covariances of bounded norm, and γ of order 1.
type LSSVM struct {
	Moments Moments
	Kernel  Kernel
	N1, N2  int
	Gamma   float64
}

// Threshold returns c2 − c1, where ca is class a's share of the training rows.
// The scores gather around it, not around 0.
func (l LSSVM) Threshold() float64 {
	c := l.shares()
	return c[1] - c[0]
}

// Scores returns the law of a new row's score, for each class. With Δ = C2 − C1,
//
//	D   = −2f′‖Δμ‖² + f″(tr Δ)² + 2f″ tr Δ²
//	m1  = c2 − c1 − 2c1c2²γD,   m2 = c2 − c1 + 2c1²c2γD
//	σa² = 8γ²c1²c2² (V1 + V2 + V3)
//	V1  = f″²(tr Δ)² tr Ca²
//	V2  = 2f′² ΔμᵀCaΔμ
//	V3  = 2f′² (tr C1Ca/N1 + tr C2Ca/N2)
func (l LSSVM) Scores() [2]distuv.Normal {
	m, f1, f2, c := l.Moments, l.Kernel.F1, l.Kernel.F2, l.shares()
	n := [2]float64{float64(l.N1), float64(l.N2)}
	t := m.Trace[1] - m.Trace[0]
	d := -2*f1*m.MeanGap + f2*t*t + 2*f2*(m.Square[0]+m.Square[1]-2*m.Cross)
	gain := l.Gamma * c[0] * c[1]

	var laws [2]distuv.Normal
	for a, side := range [2]float64{-c[1], c[0]} {
		v1 := f2 * f2 * t * t * m.Square[a]
		v2 := 2 * f1 * f1 * m.Along[a]
		v3 := 2 * f1 * f1 * (m.Square[a]/n[a] + m.Cross/n[1-a])
		laws[a] = distuv.Normal{Mu: l.Threshold() + 2*side*gain*d, Sigma: gain * math.Sqrt(8*(v1+v2+v3))}
	}
	return laws
}

// Accuracy returns the share of new rows, in the proportions of the training
// rows, whose score is on the right side of Threshold. It does not depend on
// γ, and for f′/f″ > 0 it may be under one half.
func (l LSSVM) Accuracy() float64 {
	laws, c := l.Scores(), l.shares()
	return c[0]*laws[0].CDF(l.Threshold()) + c[1]*laws[1].Survival(l.Threshold())
}

func (l LSSVM) shares() [2]float64 {
	n := float64(l.N1 + l.N2)
	return [2]float64{float64(l.N1) / n, float64(l.N2) / n}
}
