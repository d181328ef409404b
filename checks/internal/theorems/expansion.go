package theorems

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/theory"
)

var _ = check.Register(prove.Theorem("universality/expansion",
	check.Doc{
		Claim: "A kernel matrix is noise plus a matrix of low rank, K = W + P, up to a remainder that vanishes in operator norm.",
		Method: "This is Equation 2 of Couillet et al., on mixtures of 2 or 3 classes. First, K less its second-order expansion " +
			"at τ, diagonal kept, must fall as 1/√p while n and p grow 8-fold. The control stops at the first order. Second, with\n\n" +
			"\tW = −2f′(τ) ZZᵀ/p + (f(0) − f(τ) + τf′(τ)) I\n\n" +
			"for the rows Z less their class means, K − W must fall as √(log n / p) once the k class indicators and the rows' squared " +
			"lengths are projected out. P then has rank at most 2k + 2, whatever n is. The control treats the classes as one. " +
			"Third, the gain and the shift of W are fitted to K by least squares. The kernel's derivatives are checked by differences.",
		Tolerance: "A remainder must fall by the square root of its rate, which is halfway to not falling. The rates are upper bounds, " +
			"and a faster fall is no error. The gain and the shift get 4.7% once their bias, of order 1/p, is cancelled between two sizes. " +
			"A difference over a step h is off by a share of order h², and gets 1e-5.",
		Failure: "The kernel's derivatives or its matrix are wrong. A PASS is for flat spectra, on which distances concentrate.",
	},
	prove.Claim[mixtureCase]{Name: "second order", Cases: expansionCases(), Count: 16, Try: remainderRate(mixtureCase.rootRate, taylorRemainder(2))},
	prove.Claim[mixtureCase]{Name: "low rank", Cases: expansionCases(), Count: 16, Try: remainderRate(mixtureCase.logRate, lowRankRemainder(true))},
	prove.Claim[mixtureCase]{Name: "gain and shift", Cases: expansionCases(), Count: 48, Try: climbing(4, fittedNoise)},
	prove.Claim[mixtureCase]{Name: "derivatives", Cases: tauCases(), Count: 8, Try: kernelDerivatives},
	prove.Claim[mixtureCase]{
		Name: "first order", Control: true, Count: 16,
		Cases: expansionCases(), Try: remainderRate(mixtureCase.rootRate, taylorRemainder(1)),
	},
	prove.Claim[mixtureCase]{
		Name: "rank without classes", Control: true, Count: 8,
		Cases: rapid.Just(paperCase(36, 40, 2)), Try: remainderRate(mixtureCase.logRate, lowRankRemainder(false)),
	},
))

func expansionCases() *rapid.Generator[mixtureCase] {
	return rapid.Custom(func(t *rapid.T) mixtureCase {
		s := drawClasses(t, 40, 48)
		s.n, s.third = drawFrom(t, "n", 36, 42), rapid.Bool().Draw(t, "third class")
		s.bandwidth = drawFrom(t, "σ²", 1, 2, 4.0)
		return s
	})
}

// A remainder returns what is left of the kernel matrix of a set.
type remainder func(s mixtureCase, set mixtureSample, tau float64) (*mat.Dense, error)

func remainderRate(rate func(mixtureCase) float64, left remainder) trial {
	return func(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
		d, err := s.decline(rate, func(s mixtureCase) (float64, error) {
			set, err := s.sample(rng)
			if err != nil {
				return 0, err
			}
			r, err := left(s, set, s.population().tau)
			if err != nil {
				return 0, err
			}
			return linalg.Norm2(s.n, func(dst, x []float64) { linalg.SymMulVec(dst, r, x) })
		})
		return []prove.Figure{prove.Below("the share of the remainder that is left", d.left, math.Sqrt(d.byRate)).Pooled()}, err
	}
}

// taylorRemainder takes off the expansion of order 1 or 2.
func taylorRemainder(order int) remainder {
	return func(s mixtureCase, set mixtureSample, tau float64) (*mat.Dense, error) {
		f := theory.RBF(tau, s.bandwidth)
		if order == 1 {
			f.F2 = 0
		}
		t, k := set.squaredDistances(), mat.NewDense(s.n, s.n, nil)
		kernel.RBF(k, t, s.bandwidth)
		kernel.Quadratic(t, t, tau, f.F, f.F1, f.F2)
		k.Sub(k, t)
		for i := range s.n {
			k.Set(i, i, 0)
		}
		return k, nil
	}
}

// lowRankRemainder takes off W, and projects out the squared lengths and either
// the class indicators or only their sum. It changes the set.
func lowRankRemainder(byClass bool) remainder {
	return func(s mixtureCase, set mixtureSample, tau float64) (*mat.Dense, error) {
		k := set.squaredDistances()
		kernel.RBF(k, k, s.bandwidth)

		classes, indicators := s.mixture().Classes, 1
		if byClass {
			indicators = len(classes)
		}
		basis := mat.NewDense(indicators+1, s.n, nil)
		gain, shift := theory.RBF(tau, s.bandwidth).Noise(tau)
		for i, a := range set.class {
			z, mean := set.x.RawRowView(i), classes[a].Mean
			floats.AddScaled(z[:len(mean)], -1/math.Sqrt(float64(s.p)), mean)
			basis.Set(min(a, indicators-1), i, 1)
			basis.Set(indicators, i, linalg.Dot(z, z))
			k.Set(i, i, k.At(i, i)-shift)
		}
		linalg.Gemm(-gain, set.x, set.x.T(), 1, k)

		if err := linalg.Orthonormalize(basis); err != nil {
			return nil, err
		}
		linalg.Gemm(-1, basis.T(), linalg.Mul(basis, k), 1, k)
		linalg.Gemm(-1, linalg.Mul(k, basis.T()), basis, 1, k)
		return k, nil
	}
}

// fittedNoise regresses the kernel's entries on the rows' inner products, in one
// class. The gain is the slope, and the shift what the diagonal has beyond that line.
func fittedNoise(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
	s.norm, s.third, s.covariance[1] = 0, false, s.covariance[0]
	set, err := s.sample(rng)
	if err != nil {
		return nil, err
	}
	k, gram := set.squaredDistances(), linalg.Mul(set.x, set.x.T())
	kernel.RBF(k, k, s.bandwidth)
	var products, entries []float64
	for i := range s.n {
		products, entries = append(products, gram.RawRowView(i)[:i]...), append(entries, k.RawRowView(i)[:i]...)
	}
	level, slope := stat.LinearRegression(products, entries, nil, false)
	tau := s.population().tau
	gain, shift := theory.RBF(tau, s.bandwidth).Noise(tau)
	return []prove.Figure{
		prove.Ratio("the gain", slope, gain, detects10).Pooled(),
		prove.Ratio("the shift", (mat.Trace(k)-slope*mat.Trace(gram))/float64(s.n)-level, shift, detects10).Pooled(),
	}, nil
}

func kernelDerivatives(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
	const step, allowed = 1e-3, 1e-5
	tau, bandwidth := s.population().tau, 0.5+3*rng.Float64()
	k := mat.NewDense(2, 2, []float64{0, tau - step, tau, tau + step})
	kernel.RBF(k, k, bandwidth)
	f, at := theory.RBF(tau, bandwidth), k.RawMatrix().Data
	return []prove.Figure{
		prove.Ratio("f(0)", at[0], f.F0, allowed),
		prove.Ratio("f(τ)", at[2], f.F, allowed),
		prove.Ratio("f′(τ)", (at[3]-at[1])/(2*step), f.F1, allowed),
		prove.Ratio("f″(τ)", (at[3]-2*at[2]+at[1])/(step*step), f.F2, allowed),
	}, nil
}
