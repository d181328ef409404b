package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/retrieval/index"
	"example.com/embedverify/internal/retrieval/index/audit"
)

const (
	indexRecallID = "search/recall"
	// usualIndexRecall is the minimum if the user gives none.
	usualIndexRecall = 0.9
)

var _ = check.Register(check.Check{
	ID:    "search/index",
	Needs: check.NeedsIndex,
	Unit:  check.Share,
	Gate: check.Gate{Floor: true, Measures: map[string]check.Rule{
		indexRecallID: {Drift: 0.01, Fell: "the index loses more neighbours, as it does when it grows or its rows are replaced; widen its search, or build it again"},
	}},
	Doc: check.Doc{
		Claim: "The index returns the true nearest rows as often as --min-recall asks, which is 90% by default.",
		Method: "Each query is searched exactly, and by the index at its stored settings: a FAISS or Chroma index as its engine would search it, " +
			"and PostgreSQL by the server. Recall is the share of the true k nearest that the index returns, with its interval over the queries, " +
			"and the error is its shortfall. Wider searches then find the least width that would do. Each lost neighbour is traced to a cause: " +
			"no link leads to it, a dead row took its place, the index's metric or its codes rank it too low, or the search did not come upon it. " +
			"Lists are called untrained if fresh ones, from k-means, double the odds of finding a neighbour in as many rows.",
		Tolerance: "None: the whole interval must clear the minimum. Against a baseline, a recall is worse if it falls by over a point, and clear of the old interval.",
		Failure: "Searches miss rows that they should return, and the cause says why. A PASS is for queries like these and for the stored settings: " +
			"an application that sets another width, or adds a filter, has another recall.",
	},
	Run: auditIndex,
})

func auditIndex(ctx context.Context, p *check.Pass) error {
	x, err := indexed.Get(ctx, p)
	if err != nil {
		return err
	}
	t, err := prepared.Exact.Get(ctx, p)
	if err != nil {
		return err
	}
	asked := p.Settings.Search.MinRecall
	a := audited{Info: x.Info(), truth: t, minimum: cmp.Or(asked, usualIndexRecall)}
	a.Report, err = (&audit.Audit{Index: x, Corpus: p.Input.Search.Rows, Truth: t, Minimum: a.minimum, Seed: p.Settings.Seed,
		Progress: func(width, done, total int) {
			p.Progress(display.Join(" at ", "asking the index", a.at(width)), done, total)
		},
	}).Run(ctx)
	switch {
	case errors.Is(err, errors.ErrUnsupported) && a.Own && asked == 0:
		p.Warn("the index was not checked: " + err.Error())
		p.Skip("the index is of a kind that is not searched; give what it returns as --results")
		return nil
	case err != nil:
		return check.BadInput(err)
	}
	if _, served := x.(index.Server); served {
		a.warnOfServer(p)
	}
	m := finding.Measure(indexRecallID, a.Recall, check.Share, a.Queries)
	m.Case, m.Note = fmt.Sprintf("k=%d", t.K), a.title()
	p.Measure(m)
	p.Answer(a.answer())
	if a.CosineChanges != nil {
		p.Warn(fmt.Sprintf("the index ranks by the inner product, and its rows have unequal norms: the cosine would change %s of the %d nearest; "+
			"if the model is meant for the cosine, normalise the rows, or give --metric cosine to judge the index by it", indexShare(*a.CosineChanges), t.K))
	}
	f := finding.Of(a.Recall.Shortfall(a.minimum), 0)
	f.Measured, f.Expected, f.Plot, f.Causes = &a.Recall.Value, &a.minimum, a.plot(), a.causes()
	f.Note, f.Advice, f.DefaultMinimum = a.note(x), a.advice(), asked == 0
	p.Report(f)
	return nil
}

func (a audited) warnOfServer(p *check.Pass) {
	if a.Bypassed {
		p.Warn(fmt.Sprintf("the server's plan does not use the index (%s) but scans the table, as it does while that is small or a filter is narrow; "+
			"this recall is the scan's, and says nothing of the index", a.Kind))
	}
	if a.Metric != string(a.truth.Metric) {
		p.Warn(fmt.Sprintf("the server was asked by %s, for which it has an index; a query by %s would scan the table", a.Metric, a.truth.Metric))
	}
	if a.truth.Queries.HeldOut {
		p.Warn("a server cannot leave a query's own row out of its index, and that row leads the search to its neighbours, so this recall is optimistic")
	}
}

func (a audited) plot() *check.Plot {
	if len(a.Curve) < 2 {
		return nil
	}
	curve := check.Series{Name: "recall"}
	for _, p := range a.Curve {
		curve.X, curve.Y = append(curve.X, float64(max(p.Width, 1))), append(curve.Y, p.Recall.Value)
		curve.Low, curve.High = append(curve.Low, p.Recall.Low), append(curve.High, p.Recall.High)
	}
	return &check.Plot{Title: "Recall by the width of the search", XLabel: a.Setting, YLabel: fmt.Sprintf("recall@%d", a.truth.K), LogX: true, Series: []check.Series{
		curve,
		{Name: "as stored", Mark: check.Points, X: []float64{float64(max(a.Point.Width, 1))}, Y: []float64{a.Recall.Value}},
		{Name: "minimum", Mark: check.Dashed, X: []float64{curve.X[0], curve.X[len(curve.X)-1]}, Y: []float64{a.minimum, a.minimum}},
	}}
}
