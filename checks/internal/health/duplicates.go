package health

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/rowcheck/diagnose"
	"example.com/embedverify/internal/rowcheck/outlier"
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

// blameRepeats charges all but one row of each vector. Rows with one length and one sketch are equal.
func blameRepeats(ctx context.Context, p *check.Pass, d *diagnose.Docket) error {
	s, err := directed(ctx, p)
	if err != nil {
		return err
	}
	l, original := s.Ledger, map[int]int{}
	rows := outlier.Where(l, (*sketch.Entry).Directed)
	order := func(i, j int) int {
		return cmp.Or(cmp.Compare(l.At(i).Length, l.At(j).Length), slices.Compare(l.At(i).Sketch[:], l.At(j).Sketch[:]))
	}
	slices.SortFunc(rows, func(i, j int) int {
		if c := order(i, j); c != 0 || i == j {
			return c
		} else if d.Copied(i, j) {
			return 1
		}
		return -1
	})
	for k, first := 1, rows[0]; k < len(rows); k++ {
		if order(first, rows[k]) == 0 {
			original[rows[k]] = first
		} else {
			first = rows[k]
		}
	}
	d.Bring(diagnose.Charge{
		Cause: diagnose.NearCopies, Rows: d.Fresh(slices.Sorted(maps.Keys(original))), What: "the vector is exactly that of another row",
		Detail: func(i int) string { return fmt.Sprint("the vector of row ", original[i]) },
	})
	return nil
}
