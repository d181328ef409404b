package gaussian

import (
	"context"
	"fmt"
	"math"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/kernelml/moments"
	"example.com/embedverify/internal/linalg"
)

// separable is the accuracy past which two classes are outside the paper's
// non-trivial regime: its simplest classifier is then all but perfect.
const separable = 0.99

// A spectralNorm is the largest ‖C‖ of a class, at τ = 2. The identity has 1, and a single direction p.
type spectralNorm struct {
	value float64
	dims  int
	// large is set if some class's is nearer to p than to 1, in ratio, beyond what few rows explain.
	// The paper's limits need it to stay bounded as p grows.
	large bool
}

var classNorm = check.Shared[spectralNorm]{Compute: func(ctx context.Context, p *check.Pass) (spectralNorm, error) {
	s, err := prepared.Set.Get(ctx, p)
	if err != nil {
		return spectralNorm{}, err
	}
	norm, dims := spectralNorm{dims: s.Dims}, float64(s.Dims)
	for a := range s.Names {
		z, _ := moments.Centred(s.X, s.Class, a)
		n, width := z.Dims()
		image := make([]float64, n)
		values, _, err := linalg.Lanczos(width, 1, func(dst, v []float64) {
			linalg.MulVec(image, z, v)
			linalg.MulVec(dst, z.T(), image)
		})
		if err != nil {
			return norm, err
		}
		// Rows of N(0, I) would give (1 + √(p/n))², the upper edge of Marchenko and Pastur.
		own, noise := dims*values[0]/float64(n-1), math.Pow(1+math.Sqrt(dims/float64(n-1)), 2)
		norm.value, norm.large = max(norm.value, own), norm.large || own > math.Sqrt(dims)+noise
	}
	return norm, nil
}}

// reportLimit reports a finding on one of the paper's limits. Unless it passes,
// it says which premise of the limit the set does not meet, if any.
func reportLimit(ctx context.Context, p *check.Pass, f check.Finding, twoClasses bool) error {
	if f.High <= p.Tolerance {
		return reportAdvised(ctx, p, f, fewDirections)
	}
	norm, err := classNorm.Get(ctx, p)
	if err != nil {
		return err
	}
	var unmet string
	if norm.large {
		unmet = fmt.Sprintf("a covariance's spectral norm is %.3g at p = %d, not of order 1", norm.value, norm.dims)
	}
	if twoClasses {
		form, err := prepared.ClosedForm.Get(ctx, p)
		if err != nil {
			return err
		}
		if form.Accuracy() > separable {
			unmet = display.Join(", and ", unmet, fmt.Sprintf("the classes are trivially separable, at ‖Δμ‖² = %.3g", float64(norm.dims)*form.Moments.MeanGap))
		}
	}
	if unmet != "" {
		f.Advice = display.Join("; ", "the paper's premise is not met: "+unmet, f.Advice)
	}
	return reportAdvised(ctx, p, f, fewDirections)
}
