package theorems

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/internal/kernelml/lssvm"
)

var _ = check.Register(prove.Theorem("lssvm/machine",
	check.Doc{
		Claim: "The classifier that the checks train is the LS-SVM, and its leave-one-out scores are those of real refits.",
		Method: "The reference solves the LS-SVM's bordered system by elimination, and for each row that is left out solves it again " +
			"with the same ridge. It is compared with the trained classifier on new rows, with the leave-one-out scores, thresholds and " +
			"accuracies, and with the class that one classifier a class gives each row, when it is left out alone or with a group. The kernels are RBF and indefinite quadratic, at " +
			"the default γ = 1000 among others. Where the ridge dominates, scores come from quadrature, with no factorisation. " +
			"The controls have a ridge 5% too large, and keep the full classifier's intercept when a row is left out.",
		Tolerance: "1e-7 in a score of order 1, for rounding in a system whose condition number is under a million. " +
			"Quadrature promises 1% of the scores' spread, and every row on the right side of its threshold.",
		Failure: "The solver is wrong, and so is every accuracy that \"verify data\" reports.",
	},
	onKernel("training", 16, machineCases(1000, 1, 30), trainedScores),
	onKernel("leave-one-out", 16, machineCases(1000, 300), exactLeaveOneOut),
	onKernel("quadrature", 48, machineCases(1, 0.5, 2, 4, 8), quadratureLeaveOneOut),
	onKernel("many classes", 16, rapid.Map(machineCases(1000, 10, 1), withThirdClass), manyClasses),
))

// sameScore allows for rounding, which grows as the square of a score when a refit is nearly singular.
func sameScore(what string, got, want float64) prove.Figure {
	return prove.Near(what, got, want, 1e-7*(1+want*want))
}

func machineCases(gammas ...float64) *rapid.Generator[mixtureCase] {
	return rapid.Custom(func(t *rapid.T) mixtureCase {
		s := drawClasses(t, 8, 16, 32)
		s.n, s.share, s.gamma = drawFrom(t, "n", 24, 32), drawFrom(t, "c1", 0.25, 0.5, 0.625), drawFrom(t, "γ", gammas...)
		if s.bandwidth = drawFrom(t, "σ²", 1, 0, 2, 0.5); s.bandwidth == 0 {
			s.slope = drawFrom(t, "f′", 0.5, -1)
		}
		return s
	})
}

// onKernel makes a claim about a kernel matrix. An indefinite one may by chance
// make the system nearly singular, and such a case misses the premise.
func onKernel(name string, count int, cases *rapid.Generator[mixtureCase], try func(mixtureCase, *mat.Dense, []int) ([]prove.Figure, error)) prove.Claim[mixtureCase] {
	return prove.Claim[mixtureCase]{
		Name: name, Cases: cases, Count: count, Premise: "a condition number under a million",
		Try: func(_ context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
			set, err := s.sample(rng)
			if err != nil {
				return nil, err
			}
			k := set.squaredDistances()
			s.fillKernel(k, k)
			var system mat.Dense
			system.Add(k, mat.NewDiagDense(s.n, slices.Repeat([]float64{float64(s.n) / s.gamma}, s.n)))
			if mat.Cond(&system, 1) > 1e6 {
				return nil, nil
			}
			return try(s, k, set.class)
		},
	}
}

// trainedScores trains on all rows but the last, which it scores.
func trainedScores(s mixtureCase, k *mat.Dense, class []int) ([]prove.Figure, error) {
	n := s.n - 1
	classifier, err := lssvm.Train(mat.DenseCopyOf(k.Slice(0, n, 0, n)), lssvm.Signs(class[:n]), s.gamma)
	if err != nil {
		return nil, err
	}
	want, _, err := refit(k, oneAgainstRest(class), float64(n)/s.gamma, n)
	if err != nil {
		return nil, err
	}
	wrong, _, err := refit(k, oneAgainstRest(class), 1.05*float64(n)/s.gamma, n)
	if err != nil {
		return nil, err
	}
	f := sameScore("a score", classifier.Score(k.RawRowView(n)[:n]), want[1])
	return []prove.Figure{f, f.Control("a ridge 5% too large", wrong[1])}, nil
}

func exactLeaveOneOut(s mixtureCase, k *mat.Dense, class []int) ([]prove.Figure, error) {
	r, err := s.refitted(k, class)
	if err != nil {
		return nil, err
	}
	var figures []prove.Figure
	for i, score := range r.scores {
		f := sameScore("a score", score, r.want[i])
		figures = append(figures,
			f, f.Control("one intercept for all refits", r.want[i]-r.intercepts[i]+stat.Mean(r.intercepts, nil)),
			prove.Near("a threshold", r.thresholds[i], r.want[i]-r.margins[i], rounding),
		)
	}
	return append(figures, r.accuracyFigures()...), nil
}

func quadratureLeaveOneOut(s mixtureCase, k *mat.Dense, class []int) ([]prove.Figure, error) {
	r, err := s.refitted(k, class)
	if err != nil {
		return nil, err
	}
	gap := floats.Distance(r.scores, r.want, math.Inf(1)) / stat.StdDev(r.margins, nil)
	return append(r.accuracyFigures(), prove.Near("a score over their spread", gap, 0, 0.01)), nil
}

func withThirdClass(s mixtureCase) mixtureCase {
	s.third, s.share = true, 0
	return s
}

// manyClasses leaves out each row, and each group of rows a few places apart.
func manyClasses(s mixtureCase, k *mat.Dense, class []int) ([]prove.Figure, error) {
	const classes, spacing = 4, 7
	class[0], class[1], class[2] = 3, 3, 3 // a fourth class, too small to win often
	groups := make([][]int, spacing)
	for i := range class {
		groups[i%spacing] = append(groups[i%spacing], i)
	}
	single, err := lssvm.LeaveOneOutAll(k, class, classes, s.gamma)
	if err != nil {
		return nil, err
	}
	grouped, _, err := lssvm.LeaveGroupsOut(k, class, classes, s.gamma, groups)
	if err != nil {
		return nil, err
	}
	var figures []prove.Figure
	y, ridge := oneAgainstRest(class), float64(s.n)/s.gamma
	for i := range class {
		alone, _, err := refit(k, y, ridge, i)
		if err != nil {
			return nil, err
		}
		together, _, err := refit(k, y, ridge, i, groups[i%spacing]...)
		if err != nil {
			return nil, err
		}
		figures = append(figures,
			sameScore("the winning score", alone[single[i]], floats.Max(alone)),
			sameScore("the winning score without a group", together[grouped[i]], floats.Max(together)),
		)
	}
	return figures, nil
}
