package theorems

import (
	"context"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/internal/kernelml/kernel"
)

var _ = check.Register(prove.Theorem("lssvm/kernel-ratio",
	check.Doc{
		Claim: "The LS-SVM's accuracy depends on its kernel only through the ratio f′(τ)/f″(τ).",
		Method: "On classes that differ in mean and in covariance, an RBF kernel is compared with a quadratic one of the same " +
			"ratio, but with another value at τ and another f″ > 0. Both are scored on the same sets, leaving one out. " +
			"The control's quadratic has a hundredth of the ratio.",
		Tolerance: "1 point. The kernels part at the third order, which changes the scores by a share ε of order 1/p, " +
			"and so the accuracy by at most ε/4.",
		Failure: "One of the kernels is wrong. A PASS is for the paper's premise: a bounded spectral norm, and the non-trivial regime. Outside it, the kernel's shape can matter.",
	},
	prove.Claim[kernelPair]{Name: "one ratio", Cases: kernelPairs(), Count: 32, Try: compareKernels},
	prove.Claim[kernelPair]{
		Name: "another ratio", Control: true, Count: 8, Try: compareKernels,
		Cases: rapid.Just(kernelPair{mixtureCase: paperCase(192, 128, 1.5), scale: 1, ratio: 0.01}),
	},
))

// A kernelPair is a case's RBF kernel, and a quadratic that has the given
// value at τ, scale times its f″, and ratio times its f′/f″.
type kernelPair struct {
	mixtureCase
	value, scale, ratio float64
}

func (k kernelPair) String() string {
	return fmt.Sprintf("%v f(τ)=%g f″×%g f′/f″×%g", k.mixtureCase, k.value, k.scale, k.ratio)
}

func kernelPairs() *rapid.Generator[kernelPair] {
	return rapid.Custom(func(t *rapid.T) kernelPair {
		s := mixtureCase{n: 256, p: drawFrom(t, "p", 256, 384), share: drawFrom(t, "c1", 0.5, 0.25), bandwidth: drawFrom(t, "σ²", 1, 0.5, 2)}
		s.norm, s.traceGap = drawFrom(t, "‖μ‖", 1, 0.75, 1.25), drawFrom(t, "t", 0, 2.0)
		drawShapeGap(t, &s, 0.3, 0.4)
		return kernelPair{mixtureCase: s, value: drawFrom(t, "f(τ)", 0, 1, 4.0), scale: drawFrom(t, "scale", 0.5, 0.1, 2), ratio: 1}
	})
}

func compareKernels(_ context.Context, k kernelPair, rng *rand.Rand) ([]prove.Figure, error) {
	k.gamma = 1
	set, err := k.sample(rng)
	if err != nil {
		return nil, err
	}
	t, f, quadratic := set.squaredDistances(), k.closedForm().Kernel, mat.NewDense(k.n, k.n, nil)
	kernel.Quadratic(quadratic, t, k.population().tau, k.value, k.ratio*k.scale*f.F1, k.scale*f.F2)
	measured, err := k.score(quadratic, set.class)
	if err != nil {
		return nil, err
	}
	k.fillKernel(t, t)
	rbf, err := k.score(t, set.class)
	if err != nil {
		return nil, err
	}
	return []prove.Figure{prove.Near("the quadratic's accuracy", measured.accuracy(), rbf.accuracy(), 0.01).Pooled()}, nil
}
