package ridge

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/stats/seed"
)

// isotropicKappa solves κ(n − 1 − p/(1 + κ)) = ρ, the equation for Σ = I.
func isotropicKappa(n, p int, penalty float64) float64 {
	a := float64(n - 1)
	b := a - float64(p) - penalty
	return (math.Sqrt(b*b+4*a*penalty) - b) / (2 * a)
}

// scatterPlusPenalty returns centred N(0, I) rows, and ZᵀZ + ρI factorised.
func scatterPlusPenalty(t *testing.T, n, p int, penalty float64, draw int) (*mat.Dense, *mat.Cholesky) {
	rng, z, column := seed.Rand(1, "ridge", n, draw), mat.NewDense(n, p, nil), make([]float64, n)
	for j := range p {
		for i := range column {
			column[i] = rng.NormFloat64()
		}
		mean := stat.Mean(column, nil)
		for i, v := range column {
			z.Set(i, j, v-mean)
		}
	}
	var scatter mat.SymDense
	scatter.SymOuterK(1, z.T())
	for j := range p {
		scatter.SetSym(j, j, scatter.At(j, j)+penalty)
	}
	var factor mat.Cholesky
	if !factor.Factorize(&scatter) {
		t.Fatal("the scatter matrix is singular")
	}
	return z, &factor
}

func TestResolventRecoversAKnownSpectrum(t *testing.T) {
	const rows, p, penalty = 120, 80, 20.0
	_, factor := scatterPlusPenalty(t, rows, p, penalty, 0)
	var inverse mat.SymDense
	if err := factor.InverseTo(&inverse); err != nil {
		t.Fatal(err)
	}
	// The kernel matrix has the scatter's eigenvalues, and rows − 1 − p zeros.
	r := Resolvent{
		Rows: rows, Penalty: penalty,
		Trace:  mat.Trace(&inverse) + (rows-1-p)/penalty,
		Square: math.Pow(mat.Norm(&inverse, 2), 2) + (rows-1-p)/(penalty*penalty),
	}
	kappa := isotropicKappa(rows, p, penalty)
	// Traces of a resolvent are within about 1/rows of their limits.
	for name, pair := range map[string][2]float64{
		"κ":             {r.Kappa(), kappa},
		"d2":            {r.Freedom(), p / ((1 + kappa) * (1 + kappa))},
		"κ of 90 rows":  {isotropicKappa(90, p, r.Equivalent(90)), kappa},
		"κ of 900 rows": {isotropicKappa(900, p, r.Equivalent(900)), kappa},
	} {
		if !(math.Abs(pair[0]/pair[1]-1) < 0.03) {
			t.Errorf("%s is %g, want %g", name, pair[0], pair[1])
		}
	}
}

func TestFreedomCountsTheDirectionsThatAreFitted(t *testing.T) {
	// Ten rows, three huge eigenvalues and six zeros, at penalty 2.
	if got := (Resolvent{Rows: 10, Penalty: 2, Trace: 6.0 / 2, Square: 6.0 / 4}).Freedom(); got != 3 {
		t.Errorf("freedom is %g, want 3", got)
	}
}

func TestNoiseRatioAgainstSimulation(t *testing.T) {
	const p, kappa, draws = 20, 0.25, 40
	// With labels of pure noise, a score's variance is ‖(ZᵀZ + ρ)⁻¹Zᵀ‖².
	variance := func(n int) (sum float64) {
		for draw := range draws {
			z, factor := scatterPlusPenalty(t, n, p, kappa*(float64(n-1)-p/(1+kappa)), draw)
			var weights mat.Dense
			if err := factor.SolveTo(&weights, z.T()); err != nil {
				t.Fatal(err)
			}
			sum += math.Pow(mat.Norm(&weights, 2), 2)
		}
		return sum
	}
	// The limit is off by about 1/n, and the simulation by 2%.
	if got, want := NoiseRatio(80, 30, p/((1+kappa)*(1+kappa))), variance(30)/variance(80); math.Abs(got/want-1) > 0.08 {
		t.Errorf("the ratio is %g, and simulation gives %g", got, want)
	}
	// For least squares, d2 = p, and the mean of an inverse Wishart matrix with ν degrees goes as 1/(ν − p − 1).
	if got := NoiseRatio(12, 7, 3+1); math.Abs(got-7.0/2) > 1e-15 {
		t.Errorf("the ratio for 11 and 6 degrees in 3 dimensions is %g, want 7/2", got)
	}
}
