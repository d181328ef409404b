package audit

import (
	"context"
	"math"
	"slices"

	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/index"
	"example.com/embedverify/internal/retrieval/topk"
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

// outranked finds the losses that no width mends, on the first n queries. An index in memory is shown
// the true neighbours, and what it still misses is ranked again with vectors that have lost nothing.
func (a *Audit) outranked(ctx context.Context, d *Diagnosis, n int) error {
	t, width := a.Truth, a.info.Width
	if a.stored != nil {
		width = d.Widest.Width
	}
	found, err := a.ask(ctx, 0, n, width, math.MaxInt)
	if err != nil {
		return err
	}
	// pools holds each query's hits, and then the other true neighbours that the index holds.
	pools, rows := make([][]hit, n), []int(nil)
	lost, each := &d.Lost, 1/float64(n)
	var recall, pooled float64
	for q, hits := range found {
		pools[q] = slices.DeleteFunc(slices.Clone(hits), func(h hit) bool { return h.row == gone })
		dead := float64(len(hits)-len(pools[q])) / float64(t.K)
		reachable := slices.Clone(pools[q])
		for _, h := range t.Hits[q][:t.K] {
			why := a.stored.why(h.Row)
			if why == Absent || why == Stale || slices.ContainsFunc(hits, func(got hit) bool { return got.row == h.Row }) {
				continue
			}
			if pools[q] = append(pools[q], hit{row: h.Row, score: h.Score}); why == "" {
				reachable = append(reachable, hit{row: h.Row, score: h.Score})
			}
		}
		for _, h := range pools[q] {
			rows = append(rows, h.row)
		}
		got, within := a.recall(q, hits), a.recall(q, reachable)
		recall, pooled = recall+each*got, pooled+each*a.recall(q, pools[q])
		lost.Unreachable, lost.Dead = lost.Unreachable+each*(1-within), lost.Dead+each*min(dead, within-got)
	}
	rest := 1 - recall - lost.Dead
	if rest-lost.Unreachable < each/float64(2*t.K) || a.stored == nil && d.RankedBy == t.Metric {
		return nil
	}
	if err := a.fetch(ctx, rows); err != nil {
		return err
	}
	// The metric is blamed first: a graph that is built by the wrong one also leaves out the rows that it would not return.
	if d.RankedBy != "" {
		ideal, _ := a.rerank(pools, found, d.RankedBy)
		lost.Metric = min(rest, max(0, pooled-ideal))
		if lost.Unreachable = min(lost.Unreachable, rest-lost.Metric); a.stored != nil {
			lost.Codes = rest - lost.Metric - lost.Unreachable
		}
		return nil
	}
	// An engine that states no metric is taken to have one by which it would have lost under half as many.
	for _, metric := range []codec.Metric{codec.Cosine, codec.Dot, codec.L2} {
		if _, agreed := a.rerank(pools, found, metric); agreed-recall > max(rest/2, lost.Metric) {
			d.RankedBy, lost.Metric = metric, min(rest, agreed-recall)
		}
	}
	return nil
}

// rerank takes the k best of each pool by a metric. It returns their mean recall, and the share of them that were found.
func (a *Audit) rerank(pools, found [][]hit, metric codec.Metric) (recall, agreed float64) {
	for q, query := range a.request(0, len(pools), 0).Queries {
		best := topk.New(a.Truth.K)
		for i, h := range pools[q] {
			x := h.vector
			if x == nil {
				x = a.vectors[h.row]
			}
			if x == nil {
				continue
			} else if a.stored != nil {
				x = a.stored.ideal(h.row, x)
			}
			best.Offer(i, score(metric, query, x))
		}
		var top []hit
		for _, i := range best.Rows() {
			if top = append(top, pools[q][i]); slices.ContainsFunc(found[q], func(h hit) bool { return h.row == pools[q][i].row }) {
				agreed++
			}
		}
		recall += a.recall(q, top)
	}
	return recall / float64(len(pools)), agreed / float64(len(pools)*a.Truth.K)
}
