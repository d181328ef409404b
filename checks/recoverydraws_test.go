package checks_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/internal/stats/seed"
)

var (
	drawRuns   = flag.Int("draws.runs", 12, "how many runs TestIntervalsIncludeTheDraw judges, and how many more give the truth")
	drawCommon = flag.Int("draws.common", 3, "how many words its documents have in common, up to 4")
)

// templated returns documents that have some words in common, as those made from
// a template do, and up to three of 150 others. The first of those gives the label.
func templated(run int) *checks.Words {
	rng, w := seed.Rand(1, "templated", run), &checks.Words{Rademacher: 13 + 3**drawCommon}
	for range 250 {
		class := rng.IntN(2)
		text := append(strings.Fields("a b c d")[:*drawCommon], fmt.Sprint("w", 2*rng.IntN(15)+class))
		for range rng.IntN(3) {
			text = append(text, fmt.Sprint("w", rng.IntN(150)))
		}
		w.Documents = append(w.Documents, generators.Document{Label: fmt.Sprint(class), Text: strings.Join(text, " ")})
	}
	return w
}

// drawnShares returns the measures of some runs, each with its own documents and seed.
func drawnShares(t *testing.T, first int) map[string][]stats.Estimate {
	shares := map[string][]stats.Estimate{}
	for run := first; run < first+*drawRuns; run++ {
		out := runWords(t, "*", checks.Settings{Seed: uint64(run)}, templated(run))
		for _, id := range []string{"exact", "f1", "hyperplane-share", "signals-exact", "accuracy"} {
			m := wordsMeasure(t, out, id)
			shares[id] = append(shares[id], stats.Estimate{Value: m.Value, Low: *m.Low, High: *m.High})
		}
	}
	return shares
}

// The truth is the mean of other runs.
func TestIntervalsIncludeTheDraw(t *testing.T) {
	shares, others, misses := drawnShares(t, 1), drawnShares(t, 1+*drawRuns), 0
	for _, id := range slices.Sorted(maps.Keys(shares)) {
		truth := 0.0
		for _, e := range others[id] {
			truth += e.Value / float64(*drawRuns)
		}
		covered := len(slices.DeleteFunc(shares[id], func(e stats.Estimate) bool { return truth < e.Low || truth > e.High }))
		t.Logf("%s covers %.3f in %d of %d", id, truth, covered, *drawRuns)
		misses += *drawRuns - covered
	}
	// One unlucky run can miss on the three measures of documents at once.
	if allowed := 3 + len(shares)**drawRuns/40; misses > allowed {
		t.Errorf("%d intervals miss, against %d", misses, allowed)
	}
}

func TestTheCostOfIgnoringOrder(t *testing.T) {
	for want, second := range map[float64]string{0.5: "man bites dog", 0: "cat bites man"} {
		w, rng := &checks.Words{Rademacher: 8}, seed.Rand(1, "order")
		for i := range 400 {
			text := fmt.Sprintf("and %s and w%d", []string{"dog bites man", second}[i%2], rng.IntN(20))
			w.Documents = append(w.Documents, generators.Document{Label: fmt.Sprint(i % 2), Text: text})
		}
		if m := wordsMeasure(t, runWords(t, "accuracy", checks.Settings{NGrams: 2}, w), "order-cost"); *m.Low > want || *m.High < want || *m.High-*m.Low > 0.3 {
			t.Errorf("%q: the cost is %.3f [%.3f, %.3f], want %g", second, m.Value, *m.Low, *m.High, want)
		}
	}
}
