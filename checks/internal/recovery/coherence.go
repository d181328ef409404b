package recovery

import (
	"context"
	"fmt"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/internal/sensing/rip"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/theory"
)

var _ = check.Register(check.Check{
	ID: "recovery/coherence", Needs: check.NeedsWords, Unit: check.Share, Tolerance: 0.01, Run: checkCoherence,
	Gate: check.Gate{Topic: check.Theory},
	Doc: check.Doc{
		Claim: "Each word of the corpus has a direction of its own.",
		Method: `Every pair of the corpus's words is compared. The error is the share of words whose cosine with an earlier one is within 1e-6 of ±1; it is exact.

The measure recovery/coherence is the largest absolute cosine, which is the restricted isometry constant δ2. For k the median number of distinct words in a document, δk cannot be computed. A search that starts from the closest pair gives recovery/rip-lower-bound, and (k − 1) × coherence gives recovery/rip-upper-bound. Recovery is guaranteed only if δ2k < 0.707.`,
		Tolerance: "1% of the words, which allows for a few spellings that were given one vector.",
		Failure:   "Words share vectors, as in a pruned or hashed table, and no method can tell them apart in a sum. A PASS does not mean that the table is near an isometry: trained tables never are, and many recover documents well all the same.",
	},
})

func checkCoherence(ctx context.Context, p *check.Pass) error {
	const same = 1 - 1e-6
	c, err := corpusOfWords.Get(ctx, p)
	if err != nil {
		return err
	}
	if len(c.Words) < 2 {
		return check.Inapplicable("the corpus has one word; pass more text with --docs")
	}
	vectors := c.Table
	if vectors == nil {
		vectors = c.Rademacher(p, c.Dims).draw(0)
	}
	pairs, err := rip.Closest(ctx, vectors, func(done, total int) { p.Progress("coherence", done, total) })
	if err != nil {
		return err
	}
	closest, k := rip.Coherence(pairs), max(2, c.medianLength())
	bound, _, err := rip.LowerBound(vectors, k, closest.First, closest.Second)
	if err != nil {
		return err
	}
	names := fmt.Sprintf("%q and %q", c.Words[closest.First], c.Words[closest.Second])
	p.Measure(check.Measure{ID: "recovery/coherence", Value: min(1, closest.Product), Note: names})
	p.Measure(check.Measure{ID: "recovery/rip-lower-bound", Value: bound, Note: fmt.Sprintf("δ%d is at least this, by a search from %s", k, names)})
	p.Measure(check.Measure{ID: "recovery/rip-upper-bound", Value: theory.CoherenceBound(k, closest.Product), Note: fmt.Sprintf("δ%d is at most this, by the coherence", k)})

	repeats := len(slices.DeleteFunc(pairs, func(pair rip.Pair) bool { return pair.Product < same }))
	share := float64(repeats) / float64(len(c.Words))
	f := finding.Of(stats.Around(share, 0), 0)
	f.Measured = &share
	f.Advice = fmt.Sprintf("%d of %d words have another's direction, such as %s; try a table that is not pruned, or more dimensions", repeats, len(c.Words), names)
	p.Report(f)
	return nil
}

// medianLength returns the median number of distinct words in a document. It
// stops at 64, since the search for a bound costs its fourth power.
func (c *Corpus) medianLength() int {
	lengths := make([]int, len(c.documents))
	for i, document := range c.documents {
		lengths[i] = len(slices.Compact(slices.Sorted(slices.Values(document))))
	}
	slices.Sort(lengths)
	return min(64, lengths[len(lengths)/2])
}
