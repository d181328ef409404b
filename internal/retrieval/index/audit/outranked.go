package audit

import (
	"context"
	"math"
	"slices"

	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/topk"
)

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
