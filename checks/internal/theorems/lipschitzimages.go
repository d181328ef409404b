package theorems

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
)

var _ = check.Register(prove.Theorem("universality/lipschitz-images",
	check.Doc{
		Claim: "To a kernel, the image of a Gaussian mixture under a Lipschitz network looks like a Gaussian set with the same moments.",
		Method: "Mixtures, balanced or not, go through random ReLU and tanh networks. Each image is compared " +
			"with a rotation twin on the kernel's three leading eigenvalues, the law of its second eigenvector's entries, and " +
			"the LS-SVM's leave-one-out accuracy at γ = 1. The law of the distances is left out: it rests on fourth moments, and " +
			"is not universal. One control shifts every 20th row by 20, for the eigenvector. Two multiply half of the rows by 0.1, " +
			"for the spectrum and the accuracy.",
		Tolerance: "Fourth moments, which a twin does not share, move a law by a term of order 1/√p, as in the theorem of Berry and Esseen. " +
			"So ε = 1/(4√p), about 0.02, is allowed: in the accuracy, as a KS distance beyond the mean for two samples " +
			"of one law, and doubled as a share of an eigenvalue.",
		Failure: "The twins or the networks are wrong. A PASS covers these three figures, not every statistic of the set.",
	},
	prove.Claim[mixtureCase]{Name: "lipschitz", Cases: withNetwork(imageCases()), Count: 24, Try: imageLikeness(func(mixtureSample) {}, likeness.universal)},
	imageControl("outliers: eigenvector", mixtureSample.shiftOutliers, func(l likeness) []prove.Figure { return []prove.Figure{l.eigenvector} }),
	imageControl("two scales: spectrum", shrinkHalf, func(l likeness) []prove.Figure { return l.spectrum }),
	imageControl("two scales: LS-SVM", shrinkHalf, func(l likeness) []prove.Figure { return []prove.Figure{l.accuracy} }),
))

func imageCases() *rapid.Generator[mixtureCase] {
	return rapid.Custom(func(t *rapid.T) mixtureCase {
		s := drawClasses(t, 128, 160, 192)
		s.n, s.share = 256, drawFrom(t, "c1", 0.5, 0.375, 0.25)
		s.bandwidth = drawFrom(t, "σ²", 1, 2, 4.0)
		return s
	})
}

func imageLikeness(alter func(mixtureSample), pick func(likeness) []prove.Figure) trial {
	return func(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
		set, err := s.sample(rng)
		if err != nil {
			return nil, err
		}
		alter(set)
		l, err := compareWithTwin(set.x, set.labels, s.bandwidth, s.rootRate()/4, rng)
		return pick(l), err
	}
}

func imageControl(name string, alter func(mixtureSample), pick func(likeness) []prove.Figure) prove.Claim[mixtureCase] {
	return prove.Claim[mixtureCase]{Name: name, Control: true, Cases: rapid.Just(paperCase(240, 120, 1.2)), Count: 8, Try: imageLikeness(alter, pick)}
}

// shrinkHalf multiplies half of the rows by 0.1: two in five of the first class,
// and three in five of the second. The classifier then sorts the rows by length,
// which in a twin tells the classes apart and here does not. With equal shares
// its accuracy is at the mercy of the sample, and is often the twin's.
func shrinkHalf(s mixtureSample) {
	for i, a := range s.class {
		if i%5 < 2+a {
			floats.Scale(0.1, s.x.RawRowView(i))
		}
	}
}
