package drift

import (
	"context"
	"fmt"
	"slices"

	"example.com/embedverify/checks/internal/causes"
	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/internal/rowcheck/diagnose"
	"example.com/embedverify/internal/rowcheck/outlier"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID: "drift/new-rows", Needs: check.NeedsIDs, Unit: check.Share, Tolerance: 0.10,
	Gate: check.Gate{Topic: check.Soundness, SameModel: true, Error: check.Rule{Absolute: true}},
	Doc: check.Doc{
		Claim: "The rows with new ids could come from the model that gave the others.",
		Method: "The share of the new rows that break a habit of the rows that have not moved. A row does so if it is 3 times the longest or a third of the shortest, " +
			"has length 1 where they do not, ends in zeros that they fill, or is no closer to any of them than a random vector is. The last is tested, " +
			"by reading the input again, only if many projections lie outside the others' cone, and counts only if it holds for most of those. " +
			"A handful of odd texts is no habit, so the share is taken of 100 rows at the least.",
		Tolerance: "10%: a night's new rows come from one run, so a wrong model or a missed step spoils most of them; a new subject in a public set gives none.",
		Failure: "The new rows were embedded by another model or without a step, or are on a subject that shares nothing with the rest. " +
			"A PASS does not rule out ten bad rows, a new version of the same model, or a second model among rows that lie in no cone, as centred ones do.",
	},
	Run: checkNewRows,
})

var _ = causes.Register(causes.Alone, blameNewRows, "drift/new-rows")

func checkNewRows(ctx context.Context, p *check.Pass) error {
	n, err := newcomersOf(ctx, p)
	if err != nil {
		return err
	}
	odd := slices.Compact(slices.Sorted(slices.Values(slices.Concat(n.long, n.cut, n.alien))))
	odd = slices.DeleteFunc(odd, func(i int) bool { return !n.IsNew(i) })
	f := finding.Of(stats.Around(float64(len(odd))/float64(max(fewestNew, len(n.known))), 0), len(n.known))
	f.Note = fmt.Sprintf("%d of %d new rows are unlike those shared with %s", len(odd), len(n.known), n.name)
	if f.Measured = new(f.Error); n.unseen != "" && f.Error <= p.Tolerance {
		return check.Inapplicable("many new rows point away from the others, but could not be looked at, since " + n.unseen)
	}
	p.Report(f)
	return nil
}

func blameNewRows(ctx context.Context, p *check.Pass, d *diagnose.Docket) error {
	n, err := newcomersOf(ctx, p)
	if err != nil {
		return err
	}
	d.Bring(diagnose.Cut(n.Now, n.cut))
	d.Alien(n.alien)
	// If most of the new rows are far out of range, those that are just out of it have the same fault.
	if 2*len(slices.DeleteFunc(slices.Clone(n.long), func(i int) bool { return !n.IsNew(i) })) > len(n.known) {
		n.long = slices.DeleteFunc(outlier.Where(n.Now, n.habits.OutOfRange), func(i int) bool { return !n.IsNew(i) && !n.habits.OddLength(n.Now.At(i)) })
		n.long = n.unjudged(n.long)
	}
	d.Bring(diagnose.Charge{
		Cause: diagnose.Lengths, Rows: n.long,
		What:   fmt.Sprintf("the id is new, and the length is outside the %.3g to %.3g of the earlier rows", n.habits.Shortest, n.habits.Longest),
		Detail: func(i int) string { return fmt.Sprintf("length %.4g", n.Now.At(i).Length) },
	})
	return nil
}
