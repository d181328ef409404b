package recovery

import (
	"context"
	"fmt"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID: "recovery/documents", Needs: check.NeedsWords, Unit: check.Share, Tolerance: 0.05, Run: checkDocumentRecovery,
	Gate: check.Gate{Topic: check.Theory, Measures: map[string]check.Rule{"recovery/exact": recovered, "recovery/f1": recovered}},
	Doc: check.Doc{
		Claim: "A document's words can be read back from the sum of their vectors at least as often as from random vectors.",
		Method: `The columns of A are the unit vectors of the corpus's words, and x counts a document's words. The solver sees only A and b = Ax. Basis pursuit finds

    the least ‖x‖₁ with Ax = b

and proves it least by a dual certificate. The answer is rounded and clipped at 0. Measured is the share of documents that come back exactly, and expected that share for Rademacher vectors of the same size, on the same documents. The error is any shortfall, with an interval from the paired differences. The documents are dealt to 25 draws of the Rademacher vectors, and the interval includes the variance between the draws.

For rademacher:DIM, expected is what the phase transition predicts, and the error is two-sided. Where both shares are under 2%, the check is skipped. A document on which the solver does not converge counts neither way.`,
		Tolerance: "5 points, a little over the paired interval's half-width for two equally good tables at 500 documents. For rademacher:DIM it is 10 points, since the formula is for basis pursuit on large Gaussian matrices.",
		Failure:   "The table keeps less of a document than random vectors would: many words share a direction, or the vectors fill few of their dimensions. Matching pursuit fails on sound tables too, as it is misled by correlated words. A failed recovery proves nothing about privacy: a solver that knows the language does better.",
	},
})

// recovered allows twice the drift of an accuracy, since a share of whole documents is the more sensitive figure.
var recovered = check.Rule{
	Drift: 0.02, Yardsticks: []string{baselineCase},
	Fell: "fewer words can be read back; look for fewer dimensions, coarser rounding, or longer documents",
}

// baselineReadBack is how the sampled documents fare under Rademacher vectors.
var baselineReadBack = &check.Shared[ReadBack]{Compute: func(ctx context.Context, p *check.Pass) (ReadBack, error) {
	c, s, err := CorpusAndBags(ctx, p)
	if err != nil {
		return ReadBack{}, err
	}
	return s.Read(ctx, p, "documents, Rademacher", c.Rademacher(p, c.Dims), true)
}}

func CorpusAndBags(ctx context.Context, p *check.Pass) (*Corpus, Bags, error) {
	c, err := corpusOfWords.Get(ctx, p)
	if err != nil {
		return nil, nil, err
	}
	s, err := sampledBags.Get(ctx, p)
	return c, s, err
}

func checkDocumentRecovery(ctx context.Context, p *check.Pass) error {
	c, s, err := CorpusAndBags(ctx, p)
	if err != nil {
		return err
	}
	method := Solver(p.Settings.Solver)
	t, err := newPairedScores(ctx, p, s, method.NonNegative, func(words Vectors, measureCase string) (_ Scores, err error) {
		var r ReadBack
		if c.Table != nil && measureCase != baselineCase {
			r, err = s.Read(ctx, p, "documents", words, true)
		} else {
			r, err = baselineReadBack.Get(ctx, p)
		}
		if err == nil {
			r.measure(p, "recovery/", measureCase)
		}
		return r.Exact, err
	})
	if err != nil {
		return err
	}
	t.allowPrediction(p)
	f, err := t.finding()
	if err != nil {
		return err
	}
	f.Note += "; a failed recovery proves nothing about privacy"
	f.Advice = fmt.Sprintf("%.0f%% of documents came back, against %.0f%%", 100**f.Measured, 100**f.Expected)
	switch {
	case t.predicted && method.Greedy:
		f.Advice += "; the prediction is for basis pursuit, so try --solver bp"
	case method.Greedy:
		f.Advice += "; matching pursuit is misled by correlated words, so try --solver bp"
	case !t.predicted && f.Error > p.Tolerance:
		f.Advice += "; see recovery/coherence for words that share a direction"
	}
	f.Plot = s.plotByLength("Documents recovered exactly", t)
	p.Report(f)
	return nil
}

// lengthGroups sorts the documents by their number of distinct words, into
// about ten groups. Documents of one length are never parted.
func (s Bags) lengthGroups() (groups [][]int) {
	length := func(i int) int { return len(s[0].bags[i].Index) }
	order := make([]int, s.size())
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return length(a) - length(b) })
	for from, end := 0, 1; end <= len(order); end++ {
		if end == len(order) || 12*(end-from) >= len(order) && length(order[end]) != length(order[end-1]) {
			groups, from = append(groups, order[from:end]), end
		}
	}
	return groups
}

func (s Bags) plotByLength(title string, t pairedScores) *check.Plot {
	measured, expected := check.Series{Name: "table"}, check.Series{Name: "Rademacher"}
	if t.predicted {
		measured.Name, expected = expected.Name, check.Series{Name: "predicted", Mark: check.Dashed}
	}
	for _, group := range s.lengthGroups() {
		var length float64
		var a, b []float64
		for _, i := range group {
			length += float64(len(s[0].bags[i].Index)) / float64(len(group))
			a, b = append(a, t.measured.values[i]), append(b, t.expected.values[i])
		}
		ExtendShares(&measured, length, DocumentShare(a))
		ExtendShares(&expected, length, DocumentShare(b))
	}
	return &check.Plot{Title: title, XLabel: "distinct words", YLabel: "share", Series: []check.Series{measured, expected}}
}

// ExtendShares adds a point to a series, with its interval unless it is a prediction.
func ExtendShares(s *check.Series, x float64, e stats.Estimate) {
	s.X, s.Y = append(s.X, x), append(s.Y, e.Value)
	if s.Mark != check.Dashed {
		s.Low, s.High = append(s.Low, e.Low), append(s.High, e.High)
	}
}
