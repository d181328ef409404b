package health

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/rowcheck/diagnose"
	"example.com/embedverify/internal/rowcheck/nearcopy"
	"example.com/embedverify/internal/rowcheck/outlier"
	"example.com/embedverify/internal/stats"
)

const (
	mostCopies = 0.75
	// Another sample moves a share of copies by a few points. And if 30% of the rows are new, so are the partners of 30% of the old copies.
	copiesDrift, copiesByGrowth = 0.075, 0.3 / 0.7
)

var _ = check.Register(check.Check{
	ID: "health/near-copies", Method: 1, Unit: check.Share, Tolerance: mostCopies,
	Gate: check.Gate{
		Topic: check.Soundness,
		Error: check.Rule{Drift: copiesDrift / mostCopies, Proportion: copiesByGrowth, SameModel: true, Optional: true},
		// Rows that were embedded twice can hide in the error, among paraphrases or the share that chance gives.
		Measures: map[string]check.Rule{"close-copies": {
			Drift: copiesDrift, Proportion: copiesByGrowth, SameModel: true, Optional: true,
			Rose: "more rows are all but equal to another; look for inputs that were embedded twice",
		}},
	},
	Doc: check.Doc{
		Claim: "Most rows have no near-copy.",
		Method: "From 256 to 4,000 rows are looked up among all the rows, by the directions of their 32-dimensional projections. A row has a " +
			"near-copy if another is within 0.4 of the squared distance to its 20th neighbour, and within 0.1 of the mean squared " +
			"distance, which the rows of one topic seldom are; exact repeats count. The error is the share " +
			"that do, less the share that chance gives in as many dimensions as the rows fill near each other. The interval is binomial, over pairs of rows, " +
			"and reaches 20 rows lower, which one small cluster can hold. " +
			"The measure close-copies is the share with a copy within 0.04 of that squared distance, which few paraphrases are.",
		Tolerance: "75%: a sound set may hold paraphrases in pairs, and no public one passes half. " +
			"A baseline stops a rise of 7.5 points plus three sevenths of its own share, which is what growth by 30% can add, in the error or in close-copies.",
		Failure: "Inputs were given twice with small changes, or chunks overlap almost wholly. A PASS does not rule out loose paraphrases, " +
			"which a projection blurs, or groups of over 20 that are not exact.",
	},
	Run: checkNearCopies,
}, check.Detector{Stage: check.Alone, Detect: blameRepeats}, check.Detector{Stage: check.Alone, Detect: blameNearCopies})

// The check looks at about checkedPairs pairs of rows, and a diagnosis, which is rare, at a few seconds' worth.
const checkedPairs, blamedPairs = 16_000_000, 2_000_000_000

// fewestCopyDims is the least dimension in which most rows have no near-copy by chance.
const fewestCopyDims = 10

func checkNearCopies(ctx context.Context, p *check.Pass) error {
	s, err := usableSummary(ctx, p)
	if err != nil {
		return err
	}
	if s.Dims < fewestCopyDims || s.Records() < fewestRows {
		return check.Inapplicable(fmt.Sprintf("needs %d rows of %d dimensions; with fewer, rows are near each other by chance", fewestRows, fewestCopyDims))
	}
	copies, err := outlier.FindCopies(ctx, s.Sketches, checkedPairs)
	if err != nil {
		return err
	}
	// Which rows are near each other changes with the rest, so even a whole set is a sample; and copies come two at a time.
	shareOf := func(count int) stats.Estimate {
		return stats.Wilson(float64(count)/float64(len(copies.Probed)), (len(copies.Probed)+1)/2)
	}
	share := shareOf(copies.Count())
	p.Measure(finding.Measure("close-copies", shareOf(len(copies.Close)), check.Share, len(copies.Probed)))
	excess := share.Minus(copies.Chance)
	// The rows of one small cluster, such as a few outliers, are far closer than chance has it, and cannot be told from copies.
	excess.Low -= nearcopy.Neighbour / float64(s.Records())
	f := finding.Of(excess.Clip(0, 1), len(copies.Probed))
	f.Measured, f.Expected, f.Advice = &share.Value, &copies.Chance, diagnose.NearCopies.Advice()
	f.Note = fmt.Sprintf("%d of the %d rows that were looked up have a near-copy", copies.Count(), len(copies.Probed))
	p.Report(f)
	return nil
}

// blameNearCopies blames all but the first row of each group. It may look up only some rows, so the exact repeats among them all come first.
func blameNearCopies(ctx context.Context, p *check.Pass, d *diagnose.Diagnosis) error {
	s, err := usableSummary(ctx, p)
	if err != nil {
		return err
	}
	copies, err := outlier.FindCopies(ctx, s.Sketches, blamedPairs)
	if err != nil {
		return err
	}
	s.Sketches.Bring(slices.Sorted(slices.Values(copies.Of)))
	original := map[int]int{}
	for k, i := range copies.Probed {
		if copies.Of[k] != sketch.None && d.Copied(i, copies.Of[k]) {
			original[i] = copies.Of[k]
		}
	}
	rows := slices.Sorted(maps.Keys(original))
	// Enough new close copies to move their share past its drift are the night's damage, however many old paraphrases there are.
	if 2*float64(len(d.NewOrMoved(copies.Close))) > copiesDrift*float64(len(copies.Probed)) {
		rows = d.NewOrMoved(rows)
	}
	d.Add(diagnose.Finding{
		Cause: diagnose.NearCopies, Rows: d.Fresh(rows), What: "the vector is nearly that of another row",
		Detail: func(i int) string { return fmt.Sprint("nearly the vector of row ", s.Sketches.At(original[i]).Row) },
		Seen:   append(s.Sketches.Empties(func(*sketch.Entry) bool { return true }), copies.Probed...), Partial: "the others were too many to look up",
	})
	return nil
}
