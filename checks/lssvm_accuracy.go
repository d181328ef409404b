package checks

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/embedverify/internal/kernel"
	"example.com/embedverify/internal/lssvm"
	"example.com/embedverify/internal/stats"
)

var _ = register(Check{
	ID: "lssvm/accuracy",
	Doc: Doc{
		Claim: "A classifier trained on these rows reaches the accuracy that you require.",
		Method: "One LS-SVM for each class against the rest, with --gamma and --bandwidth; the highest score wins. Accuracy is leave-one-out. " +
			"Its interval is Wilson's, widened because the rows' verdicts share one training set. The error is the shortfall below " +
			"--min-accuracy. Without that flag there is no verdict, only the measures accuracy, balanced-accuracy and majority-rate.",
		Tolerance: "0, since the floor is yours.",
		Failure: "The labels cannot be read from the vectors as well as you asked. Check that labels and rows are in the same order. " +
			"Near-copies of a row, such as paraphrases, inflate any leave-one-out accuracy.",
	},
	Unit: Share,
	Run:  runAccuracy,
})

func runAccuracy(ctx context.Context, p *Pass) error {
	s, err := prepared.get(ctx, p)
	if err == nil && len(s.Names) < 2 {
		err = errNeedsClasses
	}
	if why, ok := errors.AsType[inapplicable](err); ok && p.Settings.MinAccuracy > 0 {
		return inputError{errors.New("--min-accuracy cannot be judged: " + string(why))}
	}
	if err != nil {
		return err
	}
	t, err := distances.get(ctx, p)
	if err != nil {
		return err
	}
	n := len(s.Rows)
	k := mat.NewDense(n, n, nil)
	kernel.RBF(k, t, p.Settings.Bandwidth)
	given, err := lssvm.LeaveOneOutAll(k, s.Class, len(s.Names), p.Settings.Gamma)
	if err != nil {
		return inputError{fmt.Errorf("%w; try a smaller --gamma", err)}
	}
	plain, balanced := classAccuracies(given, s.Class, s.Sizes)
	majority := float64(slices.Max(s.Sizes)) / float64(n)
	p.Measure(estimateMeasure("accuracy", plain, Share, n))
	p.Measure(estimateMeasure("balanced-accuracy", balanced, Share, n))
	p.Measure(Measure{ID: "majority-rate", Value: majority, Unit: Share, Rows: n})
	if floor := p.Settings.MinAccuracy; floor > 0 {
		f := estimateFinding(plain.Shortfall(floor), n)
		f.Measured, f.Expected = &plain.Value, &floor
		f.Note = fmt.Sprintf("balanced %.1f%%, majority rate %.1f%%", 100*balanced.Value, 100*majority)
		f.Advice = fmt.Sprintf("accuracy is %.1f%% against a floor of %.1f%%; try verify predict for a better --gamma or --bandwidth", 100*plain.Value, 100*floor)
		p.Report(f)
	}
	return nil
}

// classAccuracies returns the share of rows that were given their own class, and the mean of that share over classes.
func classAccuracies(given, class, sizes []int) (plain, balanced stats.Estimate) {
	right := make([]float64, len(sizes))
	for i, c := range class {
		if given[i] == c {
			right[c]++
		}
	}
	var total, mean, inverse float64
	for c, size := range sizes {
		total += right[c]
		mean += right[c] / float64(size*len(sizes))
		inverse += 1 / float64(size*len(sizes)*len(sizes))
	}
	return leaveOneOutShare(total/float64(len(class)), float64(len(class))), leaveOneOutShare(min(mean, 1), 1/inverse)
}

// leaveOneOutShare returns a leave-one-out accuracy on n rows with its interval.
// Each row is in the others' training set, which adds up to φ(z)²/n to the
// binomial variance, where z is the accuracy's probit.
func leaveOneOutShare(a, n float64) stats.Estimate {
	if a > 0 && a < 1 {
		n /= 1 + math.Pow(distuv.UnitNormal.Prob(distuv.UnitNormal.Quantile(a)), 2)/(a*(1-a))
	}
	return stats.Wilson(a, int(n))
}
