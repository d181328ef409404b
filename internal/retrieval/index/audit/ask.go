package audit

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/index"
	"example.com/embedverify/internal/retrieval/topk"
)

// request returns the queries from one up to another, as an application would send them.
func (a *Audit) request(from, to, width int) index.Request {
	queries := a.Truth.Queries
	r := index.Request{Records: queries.Rows[from:to], K: a.Truth.K, Width: width}
	vectors := queries.Given
	if a.stored != nil && a.stored.scaling == toUnit {
		vectors = queries.Vectors
	}
	for q := from; q < to; q++ {
		r.Queries = append(r.Queries, vectors.Row(q))
	}
	return r
}

// ask returns the hits of some queries. An index in memory is shown up to so many true neighbours of each.
func (a *Audit) ask(ctx context.Context, from, to, width, shown int) (found [][]hit, err error) {
	if a.stored != nil {
		found, err = a.askStored(ctx, from, to, width, shown)
	} else {
		found, err = a.askOther(ctx, from, to, width)
	}
	if err != nil {
		return nil, err
	}
	// Where more rows tie for the k-th place than are listed, only its vector tells whether a hit is one of them.
	var doubtful []*hit
	var queries, rows []int
	for i, hits := range found {
		q := from + i
		low, _ := a.Truth.Band(q)
		nearest := a.Truth.Hits[q]
		for j := range hits {
			h := &hits[j]
			if h.row >= 0 && slices.ContainsFunc(hits[:j], func(earlier hit) bool { return earlier.row == h.row }) {
				h.row = gone
			}
			if h.vector != nil {
				continue
			}
			if h.score = a.listed(q, h.row); math.IsInf(h.score, -1) && h.row >= 0 && nearest[len(nearest)-1].Score >= low {
				doubtful, queries, rows = append(doubtful, h), append(queries, q), append(rows, h.row)
			}
		}
	}
	err = a.fetch(ctx, rows)
	for i, h := range doubtful {
		if x := a.vectors[h.row]; x != nil {
			h.score = score(a.Truth.Metric, a.Truth.Queries.Vectors.Row(queries[i]), x)
		}
	}
	return found, err
}

// askOther asks an index that cannot leave a row out, and so for one row more if the queries are its own rows.
func (a *Audit) askOther(ctx context.Context, from, to, width int) ([][]hit, error) {
	t, r := a.Truth, a.request(from, to, width)
	if t.Queries.HeldOut {
		r.K++
	}
	answers, err := a.Index.Search(ctx, r)
	if err != nil {
		return nil, err
	}
	found := make([][]hit, len(answers))
	for i, answer := range answers {
		isSelf := func(h index.Hit) bool {
			return h.Vector == nil && h.Row == a.self(from+i) || h.Vector != nil && t.Queries.HeldOut && cosine(h.Vector, r.Queries[i]) > sameVector
		}
		if at := slices.IndexFunc(answer, isSelf); at >= 0 {
			answer = slices.Concat(answer[:at], answer[at+1:])
		}
		for _, h := range answer[:min(len(answer), t.K)] {
			if h.Vector != nil {
				h.Row = unplaced
				if len(a.norms) < sampleRows {
					a.norms = append(a.norms, f32.Norm(h.Vector))
				}
			} else if h.Row >= t.Corpus.Records {
				h.Row = gone
			}
			found[i] = append(found[i], hit{row: h.Row, vector: h.Vector})
		}
	}
	if _, ok := a.Index.(index.Server); ok {
		return found, a.place(ctx, from, found)
	}
	return found, nil
}

// sameVector is the least cosine of a vector and a copy of it, which may have been rounded to 16 bits.
const sameVector = 1 - 1e-5

// place finds the vectors that a server returned among the true neighbours. The corpus's own table gives them as the
// exact search saw them, so their scores tell. Another may have rounded or scaled them, so their directions must.
func (a *Audit) place(ctx context.Context, from int, found [][]hit) error {
	t := a.Truth
	gap, within := func(h hit, n topk.Hit) float64 { return math.Abs(h.score-n.Score) / (1 + math.Abs(n.Score)) }, 0x1p-21
	if !a.info.Own {
		if err := a.fetch(ctx, a.nearest(from, from+len(found), math.MaxInt)); err != nil {
			return err
		}
		gap, within = func(h hit, n topk.Hit) float64 { return 1 - cosine(a.vectors[n.Row], h.vector) }, 1-sameVector
	}
	returned, placed := 0, 0
	for i, hits := range found {
		left := slices.Clone(t.Hits[from+i])
		floor := left[len(left)-1].Score
		for j := range hits {
			h := &hits[j]
			h.score = score(t.Metric, t.Queries.Vectors.Row(from+i), h.vector)
			best := topk.New(1)
			for at, n := range left {
				best.Offer(at, -gap(*h, n))
			}
			if returned++; best.Floor() >= -within {
				at := best.Entries[0].Row
				h.row, h.score, placed = left[at].Row, left[at].Score, placed+1
				left = slices.Delete(left, at, at+1)
			} else if !a.info.Own && h.score > floor+0x1p-10*math.Abs(floor) { // by more than 16 bits would round it
				h.row, h.score = gone, math.Inf(-1)
			}
		}
	}
	if !a.info.Own && placed == 0 && returned > 0 && len(found) == min(batch, a.queries()) {
		return fmt.Errorf("%s is an index of other rows: none of the %d vectors that it returned is among the corpus's nearest to the query", a.info.Name, returned)
	}
	return nil
}

// nearest returns up to k true neighbours of each query from one up to another.
func (a *Audit) nearest(from, to, k int) (rows []int) {
	for _, hits := range a.Truth.Hits[from:to] {
		for _, h := range hits[:min(k, len(hits))] {
			rows = append(rows, h.Row)
		}
	}
	return rows
}
