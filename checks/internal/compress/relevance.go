package compress

import (
	"context"
	"fmt"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/retrieval/relevance"
	"example.com/embedverify/internal/stats"
)

const ndcgID, ndcgLostID = "compress/ndcg", "compress/ndcg-lost"

// A grader scores rankings against the judgements. It keeps the ids of the judged rows alone.
type grader struct {
	grades []relevance.Grades // by query; nil where there are none
	judged map[string]bool
	// ids holds the first row and the judged ones that were seen, by position. HasIDs is false if those are only positions.
	ids    map[int]string
	hasIDs bool
	exact  []float64
}

func newGrader(ctx context.Context, p *check.Pass) (*grader, error) {
	grades, err := prepared.Graded.Get(ctx, p)
	g := &grader{grades: grades, judged: map[string]bool{}, ids: map[int]string{}}
	for _, byRow := range grades {
		for id := range byRow {
			g.judged[id] = true
		}
	}
	return g, err
}

// name names a row by its position.
func (g *grader) name(position int, id string) int {
	g.hasIDs = g.hasIDs || id != ""
	if id == "" {
		id = strconv.Itoa(position)
	}
	if g.judged[id] || len(g.ids) == 0 {
		g.ids[position] = id
	}
	return position
}

// start sees that the judgements are of this corpus, and measures the exact search.
func (g *grader) start(p *check.Pass, s *study) error {
	var ids map[int]string
	if g.hasIDs {
		ids = g.ids
	}
	if err := prepared.CheckJudged(p, g.grades, ids, s.Corpus.Records); err != nil {
		return err
	}
	g.exact = g.ndcg(s.Truth(), s.K)
	m := finding.Measure(ndcgID, stats.BoundedMean(g.exact, 0, 1), "", len(g.exact))
	m.Case, m.Note = "exact", fmt.Sprintf("nDCG@%d with no codec", s.K)
	p.Measure(m)
	return nil
}

// ndcg returns that of each judged query.
func (g *grader) ndcg(rankings [][]int, k int) (scores []float64) {
	for query, rows := range rankings {
		if g.grades[query] == nil {
			continue
		}
		ids := make([]string, len(rows))
		for i, row := range rows {
			ids[i] = g.ids[row]
		}
		scores = append(scores, relevance.Score(g.grades[query], ids, k).NDCG)
	}
	return scores
}

// cost measures the nDCG that an option loses, paired by query, and returns it as a sentence.
func (g *grader) cost(p *check.Pass, o option, rankings [][]int, k int) string {
	lost := stats.BoundedMean(floats.SubTo(make([]float64, len(g.exact)), g.exact, g.ndcg(rankings, k)), -1, 1)
	m := o.measure(len(g.exact))
	m.ID, m.Unit, m.Value, m.Low, m.High = ndcgLostID, "", lost.Value, &lost.Low, &lost.High
	p.Measure(m)
	return fmt.Sprintf("On the rows given it loses %.3f [%.3f, %.3f] of an nDCG@%d of %.3f.", lost.Value, lost.Low, lost.High, k, floats.Sum(g.exact)/float64(len(g.exact)))
}
