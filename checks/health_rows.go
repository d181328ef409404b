package checks

import (
	"context"
	"fmt"
	"strings"

	"example.com/embedverify/internal/census"
)

var _ = register(Check{
	ID: "health/finite", Unit: Share, Tolerance: 0,
	Doc: Doc{
		Claim:     "Every row is a vector of finite numbers.",
		Method:    "The share of rows that are null or hold a NaN or an infinity. Every row of the input is counted, so the figure is exact.",
		Tolerance: "None is allowed: one such row spoils any mean, index or model that it enters.",
		Failure:   "A model overflowed, a zero vector was normalised, or a request failed and left a gap. The other checks leave these rows out.",
	},
	Run: countRows("null or not finite", "look for float16 overflow, a zero vector that was normalised, or a failed request",
		func(s *census.Summary) census.Offenders { return s.NonFinite }),
})

var _ = register(Check{
	ID: "health/zero-rows", Unit: Share, Tolerance: 0.01,
	Doc: Doc{
		Claim:     "Hardly any row is all zeros.",
		Method:    "The share of rows whose every value is 0. Every row of the input is counted, so the figure is exact.",
		Tolerance: "1%: a real corpus has a few empty texts, or texts with no known word.",
		Failure:   "Inputs were empty, or part of an array was allocated and never filled. The other checks leave these rows out.",
	},
	Run: countRows("all zeros", "look for empty inputs, or a batch that was never written",
		func(s *census.Summary) census.Offenders { return s.Zero }),
})

var _ = register(Check{
	ID: "health/duplicates", Unit: Share, Tolerance: 0.05,
	Doc: Doc{
		Claim: "Few rows repeat an earlier row exactly.",
		Method: "The share of rows that equal an earlier one in every value, whatever their labels, found by a 64-bit hash over every row of " +
			"the input. Rows that are zero or not finite are counted by their own checks, not here.",
		Tolerance: "5%: real sets hold up to 3% of repeated texts.",
		Failure: "Inputs were repeated or cut to a common prefix, a shard was given twice, or one fallback vector stands for many inputs. " +
			"The other checks keep the first of each. A PASS says nothing of rows that are nearly equal.",
	},
	Run: countRows("repeats of an earlier row", "look for repeated inputs, a shard given twice, or a fallback vector",
		func(s *census.Summary) census.Offenders { return s.Repeats }),
})

// countRows returns the check whose error is the share of rows with some fault.
func countRows(fault, advice string, of func(*census.Summary) census.Offenders) func(context.Context, *Pass) error {
	return func(ctx context.Context, p *Pass) error {
		set, err := censused.get(ctx, p)
		if err != nil {
			return err
		}
		s := set.Census
		found := of(s)
		share := float64(found.Count) / float64(s.Records())
		f := Finding{Measured: &share, Error: share, Low: share, High: share, Rows: s.Records()}
		if found.Count > 0 {
			var first []string
			for _, row := range found.First {
				first = append(first, s.Locate(row))
			}
			if found.Count > len(first) {
				first = append(first, "…")
			}
			f.Note = fmt.Sprintf("%s: %d of %d rows (counting from 0, row %s)", fault, found.Count, s.Records(), strings.Join(first, ", "))
			if share > p.Tolerance {
				f.Note += "; " + advice
			}
		}
		p.Report(f)
		return nil
	}
}
