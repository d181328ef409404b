package search

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/retrieval/queryfit"
	"example.com/embedverify/internal/rowcheck/diagnose"
)

const fitTolerance = 0.5

var _ = check.Register(check.Check{
	ID: "search/queries", Needs: check.NeedsQueries, Unit: check.Share, Tolerance: fitTolerance, Method: 1,
	Gate: check.Gate{Topic: check.Soundness, NeverMeant: true, Error: check.Rule{Absolute: true, Optional: true}},
	Doc: check.Doc{
		Claim: "The queries are sound, and come from the model that embedded the corpus.",
		Method: "Up to 400 distinct queries score up to 9,000 rows, each set less its mean, in the scale that gives the rows' columns about one variance. Queries of another space do no better than they would " +
			"with their coordinates scrambled, by random signs or a permutation (see search/unrelated-queries). Two statistics are set against that null: " +
			"the gain, which is the variance of a query's scores over an average direction's, and its best score, in standard deviations. " +
			"The error is the share that is lacking of a gain 40% over the null, or of a best score 0.4 over it; either will do. Where the corpus's own rows are under three times as far over it, a third of their excess is enough. " +
			"The interval is over the queries, and the scrambles. If those rows do little better than the null, the check is skipped. " +
			"The case \"mixed\" is the share of the queries that are from another space. Each is set against random directions, by its likelihood under the rows' covariance, its best whitened cosine, and its correlation with their mean. " +
			"Those that do no better are counted, less as many as the spread of the others would give; the lower bound is binomial. Where sound queries do little better either, a warning says so. " +
			"The error is 100% if a query is not finite, over 1% are zero, most are one vector, or they leave dimensions unused that every row uses. " +
			"With --query-ids and a baseline, the case \"moved\" is the share of the queries whose cosine with their earlier selves is under 0.999.",
		Tolerance: "50%: on dense public sets of 64 dimensions or more, sound queries lack under 10%, even with no row on their subject, and those of another model over 80%. " +
			"For \"mixed\" it is 10%, unless you give one: a real log has some queries that mean nothing. A change of prefix moves every query, and an edit of their texts a few.",
		Failure: "Searches return rows at random. A PASS says that the queries share a space with the corpus, not that they were embedded well: " +
			"a missing prefix shows only against a baseline, and a model tuned from the corpus's may pass.",
	},
	Run: checkQueries,
})

func checkQueries(ctx context.Context, p *check.Pass) error {
	q, err := prepared.Queries.Get(ctx, p)
	if err != nil {
		return err
	}
	rows, read, err := searchedSample(ctx, p, q.Dims)
	if err != nil {
		return err
	}
	if p.Input.Set == nil {
		prepared.Describe(p, "corpus", read)
	}
	if causes := faultsOf(q, rows); causes != nil {
		p.Report(check.Finding{Error: 1, Low: 1, High: 1, Advice: causes[0].Note, Causes: causes})
		return nil
	}
	queries := distinct(directionsOf(q.Vectors), p.Rand("queries"))
	m, err := fit(ctx, p, rows, queries)
	if why, ok := errors.AsType[check.Inapplicable](err); ok {
		p.Skip(string(why))
	} else if err != nil {
		return err
	} else {
		f := judgeFit(m, len(q.Rows), p.Tolerance)
		if p.Report(f); f.Low <= p.Tolerance {
			if err := checkMixture(p, rows, queries, len(q.Rows)); err != nil {
				return err
			}
		}
	}
	return checkMoves(p, q)
}

// fit judges whether the queries share a space with some rows.
func fit(ctx context.Context, p *check.Pass, rows, queries [][]float32) (queryfit.Fit, error) {
	if len(queries) < queryfit.MinQueries || len(rows) < queryfit.MinRows {
		return queryfit.Fit{}, check.Inapplicable(fmt.Sprintf("to tell the queries' model takes %d distinct queries and %d distinct rows, and there are %d and %d",
			queryfit.MinQueries, queryfit.MinRows, len(queries), len(rows)))
	}
	m, err := queryfit.Measure(ctx, rows, queries, p.Settings.Seed)
	if m.Blind {
		err = check.Inapplicable("the corpus's own rows score little better than scrambled ones, so it cannot show which model the queries are from; " +
			"it has too few rows or dimensions, or is random")
	}
	return m, err
}

func judgeFit(m queryfit.Fit, queries int, tolerance float64) check.Finding {
	gain, best, used := m.Lifts[queryfit.Gain], m.Lifts[queryfit.Best], len(m.Lifts[m.By].Given)
	seen := fmt.Sprintf("gain %.2f, and %.2f if scrambled; best score %.1f deviations, and %.1f", gain.Mean, gain.Null, best.Mean, best.Null)
	f := finding.Of(m.Shortfall, 0)
	f.Note, f.Plot = seen, plotOf(m)
	if f.Low <= tolerance {
		f.Advice = fmt.Sprintf("these %d queries cannot show whether they are from the corpus's model; about 50 usually do", used)
		if used >= 50 {
			f.Advice = "the queries fit the corpus less than sound ones do; some may be from another model, or all from a related one"
		}
		return f
	}
	f.Causes = []check.Cause{{
		Cause: string(diagnose.OtherSpace), Rows: queries,
		Note:   fmt.Sprintf("the %s queries score the corpus no better than they do scrambled", display.Count(queries)),
		Advice: "embed the queries with the corpus's model and version, and give them any projection that it was given",
	}}
	f.Advice = "the queries are not from the corpus's model"
	return f
}

func plotOf(m queryfit.Fit) *check.Plot {
	l := m.Lifts[m.By]
	low, high := min(slices.Min(l.Given), slices.Min(l.Scrambled)), max(slices.Max(l.Given), slices.Max(l.Scrambled))
	return &check.Plot{
		Title: "How the queries score the corpus", XLabel: [...]string{"gain", "best score, in standard deviations"}[m.By], YLabel: "density",
		Series: []check.Series{finding.Histogram("queries", check.Bars, l.Given, low, high), finding.Histogram("scrambled", check.Dashed, l.Scrambled, low, high)},
	}
}
