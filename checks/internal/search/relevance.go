package search

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/retrieval/relevance"
	"example.com/embedverify/internal/retrieval/search"
	"example.com/embedverify/internal/retrieval/topk"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID: "search/relevance", Needs: check.NeedsJudgements, Tolerance: 0.01,
	// The rule for nDCG compares nothing, but misses it in a run that has left out the judgements.
	Gate: check.Gate{Error: check.Rule{Absolute: true, Optional: true}, Measures: map[string]check.Rule{"search/ndcg": {Drift: 1, Yardsticks: []string{"reference"}}}},
	Doc: check.Doc{
		Claim: "Searches find the relevant rows as well as they did with the reference, or in the baseline.",
		Method: "Each judged query is searched exactly, and scored at k as trec_eval scores it: nDCG with the grades as gains, the reciprocal rank " +
			"of the first relevant row, and the share of the relevant rows that are found. A query that is zero or not finite scores 0. " +
			"The error is the fall in mean nDCG, paired by query, with Student's interval. A baseline's queries are compared if their judgements " +
			"are unchanged. With nothing to compare with, relevance is only measured. The case \"results\" is that of --results.",
		Tolerance: "0.01 of nDCG, a change that users hardly see. Two models of equal worth need some thousands of queries to pass, and a search that has not changed about 270.",
		Failure: "Users would find less of what they want; the note names the queries that lost most. " +
			"A row that nobody judged counts as not relevant, which favours the models whose results were judged.",
	},
	Run: checkRelevance,
})

// scored holds the scores of the judged queries, by their ids.
type scored map[string]relevance.Scores

func checkRelevance(ctx context.Context, p *check.Pass) error {
	c := p.Input.Search
	graded, err := prepared.Graded.Get(ctx, p)
	if err != nil {
		return err
	}
	t, err := prepared.Exact.Get(ctx, p)
	if err != nil {
		return err
	}
	if err := prepared.CheckJudged(p, graded, t.IDs, t.Corpus.Records); err != nil {
		return err
	}
	exact := score(c.Judgements, t, func(q int) []string { return rankingOf(p, t, q) })
	measure(p, "", "An exact search has", exact)
	searches := map[string]scored{"": exact}
	if c.Results != nil {
		r, err := returned.Get(ctx, p)
		if err != nil {
			return err
		}
		searches["results"] = score(c.Judgements, t, func(q int) []string { return r.ranking(t, q) })
		measure(p, "results", "The engine's results have", searches["results"])
	}
	if c.Reference != nil {
		was, err := searchReference(ctx, p, graded)
		if err != nil {
			return err
		}
		reference := score(c.Judgements, was, func(q int) []string { return rankingOf(p, was, q) })
		measure(p, "reference", "The reference has", reference)
		compare(p, "", "reference", exact.ndcg(), reference.ndcg(), inputsOf(t) == inputsOf(was))
	}
	return againstBaseline(p, searches, inputsOf(t))
}

// inputsOf is equal for two searches of the same vectors.
func inputsOf(t *search.Truth) string {
	return fmt.Sprintf("%016x%016x", t.Corpus.Fingerprint, t.Queries.Fingerprint)
}

// rankingOf returns the ids of a query's nearest rows. Those of one score are in trec_eval's order, the greatest id first.
func rankingOf(p *check.Pass, t *search.Truth, query int) (ids []string) {
	hits := slices.SortedStableFunc(slices.Values(t.Hits[query]), func(a, b topk.Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(t.ID(b.Row), t.ID(a.Row)))
	})
	for i, h := range hits[:t.K] {
		if ids = append(ids, t.ID(h.Row)); slices.Contains(ids[:i], ids[i]) {
			p.Warn("several rows have one id, as the chunks of a document may; each takes a place among the k, and only the first counts as relevant")
		}
	}
	return ids
}

func (r *replay) ranking(t *search.Truth, query int) (ids []string) {
	for _, h := range r.hits[t.Queries.Rows[query]] {
		if h.ID == "" {
			h.ID = t.ID(h.Row)
		}
		ids = append(ids, h.ID)
	}
	return ids
}

func score(judgements map[string]relevance.Grades, t *search.Truth, ranking func(query int) []string) scored {
	s := scored{}
	for q, id := range t.Queries.IDs {
		if grades := judgements[id]; grades != nil {
			s[id] = relevance.Score(grades, ranking(q), t.K)
		}
	}
	for _, id := range t.Queries.Unusable {
		if judgements[id] != nil {
			s[id] = relevance.Scores{}
		}
	}
	return s
}

func (s scored) ndcg() map[string]float64 {
	values := make(map[string]float64, len(s))
	for id, scores := range s {
		values[id] = scores.NDCG
	}
	return values
}

func measure(p *check.Pass, name, subject string, s scored) {
	var ndcg, reciprocal, recall []float64
	for _, id := range slices.Sorted(maps.Keys(s)) {
		ndcg, reciprocal, recall = append(ndcg, s[id].NDCG), append(reciprocal, s[id].ReciprocalRank), append(recall, s[id].Recall)
	}
	k := p.Settings.Search.WithDefaults().K
	record := func(id, what string, values []float64) stats.Estimate {
		e := stats.BoundedMean(values, 0, 1)
		m := finding.Measure(id, e, check.Plain, len(values))
		m.Case, m.Note = name, fmt.Sprintf("%s@%d", what, k)
		p.Measure(m)
		return e
	}
	e := record("search/ndcg", "nDCG", ndcg)
	mrr, found := record("search/mrr", "MRR", reciprocal), record("search/relevant-found", "recall", recall)
	p.Answer(fmt.Sprintf("%s nDCG@%d %.3f [%.3f, %.3f], MRR %.3f and recall %.3f, on %s judged queries.",
		subject, k, e.Value, e.Low, e.High, mrr.Value, found.Value, display.Count(len(s))))
}
