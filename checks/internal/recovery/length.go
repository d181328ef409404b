package recovery

import (
	"context"
	"fmt"
	"math"
	"sort"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID: "recovery/length", Needs: check.NeedsWords, Unit: check.Share, Tolerance: 0.10, Run: checkRecoveryByLength,
	Gate: check.Gate{Topic: check.Theory},
	Doc: check.Doc{
		Claim: "With random vectors, documents stop coming back at the length where the phase transition says they will.",
		Method: `The formula of recovery/transition gives each document a chance of recovery from Rademacher vectors of the table's size. The documents are sorted into about ten groups by their number of distinct words, and recovered minus predicted is summed from the shortest up. The error is the largest such sum, as a share of all documents. Its interval is that of the maximum of a random walk, widened for the draws of the vectors.

The measure recovery/dimension-95 is the least dimension at which the predicted share reaches 95%. It is for random vectors; a table with a lead in recovery/documents needs fewer.`,
		Tolerance: "10 points. The formula is for large Gaussian matrices, and asks for up to two or three dimensions too many for Rademacher ones (see recovery/transition).",
		Failure:   "The formula does not describe this corpus at this dimension, so do not rely on recovery/dimension-95. It says nothing of the table itself.",
	},
})

func checkRecoveryByLength(ctx context.Context, p *check.Pass) error {
	c, s, err := CorpusAndBags(ctx, p)
	if err != nil {
		return err
	}
	method := Solver(p.Settings.Solver)
	chances := s.Predicted(method.NonNegative)
	p.Measure(dimensionFor95(s, chances))
	if method.Greedy {
		return check.Inapplicable("the transition is that of basis pursuit; pass --solver bp or bp+")
	}
	r, err := baselineReadBack.Get(ctx, p)
	if err != nil {
		return err
	}
	t := pairedScores{measured: r.Exact, expected: Scores{values: chances(c.Dims)}, predicted: true}
	f, err := t.finding()
	if err != nil {
		return err
	}
	gap := t.largestRunningGap(s.lengthGroups())
	f.Error, f.Low, f.High = gap.Value, gap.Low, gap.High
	f.Note = "Rademacher vectors against the predicted transition"
	f.Advice = fmt.Sprintf("the formula is out by %.0f points here, so recovery/dimension-95 is only a guide", 100*gap.Value)
	f.Plot = s.plotByLength("Recovery and the predicted transition", t)
	p.Report(f)
	return nil
}

func (t pairedScores) largestRunningGap(groups [][]int) stats.Estimate {
	// The largest excursion of a random walk passes this many of its final
	// standard deviations once in 100. The pseudo-documents are those of documentMean.
	const reach, pseudo = 2.807, stats.Z99 * stats.Z99 / 2
	gaps := t.measured.minus(t.expected)
	var sum, largest, squares, unsolved float64
	for _, group := range groups {
		for _, i := range group {
			if gap := gaps.values[i]; math.IsNaN(gap) {
				unsolved++
			} else {
				sum, squares = sum+gap, squares+gap*gap
			}
		}
		largest = max(largest, math.Abs(sum))
	}
	n := float64(len(gaps.values))
	return gaps.widen(stats.Around(largest/n, (reach*math.Sqrt(squares+pseudo)+unsolved)/n)).Clip(0, 1)
}

// dimensionFor95 returns the least dimension that is predicted to recover 95% of
// the documents. Its interval is for the sampling of their lengths, and one
// dimension wider at each end, since the value is rounded to a whole one.
func dimensionFor95(s Bags, chances func(dims int) []float64) check.Measure {
	most := 0 // at which every block of A is invertible
	for _, block := range s {
		most = max(most, len(block.grams))
	}
	least := func(end func(stats.Estimate) float64) float64 {
		return float64(1 + sort.Search(most-1, func(i int) bool { return end(documentMean(chances(i+1), 0)) >= 0.95 }))
	}
	m := finding.Measure("recovery/dimension-95", stats.Estimate{
		Value: least(func(e stats.Estimate) float64 { return e.Value }),
		Low:   max(1, least(func(e stats.Estimate) float64 { return e.High })-1),
		High:  least(func(e stats.Estimate) float64 { return e.Low }) + 1,
	}, check.Plain, s.size())
	m.Note = "predicted for basis pursuit on random vectors"
	if len(s) > 1 {
		m.Note += ", for each length of n-gram"
	}
	return m
}
