package gaussian

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/lssvm"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID: "lssvm/accuracy",
	Gate: check.Gate{
		Topic: check.Soundness, Floor: true,
		// One point is about the least that teams choose between models on.
		Measures: map[string]check.Rule{
			"accuracy":          {Drift: 0.01, Rows: check.LearningCurve, Fell: "check that rows and labels still line up, and what was cut or rounded"},
			"balanced-accuracy": {Drift: 0.01, Rows: check.LearningCurve, Fell: "this weighs each class alike"},
		},
	},
	Doc: check.Doc{
		Claim: "A classifier trained on these rows reaches the accuracy that you require.",
		Method: "One LS-SVM for each class against the rest, with --gamma and --bandwidth; the highest score wins. Each row is scored by " +
			"classifiers trained without its group: its near-copies, or the rows that --groups joins it with. With --groups none, that is " +
			"leave-one-out. The interval is Wilson's, widened because the rows' verdicts share one training set, and by the design effect " +
			"of the groups. With under ten wrong rows, the upper limit is that of Clopper and Pearson. " +
			"Without --groups, the vectors cannot say whether new rows will fall into the same clusters. If leaving out single rows, or " +
			"looser clusters, gives an accuracy outside the interval, the interval spans that too. The error is the shortfall below --min-accuracy. Without that flag there is no verdict, only the measures " +
			"accuracy, balanced-accuracy and majority-rate.",
		Tolerance: "0, since the floor is yours.",
		Failure: "The labels cannot be read from the vectors as well as you asked. Check that labels and rows are in the same order. " +
			"Related rows that are not near-copies, such as the chapters of one book, still inflate the accuracy unless --groups joins them.",
	},
	Unit: check.Share,
	Run:  runAccuracy,
})

func runAccuracy(ctx context.Context, p *check.Pass) error {
	s, err := prepared.All.Get(ctx, p)
	if err == nil && len(s.Names) < 2 {
		err = prepared.ErrNeedsClasses
	}
	if errors.As(err, new(check.Inapplicable)) && p.Settings.MinAccuracy > 0 {
		return check.BadInput(errors.New("a minimum accuracy needs labels of two classes, each with 20 usable rows or more"))
	}
	if err != nil {
		return err
	}
	groups, err := prepared.Groups.Get(ctx, p)
	if err != nil {
		return err
	}
	if err := groups.Testable(p, s.Class, s.Names); err != nil {
		return err
	}
	t, err := prepared.AllDistances.Get(ctx, p)
	if err != nil {
		return err
	}
	n := len(s.Rows)
	k := lssvm.Scratch{Dense: linalg.New(n, n)}
	k.Refill = func() { kernel.LowerRBF(k.Dense, t, p.Settings.Bandwidth) }
	k.Refill()
	given, err := lssvm.LeaveOut(k, s.Class, len(s.Names), p.Settings.Gamma, groups.Groups, groups.Clusters)
	if err != nil {
		return check.BadInput(fmt.Errorf("%w; try a smaller --gamma", err))
	}
	single, _ := classAccuracies(given[0], s.Class, s.Sizes, nil)
	plain, balanced := classAccuracies(given[1], s.Class, s.Sizes, groups.Groups)
	clustered, _ := classAccuracies(given[2], s.Class, s.Sizes, groups.Clusters)
	plain, spans := groups.Span(plain, single, clustered)
	majority := float64(slices.Max(s.Sizes)) / float64(n)
	accuracy, byClass := finding.Measure("accuracy", plain, check.Share, n), finding.Measure("balanced-accuracy", balanced, check.Share, n)
	accuracy.Note = groups.Explain(p, "accuracy", plain.Value, single.Value)
	if spans {
		prepared.AskForGroups(p, "accuracy", single.Value, clustered.Value)
		// A baseline needs one interval that is narrow enough to show a fall.
		byClass.Note = "its interval takes only near-copies for groups"
	}
	p.Measure(accuracy)
	p.Measure(byClass)
	p.Measure(check.Measure{ID: "majority-rate", Value: majority, Unit: check.Share, Rows: n})
	if floor := p.Settings.MinAccuracy; floor > 0 {
		f := finding.Of(plain.Shortfall(floor), n)
		f.Measured, f.Expected = &plain.Value, &floor
		f.Note = fmt.Sprintf("balanced %.1f%%, majority rate %.1f%%", 100*balanced.Value, 100*majority)
		f.Advice = fmt.Sprintf("accuracy is %.1f%% against a floor of %.1f%%; try verify predict for a better --gamma or --bandwidth", 100*plain.Value, 100*floor)
		p.Report(f)
	}
	return nil
}

// classAccuracies returns the share of rows that were given their own class, and the mean of that share over classes.
func classAccuracies(given, class, sizes []int, groups stats.Groups) (plain, balanced stats.Estimate) {
	n, hits, right := float64(len(class)), make([]float64, len(class)), make([]float64, len(sizes))
	for i, c := range class {
		if given[i] == c {
			hits[i] = 1
			right[c]++
		}
	}
	var mean, inverse float64
	for c, size := range sizes {
		mean += right[c] / float64(size*len(sizes))
		inverse += 1 / float64(size*len(sizes)*len(sizes))
	}
	weighted := make([]float64, len(class)) // each row's part in the error of the balanced accuracy
	for i, c := range class {
		weighted[i] = (hits[i] - right[c]/float64(sizes[c])) / float64(sizes[c])
	}
	return stats.LeaveOneOutShare(floats.Sum(right)/n, n/groups.DesignEffect(hits)),
		stats.LeaveOneOutShare(min(mean, 1), 1/inverse/groups.DesignEffect(weighted))
}
