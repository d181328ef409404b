package theorems

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/moments"
	"example.com/embedverify/theory"
)

var _ = check.Register(prove.Theorem("universality/marchenko-pastur",
	check.Doc{
		Claim: "The noise W in a kernel matrix has the spectrum of Marchenko and Pastur, scaled and shifted.",
		Method: "For rows N(0, I), centring K takes out the part of P that leaves the bulk. Its eigenvalues, less the shift and over " +
			"the gain of universality/expansion, should lie between (1 ∓ √(n/p))², with a share 1 − p/n at 0 if n > p. Both edges " +
			"and the share of eigenvalues at three points between them are compared, with more rows than dimensions and with fewer. " +
			"The control takes p/n for n/p.",
		Tolerance: "4.7% of the upper edge for either edge, and 1 point for a share. Two sizes cancel the first bias: of order " +
			"n^(−2/3) at an edge, as Tracy and Widom found, and 1/n in a share.",
		Failure: "The law, the gain or the shift is wrong. A PASS is for the identity: another covariance has another law.",
	},
	prove.Claim[mixtureCase]{Name: "n < p", Cases: spectrumCases(96, 160), Count: 24, Try: noiseSpectrum(true)},
	prove.Claim[mixtureCase]{Name: "n > p", Cases: spectrumCases(24, 16), Count: 24, Try: noiseSpectrum(false)},
))

func spectrumCases(dims ...int) *rapid.Generator[mixtureCase] {
	return rapid.Custom(func(t *rapid.T) mixtureCase {
		return mixtureCase{n: 48, p: drawFrom(t, "p", dims...), bandwidth: drawFrom(t, "σ²", 2, 4.0)}
	})
}

func noiseSpectrum(control bool) trial {
	return func(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
		small, err := s.noiseEigenvalues(rng)
		if err != nil {
			return nil, err
		}
		large, err := s.grown(4).noiseEigenvalues(rng)
		if err != nil {
			return nil, err
		}
		law := theory.MarchenkoPastur{Ratio: float64(s.n) / float64(s.p)}
		low, high := law.Edges()
		climb := func(fall float64, figure func(values []float64) prove.Figure) prove.Figure {
			return prove.Climb(fall, figure(small), figure(large)).Pooled()
		}
		edgeFall := math.Pow(4, 2.0/3)
		top := climb(edgeFall, func(v []float64) prove.Figure { return prove.Ratio("the upper edge", v[len(v)-1], high, detects10) })
		figures := []prove.Figure{top, climb(edgeFall, func(v []float64) prove.Figure {
			zeros := max(0, len(v)-(len(v)+1)*s.p/s.n)
			return prove.Near("the lower edge", v[zeros], low, detects10*high)
		})}
		for quarter := 1; quarter <= 3; quarter++ {
			x := low + float64(quarter)/4*(high-low)
			figures = append(figures, climb(4, func(v []float64) prove.Figure {
				return prove.Near(fmt.Sprintf("the share up to %d/4 of the way", quarter), stat.CDF(x, stat.Empirical, v, nil), law.CDF(x), 0.01)
			}))
		}
		if control {
			_, wrong := theory.MarchenkoPastur{Ratio: 1 / law.Ratio}.Edges()
			figures = append(figures, top.Control("p/n for n/p", wrong))
		}
		return figures, nil
	}
}

// noiseEigenvalues returns the rising eigenvalues of the centred kernel matrix,
// on the scale of ZZᵀ/p, without the one that centring sets to 0.
func (s mixtureCase) noiseEigenvalues(rng *rand.Rand) ([]float64, error) {
	set, err := s.sample(rng)
	if err != nil {
		return nil, err
	}
	k := set.squaredDistances()
	kernel.RBF(k, k, s.bandwidth)
	k, _ = moments.Centred(k, nil, 0)
	k, _ = moments.Centred(mat.DenseCopyOf(k.T()), nil, 0)
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(s.n, k.RawMatrix().Data), false) {
		return nil, errors.New("the eigenvalues did not converge")
	}
	values, tau := eigen.Values(nil)[1:], s.population().tau
	gain, shift := theory.RBF(tau, s.bandwidth).Noise(tau)
	floats.AddConst(-shift, values)
	floats.Scale(1/gain, values)
	return values, nil
}
