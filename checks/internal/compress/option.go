package compress

import (
	"cmp"
	"fmt"
	"math"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/stats"
)

const recallID, forecastID = "compress/recall", "compress/forecast"

// An option is a codec and a rescoring factor, with their recall on a corpus of so many rows.
// Bytes is 0 for the user's own codec, whose size is not known.
type option struct {
	codec, engines       string
	rescore, bytes, rows int
	recall               stats.Estimate
	forecast             bool
	// relevance says what the option costs in nDCG, if there are judgements.
	relevance string
}

func (o option) measure(queries int) check.Measure {
	m := finding.Measure(recallID, o.recall, check.Share, queries)
	m.Case, m.Codec, m.Rescore, m.CorpusRows, m.Bytes = fmt.Sprintf("%s x%d", o.codec, o.rescore), o.codec, o.rescore, o.rows, o.bytes
	m.Note = o.engines
	if o.forecast {
		m.ID, m.Case = forecastID, fmt.Sprintf("%s at %d", m.Case, o.rows)
	}
	return m
}

// cheaper orders options by their bytes, then by their rescoring, and then puts the better first.
func cheaper(a, b option) int {
	return cmp.Or(cmp.Compare(a.bytes, b.bytes), cmp.Compare(a.rescore, b.rescore), cmp.Compare(b.recall.Low, a.recall.Low))
}

// choose returns the cheapest option whose whole interval clears the minimum or, if none does, the one that comes nearest.
func choose(options []option, least float64) (best option, clears bool) {
	best = options[0]
	for _, o := range options[1:] {
		if cmp.Or(cmp.Compare(min(best.recall.Low, least), min(o.recall.Low, least)), cheaper(o, best)) < 0 {
			best = o
		}
	}
	return best, best.recall.Low >= least
}

func (o option) String() string {
	if o.rescore == 1 {
		return o.codec
	}
	return fmt.Sprintf("%s with --rescore %d", o.codec, o.rescore)
}

// remarks says which engines the option's recall holds for, and what it costs in relevance.
func (o option) remarks() string {
	scope := fmt.Sprintf("That holds for %s; other engines code rows in other ways.", o.engines)
	if o.engines == codec.AnyEngine {
		scope = "That holds for any engine that has the codec."
	}
	return display.Join(" ", scope, o.relevance)
}

// account gives the option's recall and size.
func (o option) account(k int) string {
	how, size := "", ""
	if o.forecast {
		how = "forecast "
	}
	if o.bytes > 0 {
		size = fmt.Sprintf(", in %s bytes a row (%s)", display.Count(o.bytes), display.Bytes(float64(o.bytes)*float64(o.rows)))
	}
	// The ends are rounded outwards, so that one which misses a minimum is not shown to meet it.
	return fmt.Sprintf("%srecall@%d %.1f%% [%.1f, %.1f] on %s rows%s", how, k, 100*o.recall.Value,
		math.Floor(1000*o.recall.Low)/10, math.Ceil(1000*o.recall.High)/10, display.Count(o.rows), size)
}
