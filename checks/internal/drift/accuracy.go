package drift

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/lssvm"
	"example.com/embedverify/internal/kernelml/prep"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID:        "drift/accuracy",
	Needs:     check.NeedsReference,
	Unit:      check.Share,
	Tolerance: 0.02,
	Method:    1,
	Gate:      check.Gate{Topic: check.Soundness},
	Doc: check.Doc{
		Claim: "A classifier is as accurate on the new vectors as on the reference.",
		Method: "The classifier of lssvm/accuracy is scored on both embeddings of the same rows, leaving out the same groups: those of --groups, or else " +
			"the reference's near-copies. The error is the accuracy lost; a gain counts as 0. Only rows that one gets right and the other wrong " +
			"enter the interval (Bonett and Price's, for paired shares, widened for the shared training rows and for the groups), " +
			"which makes it far tighter than a baseline's.",
		Tolerance: "Two points is a loss that a team would act on, and a thousand rows can rule it out when little has changed.",
		Failure:   "The new vectors hold less of what separates these classes. A PASS speaks for these labels only: an easy task survives heavy damage.",
	},
	Run: driftAccuracy,
}, geometry...)

func driftAccuracy(ctx context.Context, p *check.Pass) error {
	rows, err := driftRows.Get(ctx, p)
	if err != nil {
		return err
	}
	pair, err := aligned.Get(ctx, p)
	if err != nil {
		return err
	}
	labels := either(pair.set.Labels, pair.ref.Labels)
	if labels == nil {
		return check.Inapplicable("needs labels; give --labels")
	}
	rows, class, names := driftClasses(rows, labels)
	if len(names) < 2 {
		return check.Inapplicable(fmt.Sprintf("needs two classes of %d rows or more", prep.MinClass))
	}
	d, err := driftBetween(ctx, p, rows)
	if err != nil {
		return err
	}
	groups := prepared.GroupRows(p.Settings, either(pair.set.Groups, pair.ref.Groups), rows, class, d.before)
	if err := groups.Testable(p, class, names); err != nil {
		return err
	}
	var grouped, single [2][]float64 // which rows are right, before and after
	for side, t := range []*mat.Dense{d.before, d.after} {
		if err := ctx.Err(); err != nil {
			return err
		}
		kernel.RBF(t, t, p.Settings.Bandwidth)
		withGroup, alone, err := lssvm.LeaveGroupsOut(t, class, len(names), p.Settings.Gamma, groups.Groups)
		if err != nil {
			return err
		}
		grouped[side], single[side] = hits(withGroup, class), hits(alone, class)
	}
	f := accuracyLost(grouped[0], grouped[1], groups.Groups)
	f.Note = groups.Explain(p, "drift/accuracy: the new accuracy", *f.Measured, stat.Mean(single[1], nil))
	p.Report(f)
	return nil
}

// either returns the set's tags, or else the reference's.
func either(set, reference []string) []string {
	if set == nil {
		return reference
	}
	return set
}

// hits returns 1 for each row that was given its own class, and 0 for the others.
func hits(given, class []int) []float64 {
	right := make([]float64, len(class))
	for i, c := range class {
		if given[i] == c {
			right[i] = 1
		}
	}
	return right
}

func accuracyLost(before, after []float64, groups stats.Groups) check.Finding {
	n := len(before)
	loss := floats.SubTo(make([]float64, n), before, after)
	lost, gained := floats.Count(func(v float64) bool { return v > 0 }, loss), floats.Count(func(v float64) bool { return v < 0 }, loss)
	f := finding.Of(pairedLoss(lost, gained, n, groups.DesignEffect(loss)).Clip(0, 1), n)
	f.Measured, f.Expected = new(stat.Mean(after, nil)), new(stat.Mean(before, nil))
	f.Advice = fmt.Sprintf("%d rows went from right to wrong, and %d from wrong to right; try more bits or dimensions", lost, gained)
	return f
}

// driftClasses keeps the rows whose class is large enough, and numbers the classes.
func driftClasses(rows []int, labels []string) (kept, class []int, names []string) {
	sizes, number := map[string]int{}, map[string]int{}
	for _, i := range rows {
		sizes[labels[i]]++
	}
	for _, i := range rows {
		if name := labels[i]; name != "" && sizes[name] >= prep.MinClass {
			if _, ok := number[name]; !ok {
				number[name], names = len(names), append(names, name)
			}
			kept, class = append(kept, i), append(class, number[name])
		}
	}
	return kept, class, names
}

// pairedLoss returns (lost − gained)/n, with the 99% interval of Bonett and Price (2012).
// Each row is also in the others' training set, which adds up to 2/π of the
// variance again to a leave-one-out accuracy. Each count is divided by the design effect.
func pairedLoss(lost, gained, n int, effect float64) stats.Estimate {
	m := float64(n)/effect + 2
	down, up := (float64(lost)/effect+1)/m, (float64(gained)/effect+1)/m
	e := stats.Around(down-up, stats.Z99*math.Sqrt((1+2/math.Pi)*(down+up-(down-up)*(down-up))/m))
	value := float64(lost-gained) / float64(n)
	return stats.Estimate{Value: value, Low: min(e.Low, value), High: max(e.High, value)}
}
