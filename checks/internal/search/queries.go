package search

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/queryfit"
	"example.com/embedverify/internal/retrieval/search"
	"example.com/embedverify/internal/rowcheck/diagnose"
)

const fitTolerance = 0.5

var _ = check.Register(check.Check{
	ID: "search/queries", Needs: check.NeedsQueries, Unit: check.Share, Tolerance: fitTolerance,
	Gate: check.Gate{Topic: check.Soundness, Error: check.Rule{Absolute: true, Optional: true}},
	Doc: check.Doc{
		Claim: "The queries are sound, and come from the model that embedded the corpus.",
		Method: "Up to 400 distinct queries score up to 9,000 rows, each set less its mean. Queries of another space do no better than they would " +
			"with their coordinates scrambled, by random signs or a permutation (see search/unrelated-queries). Two statistics are set against that null: " +
			"the gain, which is the variance of a query's scores over an average direction's, and its best score, in standard deviations. " +
			"The error is the share that is lacking of a gain 40% over the null, or of a best score 0.4 over it; either will do. " +
			"The interval is over the queries, and the scrambles. If held-out rows of the corpus do little better, the check is skipped. " +
			"The error is 100% if a query is not finite, over 1% are zero, most are one vector, or they leave dimensions unused that every row uses. " +
			"With --query-ids and a baseline, the case \"moved\" is the share of the queries whose cosine with their earlier selves is under 0.998.",
		Tolerance: "50%: on public sets, sound queries lack nothing, even with no row on their subject, and those of another model lack over 70%. " +
			"A change of prefix moves every query, and an edit of their texts a few.",
		Failure: "Searches return rows at random. A PASS says that the queries share a space with the corpus, not that they were embedded well: " +
			"a missing prefix shows only against a baseline, and a model tuned from the corpus's, or a minority of queries from another, may pass.",
	},
	Run: checkQueries,
})

func checkQueries(ctx context.Context, p *check.Pass) error {
	q, err := prepared.Queries.Get(ctx, p)
	if err != nil {
		return err
	}
	rows, read, err := sampleOf(ctx, p, p.Input.Searched().Rows, q.Dims)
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
	m, err := fit(ctx, p, rows, q)
	if why, ok := errors.AsType[check.Inapplicable](err); ok {
		p.Skip(string(why))
	} else if err != nil {
		return err
	} else {
		p.Report(judgeFit(m, len(q.Rows), p.Tolerance))
	}
	return nil
}

// sampleOf returns distinct rows of unit norm, in random order.
func sampleOf(ctx context.Context, p *check.Pass, corpus generators.Source, dims int) ([][]float32, search.Read, error) {
	plan, err := codec.NewPlan(nil, dims, codec.Metric(p.Settings.Search.WithDefaults().Metric), 0)
	if err != nil {
		return nil, search.Read{}, check.BadInput(err)
	}
	job := &search.Job{Plan: plan, Folds: 1, Seed: p.Settings.Seed, Progress: p.Settings.Progress}
	s, origin, err := job.Survey(ctx, corpus)
	if err != nil {
		return nil, search.Read{}, check.BadInput(err)
	}
	var rows [][]float32
	for _, row := range s.Sample.Rows {
		if normalize(row.Values) {
			rows = append(rows, row.Values)
		}
	}
	return rows, search.Read{Counts: s.Counts, Origin: origin, Dims: dims}, nil
}

// normalize gives x unit norm, and reports false if it is zero.
func normalize(x []float32) bool {
	norm := f32.Norm(x)
	for j := 0; j < len(x) && norm > 0; j++ {
		x[j] = float32(float64(x[j]) / norm)
	}
	return norm > 0
}

// fit judges whether the queries share a space with some rows.
func fit(ctx context.Context, p *check.Pass, rows [][]float32, q *search.Named) (queryfit.Fit, error) {
	queries := distinct(directionsOf(q), p.Rand("queries"))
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

// directionsOf returns the queries at unit norm. One that is zero is nil.
func directionsOf(q *search.Named) [][]float32 {
	units := make([][]float32, q.Vectors.Rows)
	for i := range units {
		if x := slices.Clone(q.Vectors.Row(i)); normalize(x) {
			units[i] = x
		}
	}
	return units
}

// distinct draws as many queries as are scored. A repeated one is no new evidence.
func distinct(units [][]float32, rng *rand.Rand) (drawn [][]float32) {
	for _, i := range rng.Perm(len(units)) {
		same := func(other []float32) bool { return f32.FastSquaredDistance(other, units[i]) < rounding*rounding }
		if units[i] != nil && !slices.ContainsFunc(drawn, same) {
			if drawn = append(drawn, units[i]); len(drawn) == queryfit.MaxQueries {
				break
			}
		}
	}
	return drawn
}

func plotOf(m queryfit.Fit) *check.Plot {
	l := m.Lifts[m.By]
	low, high := min(slices.Min(l.Given), slices.Min(l.Scrambled)), max(slices.Max(l.Given), slices.Max(l.Scrambled))
	return &check.Plot{
		Title: "How the queries score the corpus", XLabel: [...]string{"gain", "best score, in standard deviations"}[m.By], YLabel: "density",
		Series: []check.Series{finding.Histogram("queries", check.Bars, l.Given, low, high), finding.Histogram("scrambled", check.Dashed, l.Scrambled, low, high)},
	}
}
