package search

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/stats"
)

// mostNamed is how many of the queries that lost most are named.
const mostNamed = 5

// compare judges the fall in nDCG from an earlier search, over the queries that both have. The search is "" for the exact one.
// Two searches of the same inputs would agree on any other query too.
func compare(p *check.Pass, search, earlier string, now, was map[string]float64, sameInputs bool) {
	ids := slices.DeleteFunc(slices.Sorted(maps.Keys(now)), func(id string) bool { _, both := was[id]; return !both })
	slices.SortStableFunc(ids, func(a, b string) int { return cmp.Compare(now[a]-was[a], now[b]-was[b]) })
	var changes []float64
	var lost []string
	mean, before, worse, better := 0.0, 0.0, 0, 0
	for _, id := range ids {
		changes, mean, before = append(changes, now[id]-was[id]), mean+now[id]/float64(len(ids)), before+was[id]/float64(len(ids))
		if now[id] > was[id] {
			better++
		} else if now[id] < was[id] {
			if worse++; worse <= mostNamed {
				lost = append(lost, fmt.Sprintf("%q (%.2f to %.2f)", display.Shorten(id, 40), was[id], now[id]))
			}
		}
	}
	change := stats.BoundedMean(changes, -1, 1)
	if sameInputs && worse+better == 0 {
		change = stats.Estimate{}
	}
	f := finding.Of(change.Shortfall(0), 0)
	f.Case, f.Measured, f.Expected = display.Join(" ", search, earlier), &mean, &before
	f.Note = fmt.Sprintf("%s of %s queries are worse, and %s better", display.Count(worse), display.Count(len(ids)), display.Count(better))
	if worse > 0 {
		f.Note += "; those that lost most are " + strings.Join(lost, ", ")
	}
	if f.Low <= p.Tolerance {
		f.Advice = "more judged queries would narrow the interval"
	}
	f.Plot = &check.Plot{
		Title: "Change in nDCG from the " + earlier, XLabel: "change in a query's nDCG", YLabel: "density",
		Series: []check.Series{finding.Histogram("queries", check.Bars, changes, -1.025, 1.025)},
	}
	p.Report(f)
	p.Answer(whichIsBetter(search, earlier, change, len(ids), worse+better == 0))
}

func whichIsBetter(search, earlier string, change stats.Estimate, queries int, same bool) string {
	this := "this search"
	if search != "" {
		this = "the engine's search"
	}
	verdict := fmt.Sprintf("These queries cannot tell %s from the %s's", this, earlier)
	switch {
	case same:
		return fmt.Sprintf("In %s, each of %s queries has the nDCG that it has in the %s.", this, display.Count(queries), earlier)
	case change.Low > 0:
		verdict = fmt.Sprintf("Relevance is better in %s than in the %s", this, earlier)
	case change.High < 0:
		verdict = fmt.Sprintf("Relevance is worse in %s than in the %s", this, earlier)
	}
	return fmt.Sprintf("%s: nDCG changes by %+.3f [%+.3f, %+.3f], paired by query.", verdict, change.Value, change.Low, change.High)
}
