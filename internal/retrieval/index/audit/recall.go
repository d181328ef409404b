package audit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/index/engine"
	"example.com/embedverify/internal/retrieval/topk"
	"example.com/embedverify/internal/stats"
)

// batch is how many queries are asked at a time, which bounds the memory of their answers.
const batch = 1000

// A hit is a row that was returned, with its true score. That is −∞ if it is only known to be too low.
type hit struct {
	// row is its place in the corpus, or one of the two values below.
	row   int
	score float64
	// vector is set if a server sent it.
	vector []float32
}

const (
	// gone is a row that the corpus lacks, or one that is returned twice.
	gone = -1 - iota
	// unplaced is a row of a server's that is not among the true neighbours.
	unplaced
)

// measure returns the recall of the first n queries at a width.
func (a *Audit) measure(ctx context.Context, width, n int) (Point, error) {
	var recalls []float64
	for from := 0; from < n; from += batch {
		a.Progress(width, from, n)
		found, err := a.ask(ctx, from, min(n, from+batch), width, 0)
		if err != nil {
			return Point{}, err
		}
		for i, hits := range found {
			recalls = append(recalls, a.recall(from+i, hits))
		}
	}
	a.Progress(width, n, n)
	return Point{width, n, stats.MeanRecall(recalls, a.Truth.K)}, nil
}

// recall returns the share of a query's k nearest rows that are among some hits. Where
// rows tie for the k-th place any of them fills it, and no more count than there are places.
func (a *Audit) recall(q int, hits []hit) float64 {
	low, high := a.Truth.Band(q)
	places, sure, tied := a.Truth.K, 0, 0
	for _, h := range a.Truth.Hits[q] {
		if h.Score > high {
			places--
		}
	}
	for _, h := range hits {
		if h.score > high {
			sure++
		} else if h.score >= low {
			tied++
		}
	}
	return float64(min(sure+min(tied, places), a.Truth.K)) / float64(a.Truth.K)
}

// listed returns a row's score if it is among a query's nearest, and otherwise −∞.
func (a *Audit) listed(q, row int) float64 {
	if at := slices.IndexFunc(a.Truth.Hits[q], func(h topk.Hit) bool { return h.Row == row }); at >= 0 {
		return a.Truth.Hits[q][at].Score
	}
	return math.Inf(-1)
}

// self returns the row that a query is, or −1.
func (a *Audit) self(q int) int {
	if a.Truth.Queries.HeldOut {
		return a.Truth.Queries.Rows[q]
	}
	return -1
}

// score is as the exact search has it.
func score(metric codec.Metric, q, x []float32) float64 {
	switch metric {
	case codec.L2:
		distance := f32.Distance(q, x)
		return -distance * distance / 2
	case codec.Cosine:
		return 1 + score(codec.L2, engine.Unit(q), engine.Unit(x))
	}
	return f32.Dot(q, x)
}

// cosine is 0 if either vector is zero.
func cosine(x, y []float32) float64 { return f32.Dot(x, y) / cmp.Or(f32.Norm(x)*f32.Norm(y), 1) }

// fetch adds some rows of the corpus to those that are held, in one pass if any is new. A row that has no vector is held as nil.
func (a *Audit) fetch(ctx context.Context, rows []int) error {
	wanted := map[int]bool{}
	for _, row := range rows {
		if _, held := a.vectors[row]; row >= 0 && !held {
			wanted[row], a.vectors[row] = true, nil
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	return a.scan(ctx, func(row int) bool { return wanted[row] }, func(row int, x []float32) { a.vectors[row] = slices.Clone(x) })
}

// scan gives each wanted row that a search could find to take, in memory that is used again.
func (a *Audit) scan(ctx context.Context, wanted func(row int) bool, take func(row int, x []float32)) error {
	x, row := make([]float32, a.Truth.Corpus.Dims), -1
	_, err := a.Corpus.Scan(ctx, func(r *generators.Row) error {
		if row++; !wanted(row) || cmp.Or(r.Dims, len(r.Values)) != len(x) {
			return nil
		}
		if r.Dims == 0 {
			f32.Narrow(x, r.Values, 1)
		} else {
			clear(x)
			for i, j := range r.Index {
				x[j] = float32(r.Values[i])
			}
		}
		if norm := f32.Norm(x); stats.Finite(norm) && (norm > 0 || a.Truth.Metric != codec.Cosine) {
			take(row, x)
		}
		return nil
	})
	// A server's table may well have grown, and its own hits are not known by their places.
	if err == nil && row+1 != a.Truth.Corpus.Records && (!a.info.Own || a.stored != nil) {
		err = fmt.Errorf("the corpus had %d rows, and now has %d; run again when nothing writes to it", a.Truth.Corpus.Records, row+1)
	}
	return err
}
