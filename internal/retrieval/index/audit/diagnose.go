package audit

import (
	"context"
	"math"

	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/index"
)

// A Diagnosis says where the true neighbours were lost, and what a wider search would do.
type Diagnosis struct {
	// Least is the least width that clears the minimum, or 0 if none does. Widest is the widest that was tried.
	Least  int
	Widest Point
	// LeastBypasses says that at that width the server turns to an exact scan.
	LeastBypasses bool
	Lost          Losses
	// RankedBy is the metric by which the index ranks its rows, if that is known.
	RankedBy codec.Metric
	// Scanned is the share of the rows in the lists that a query probes, and Retrained
	// the share of the true neighbours in as many rows, if the lists were trained on the corpus.
	Scanned, Retrained float64
	// Deleted and Filtered are the shares of a server's candidates that are thrown away after the search.
	Deleted, Filtered float64
}

// Losses are shares of the true neighbours, by the reason that they were not returned.
type Losses struct {
	// No width mends these: the row cannot be reached; a dead row takes its place;
	// it is outranked by the index's metric; or it is outranked once the rows are coded.
	Unreachable, Dead, Metric, Codes float64
	// The search did not come upon these: because it is narrow, because the lists do not fit the rows, because
	// deleted rows used up its candidates, or because the graph hardly leads to them even at the greatest width.
	Narrow, Untrained, Deleted, Remote float64
}

// maxDiagnosed bounds the true neighbours whose vectors a diagnosis holds, with as many hits.
const maxDiagnosed = 10_000

func (a *Audit) diagnose(ctx context.Context, r *Report) (d *Diagnosis, err error) {
	d = &Diagnosis{RankedBy: codec.Metric(a.info.Metric)}
	if d.Least, d.Widest, err = a.widen(ctx, r); err != nil {
		return nil, err
	}
	if d.Least > 0 {
		if d.LeastBypasses, err = a.bypassed(ctx, d.Least); err != nil {
			return nil, err
		}
	}
	n := min(a.queries(), batch, max(1, maxDiagnosed/a.Truth.K))
	if err := a.outranked(ctx, d, n); err != nil || a.info.Setting == "" {
		return d, err
	}
	lost := &d.Lost
	ceiling := 1 - lost.Unreachable - lost.Dead - lost.Metric - lost.Codes
	if lost.Narrow = ceiling - r.Recall.Value; lost.Narrow < 0.5/float64(n*a.Truth.K) { // not one neighbour
		lost.Narrow = 0
		return d, nil
	}
	held := r.Recall.Value / ceiling
	if server, ok := a.Index.(index.Server); ok {
		err = a.candidates(ctx, d, server)
	} else if a.stored != nil && a.info.Lists > 0 {
		d.Scanned, held, err = a.stored.Probed(ctx, a.storedQueries(0, n, a.Truth.K), r.Width)
	}
	if err != nil {
		return nil, err
	} else if a.info.Lists > 0 {
		return d, a.retrain(ctx, d, n, held)
	}
	// Deleted rows narrow a search by some factor. They take their part, in logarithms, of the factor by which it is too narrow.
	if needed := float64(max(d.Least, d.Widest.Width/2)) / float64(r.Width); d.Deleted > 0 {
		lost.Deleted = lost.Narrow * min(1, -math.Log1p(-d.Deleted)/math.Log(max(needed, 2)))
	} else if d.Least == 0 && d.Widest.Width >= a.info.MaxWidth && d.Filtered == 0 {
		lost.Remote = min(lost.Narrow, max(0, ceiling-d.Widest.Recall.Value))
	}
	lost.Narrow -= lost.Deleted + lost.Remote
	return d, nil
}

// candidateQueries is how many scans a server lets run to their end.
const candidateQueries = 50

// candidates finds how many rows a server's search looks at, and what becomes of them.
func (a *Audit) candidates(ctx context.Context, d *Diagnosis, server index.Server) error {
	records, width := float64(a.Truth.Corpus.Records), a.info.Width
	c, err := server.Candidates(ctx, a.request(0, min(a.queries(), candidateQueries), width))
	if d.Scanned = c.Kept / records; c.Live > 0 {
		d.Filtered = max(0, math.Round(1000*(1-c.Kept/c.Live))/1000)
	}
	if a.info.Lists == 0 && c.Scans > 0 {
		d.Deleted = max(0, math.Round(1000*(1-c.Live/min(float64(c.Scans*width), records)))/1000)
	}
	return err
}
