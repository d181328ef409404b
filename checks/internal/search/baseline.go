package search

import (
	"fmt"
	"maps"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/retrieval/relevance"
)

// keptScores is what a report holds of a search, for a later run to be paired with.
type keptScores struct {
	Inputs string `json:"inputs"`
	// NDCG holds each query's, by a hash of its id and its judgements, so that no id is stored, and one that is judged anew is not paired.
	NDCG map[string]float64 `json:"ndcg"`
}

// judgedKey returns a query's key in [keptScores].
func judgedKey(id string, grades relevance.Grades) string {
	text := fmt.Appendf(nil, "%q", id)
	for _, row := range slices.Sorted(maps.Keys(grades)) {
		if grades[row] > 0 {
			text = fmt.Appendf(text, "%q%d", row, grades[row])
		}
	}
	return keyOf(string(text))
}

// againstBaseline keeps the scores of some searches, by their cases, and compares each with its earlier self.
func againstBaseline(p *check.Pass, searches map[string]scored, inputs string) error {
	var earlier map[string]keptScores
	if _, err := p.Earlier(&earlier); err != nil {
		return err
	}
	kept := map[string]keptScores{}
	for _, name := range slices.Sorted(maps.Keys(searches)) {
		now, was := searches[name].ndcg(), map[string]float64{}
		kept[name] = keptScores{Inputs: inputs, NDCG: map[string]float64{}}
		for id, ndcg := range now {
			key := judgedKey(id, p.Input.Search.Judgements[id])
			kept[name].NDCG[key] = ndcg
			if before, both := earlier[name].NDCG[key]; both {
				was[id] = before
			}
		}
		switch {
		case earlier[name].NDCG == nil:
			if p.Input.Earlier != nil {
				p.Warn(display.Join(" of the ", "the relevance", name) + " is not compared with the baseline, which has none; make a new baseline")
			}
		case len(was) == 0:
			return check.Unmet("the baseline has none of these queries with these judgements; make a new baseline")
		default:
			if len(was) < len(now) {
				p.Warn(fmt.Sprintf("%s of the %s judged queries are new or judged anew, and are not compared with the baseline", display.Count(len(now)-len(was)), display.Count(len(now))))
			}
			compare(p, name, "baseline", now, was, inputs == earlier[name].Inputs)
		}
	}
	p.Keep(kept)
	return nil
}
