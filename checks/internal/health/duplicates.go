package health

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/rowcheck/diagnose"
)

var _ = check.Register(check.Check{
	ID: "health/duplicates", Unit: check.Share, Tolerance: 0.05,
	Gate: check.Gate{Topic: check.Soundness, Error: check.Rule{Rows: check.Counted}},
	Doc: check.Doc{
		Claim: "Few rows repeat an earlier row exactly.",
		Method: "The share of rows that equal an earlier one in every value, whatever their labels, found by a 64-bit hash over every row of " +
			"the input. Rows that are zero or not finite are counted by their own checks, not here.",
		Tolerance: "5%: real sets hold up to 3% of repeated texts.",
		Failure: "Inputs were repeated or cut to a common prefix, a shard was given twice, or one fallback vector stands for many inputs. " +
			"The other checks keep the first of each. A PASS says nothing of rows that are nearly equal.",
	},
	Run: countRows("repeats of an earlier row", "look for repeated inputs, a shard given twice, or a fallback vector",
		func(s *summary.Summary) summary.Offenders { return s.Repeats }),
}, check.Detector{Stage: check.Alone, Detect: blameRepeats})

// blameRepeats blames all but one row of each vector.
func blameRepeats(ctx context.Context, p *check.Pass, d *diagnose.Diagnosis) error {
	s, err := usableSummary(ctx, p)
	if err != nil || s.Repeats.Count == 0 {
		return err
	}
	original := map[int]int{}
	for _, equal := range s.Equals() {
		first := equal[0]
		for _, i := range equal {
			if d.Copied(first, i) {
				first = i
			}
		}
		for _, i := range slices.DeleteFunc(equal, func(i int) bool { return i == first }) {
			original[i] = int(s.Sketches.At(first).Row)
		}
	}
	d.Add(diagnose.Finding{
		Cause: diagnose.NearCopies, Rows: d.Fresh(slices.Sorted(maps.Keys(original))), What: "the vector is exactly that of another row",
		Detail: func(i int) string { return fmt.Sprint("the vector of row ", original[i]) },
	})
	return nil
}
