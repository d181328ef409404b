package theorems

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/kernelml/moments"
	"example.com/embedverify/internal/linalg"
)

var _ = check.Register(prove.Theorem("universality/twins",
	check.Doc{
		Claim: "A twin has exactly a set's class means and covariances, and a Gaussian set cannot be told from its twins.",
		Method: "Every comparison with twins rests on this. Mixtures of one to four classes, with more rows than dimensions or fewer, " +
			"are each paired with a twin. Their moments must agree. The sum of the fourth powers of the centred entries must be the " +
			"larger in the set half of the time. The controls are Student t rows and sparse rows, in which it is nearly always larger.",
		Tolerance: "1e-9 in a moment, for rounding. The chance is exactly one half, and the 20 points that it is allowed are only for noise.",
		Failure:   "The twins are wrong, and so is every check that uses them.",
	},
	prove.Claim[twinned]{Name: "gaussian", Cases: withTwin(generators.GaussianSets()), Count: 96, Try: twinFigures(true)},
	prove.Claim[twinned]{Name: "student t", Control: true, Cases: withTwin(generators.StudentSets()), Count: 8, Try: twinFigures(false)},
	prove.Claim[*generators.Set]{Name: "sparse", Control: true, Cases: generators.SparseSets(), Count: 8, Try: sparseTwin},
))

type twinned struct{ set, twin *generators.Set }

func (c twinned) String() string { return fmt.Sprint(c.set) }

func withTwin(sets *rapid.Generator[*generators.Set]) *rapid.Generator[twinned] {
	return rapid.Custom(func(t *rapid.T) twinned {
		set := sets.Draw(t, "set")
		return twinned{set, generators.Twins(set).Draw(t, "twin")}
	})
}

// classesOf numbers the labels of a generated set, whose classes follow one another.
func classesOf(s *generators.Set) (class []int, count int) {
	n, _ := s.X.Dims()
	class = make([]int, n)
	for i := 1; i < len(s.Labels); i++ {
		if class[i] = class[i-1]; s.Labels[i] != s.Labels[i-1] {
			class[i]++
		}
	}
	return class, class[n-1] + 1
}

// twinFigures gives a figure for each class. Their twins are independent, so the pool may count each.
func twinFigures(sameMoments bool) func(context.Context, twinned, *rand.Rand) ([]prove.Figure, error) {
	return func(_ context.Context, c twinned, _ *rand.Rand) (figures []prove.Figure, _ error) {
		class, count := classesOf(c.set)
		for a := range count {
			own, mean := moments.Centred(c.set.X.(*mat.Dense), class, a)
			twin, twinMean := moments.Centred(c.twin.X.(*mat.Dense), class, a)
			larger := (1 + math.Copysign(1, fourthPowers(own)-fourthPowers(twin))) / 2
			figures = append(figures, prove.Near("the chance of larger fourth powers", larger, 0.5, 0.2).Pooled())
			if sameMoments {
				gap := linalg.Mul(own.T(), own)
				size := mat.Norm(gap, 2)
				linalg.Gemm(-1, twin.T(), twin, 1, gap)
				figures = append(figures,
					prove.Near("the gap in mean", floats.Distance(mean, twinMean, 2), 0, rounding),
					prove.Near("the gap in covariance", mat.Norm(gap, 2)/size, 0, rounding))
			}
		}
		return figures, nil
	}
}

// sparseTwin takes a set's first rows, since a twin of unit rows is slow to draw.
func sparseTwin(ctx context.Context, s *generators.Set, rng *rand.Rand) ([]prove.Figure, error) {
	_, p := s.X.Dims()
	s = &generators.Set{X: s.X.(*mat.Dense).Slice(0, 50, 0, p)}
	twin, err := generators.Twin(rng, s)
	if err != nil {
		return nil, err
	}
	return twinFigures(false)(ctx, twinned{s, twin}, rng)
}

func fourthPowers(z *mat.Dense) float64 {
	squares := slices.Clone(z.RawMatrix().Data)
	floats.Mul(squares, squares)
	return floats.Dot(squares, squares)
}
