package search

import (
	"fmt"
	"math"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/retrieval/queryfit"
	"example.com/embedverify/internal/rowcheck/diagnose"
	"example.com/embedverify/internal/stats"
)

const (
	// mostForeign is the share of the queries that may be from another space, as for new rows. A real log has some that mean nothing.
	mostForeign = 0.10
	// That share is taken of fewestShared queries or more, since one or two are no pattern.
	fewestShared = 25
)

// checkMixture looks for queries of another space among sound ones. Those given are drawn from a total.
func checkMixture(p *check.Pass, rows, queries [][]float32, total int) error {
	tolerance, n := p.ToleranceOr(mostForeign), float64(max(len(queries), fewestShared))
	m, err := queryfit.Unmix(rows, queryfit.Batch{Vectors: queries, Harmless: tolerance * n}, p.Settings.Seed)
	if err != nil {
		return err
	}
	share := stats.Estimate{Value: m.Foreign.Value / n, Low: m.Foreign.Low / n, High: m.Foreign.High / n}
	if len(queries) < queryfit.MaxQueries {
		total = len(queries) // The others are repeats.
	}
	share.Low = min(share.Low, stats.SampledShare(int(m.Foreign.Low), len(queries), total).Low)
	seen := fmt.Sprintf("%s of %s distinct queries fit the corpus no better than a random direction", display.Count(m.Poor), display.Count(len(queries)))
	if share.Value <= tolerance && tolerance < share.High {
		p.Warn("the queries are judged only as a whole, so some may be from another model: " + seen + ", but here sound ones may not either")
		return nil
	}
	f := finding.Of(share, 0)
	f.Case, f.Tolerance = "mixed", tolerance
	if m.Poor > 0 {
		f.Note = seen
	}
	f.Advice = "some of the queries may be from another model, or mean nothing to this one"
	if f.Low > tolerance {
		foreign := m.Foreign.High / float64(len(queries))
		f.Causes = []check.Cause{{
			Cause: string(diagnose.OtherSpace), Rows: int(math.Round(foreign * float64(total))), Estimated: true,
			Note:   fmt.Sprintf("up to about %.0f%% of the queries are from another space: %s", 100*foreign, seen),
			Advice: "look for a client, a cache or a replica that embeds queries with another model or version",
		}}
	}
	p.Report(f)
	return nil
}
