package health

import (
	"context"
	"fmt"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/rowcheck/diagnose"
	"example.com/embedverify/internal/rowcheck/outlier"
)

var _ = check.Register(check.Check{
	ID: "health/lengths", Unit: check.Share, Tolerance: 0,
	Gate: check.Gate{Topic: check.Soundness, Error: check.Rule{Rows: check.Counted}},
	Doc: check.Doc{
		Claim: "No row has a norm that is out of order for its set.",
		Method: "The share of rows, over the whole input, that are odd in one of two ways. A set has equal norms if three quarters of its rows are " +
			"within 0.5% of one norm, or a tenth are that close to 1, with hardly any just outside; a row is then odd if it is 5% off. In any set, " +
			"rows are odd if they are over 30 times the median norm and 10 times the next norm down, or over 100 times where some reach 1,000.",
		Tolerance: "None is allowed: one such row tops every search by dot product. Rounding to eight bits changes a norm by under 0.5%, " +
			"and in public sets that are not normalised the longest row is at most 3.2 times the median.",
		Failure: "Some rows were normalised and others were not, or a few overflowed. Rows that dwarf the rest are left out of the other checks. " +
			"A PASS on a set of varied norms does not rule out a factor of ten: drift/rows sees that.",
	},
	Run: checkLengths,
}, check.Detector{Stage: check.Alone, Certain: true, Detect: blameLengths})

func checkLengths(ctx context.Context, p *check.Pass) error {
	s, err := usableSummary(ctx, p)
	if err != nil {
		return err
	}
	fit := outlier.FitNorms(s.Sketches)
	odd := fit.OddIn(s.Sketches)
	f := counted(s, oddLengths(fit), odd)
	f.Advice = diagnose.Lengths.Advice()
	if len(odd) == 0 && fit.Equal {
		f.Note = fmt.Sprintf("every row is within 5%% of the norm %.3g", fit.Usual)
	} else if len(odd) == 0 {
		f.Note = "the norms vary, so only a row 30 times the median would count"
	}
	p.Report(f)
	return nil
}

func oddLengths(fit outlier.Norms) string {
	if fit.Equal {
		return fmt.Sprintf("a norm other than the %.3g of the rest", fit.Usual)
	}
	return fmt.Sprintf("a norm of %.3g times the median or more", fit.Dwarfing/fit.Usual)
}

func blameLengths(ctx context.Context, p *check.Pass, d *diagnose.Diagnosis) error {
	s, err := usableSummary(ctx, p)
	if err != nil {
		return err
	}
	fit := outlier.FitNorms(s.Sketches)
	d.Add(diagnose.Finding{
		Cause: diagnose.Lengths, Rows: slices.DeleteFunc(fit.OddIn(s.Sketches), d.Turned), What: "the vector has " + oddLengths(fit),
		Detail: func(i int) string {
			return fmt.Sprintf("norm %.4g, where %.4g is usual", s.Sketches.At(i).Norm, fit.Usual)
		},
	})
	return nil
}
