package health

import (
	"context"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/rowcheck/diagnose"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID: "health/dead-dims", Unit: check.Share, Tolerance: 0.20,
	// Any death counts, since the interval allows for the columns that may die of their own accord.
	Gate: check.Gate{Topic: check.Soundness, Error: check.Rule{Drift: -1, SameModel: true, Optional: true}},
	Doc: check.Doc{
		Claim: "Nearly every dimension varies from row to row.",
		Method: "The share of columns whose deviation, over all the usable rows, is under a millionth of the median column's. " +
			"The interval reaches up to take in those that rounding or turnover could kill: columns that under 1% of the sample, or ten rows, use, and those " +
			"with under 2% of the median deviation. Rows that are mostly zeros, as counts of words are, leave columns unused by nature, and are not judged.",
		Tolerance: "20%: public sets have at most two dead columns, and features after a ReLU may have more; padding 768 dimensions to 1,024 kills 25%. " +
			"A baseline stops the death of any column that was well alive.",
		Failure: "A smaller model was padded to the index's width, or part of each row was never written. A PASS says nothing of columns that died in some rows only.",
	},
	Run: checkDeadDims,
}, check.Detector{Stage: check.WholeSet, Detect: blameDeadDims})

func checkDeadDims(ctx context.Context, p *check.Pass) error {
	set, err := denseSample(ctx, p)
	if err != nil {
		return err
	}
	s := set.Summary
	dead := s.DeadColumns()
	share := float64(len(dead)) / float64(s.Dims)
	f := check.Finding{Measured: &share, Error: share, Low: share, High: frail(set), Rows: s.Usable, Advice: diagnose.DeadDims.Advice()}
	if len(dead) > 0 {
		f.Note = diagnose.Dead(dead)
	}
	p.Report(f)
	return nil
}

const (
	// Rounding may kill a column with under faintShare of the median deviation, and turnover one that under rareShare of the rows, or fewestUsers, use.
	faintShare, rareShare, fewestUsers = 0.02, 0.01, 10
)

// frail returns the share of the columns that are dead, or nearly so.
func frail(set *generators.Set) float64 {
	s, users := set.Summary, make([]int, set.Summary.Dims)
	for _, row := range (summary.Table{X: set.X}).Rows {
		for j, v := range row.Values {
			if v != 0 {
				users[j]++
			}
		}
	}
	for _, j := range s.DeadColumns() {
		users[j] = 0
	}
	count, faint := 0, faintShare*faintShare*stats.Median(slices.Clone(s.Variance))
	for j, n := range users {
		if n <= max(fewestUsers, int(rareShare*float64(len(s.Index)))) || s.Variance[j] < faint {
			count++
		}
	}
	return float64(count) / float64(s.Dims)
}

func blameDeadDims(ctx context.Context, p *check.Pass, d *diagnose.Diagnosis) error {
	set, err := denseSample(ctx, p)
	if err != nil {
		return err
	}
	if s := set.Summary; s.Sketches.Dead > 0 {
		d.Add(diagnose.Finding{Cause: diagnose.DeadDims, Rows: s.Sketches.Directed(), What: diagnose.Dead(s.DeadColumns())})
	}
	return nil
}
