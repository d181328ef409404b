// Package audit measures the recall of an index against an exact search, and finds where the rest is lost.
package audit

import (
	"context"
	"math"
	"slices"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/index"
	"example.com/embedverify/internal/retrieval/index/engine"
	"example.com/embedverify/internal/retrieval/search"
	"example.com/embedverify/internal/stats"
)

// An Audit is an index, and the truth that it is held to.
type Audit struct {
	Index  index.Index
	Corpus generators.Source
	Truth  *search.Truth
	// Minimum is the recall that the whole interval must reach.
	Minimum float64
	Seed    uint64
	// Progress is told how many queries the index has answered at some width, and of how many.
	Progress func(width, done, total int)

	info index.Info
	// stored is set for an index that is searched in memory.
	stored *stored
	// vectors holds the rows of the corpus that have been fetched, and norms those of some rows of the index.
	vectors map[int][]float32
	norms   []float64
}

// A Report is what an audit found.
type Report struct {
	// Point is the recall at the stored width, and Curve has it among the others that were tried, in order.
	Point
	Curve []Point
	// Bypassed says that a server answered by an exact scan.
	Bypassed bool
	// Unreachable lists, in order, the rows that no search can return. Dead counts the index's rows that the corpus lacks.
	Unreachable []Unreachable
	Dead        int
	// CosineChanges is set for a search by the inner product of rows with unequal norms.
	// It is the share of the true neighbours that the cosine would replace.
	CosineChanges *float64
	// Diagnosis is set if the recall does not clear the minimum, and some recall of so many queries could.
	Diagnosis *Diagnosis
}

// A Point is the recall of some queries at one width.
type Point struct {
	Width, Queries int
	Recall         stats.Estimate
}

// An Unreachable row has its place in the corpus, and the reason.
type Unreachable struct {
	Row int
	Why Reason
}

// A Reason says why no search returns a row.
type Reason string

// The reasons.
const (
	Absent   Reason = "it is not in the index"
	Stale    Reason = "the index holds another vector for it"
	Unlinked Reason = "no path of links leads to it"
)

// Run makes the audit. An error says what is wrong with the index, or that it is of other rows.
func (a *Audit) Run(ctx context.Context) (r *Report, err error) {
	a.info, a.vectors, r = a.Index.Info(), map[int][]float32{}, &Report{}
	if x, ok := a.Index.(*engine.Stored); ok {
		if a.stored, err = a.match(ctx, x); err != nil {
			return nil, err
		}
		r.Unreachable, r.Dead = a.stored.unreachable, a.stored.dead
	}
	if r.Point, err = a.measure(ctx, a.info.Width, a.queries()); err != nil {
		return nil, err
	}
	if r.Bypassed, err = a.bypassed(ctx, a.info.Width); err != nil {
		return nil, err
	}
	if a.isExact() && r.Recall.Value == 1 {
		r.Recall.Low = 1
	}
	r.Curve = []Point{r.Point}
	best := stats.MeanRecall(slices.Repeat([]float64{1}, a.queries()), a.Truth.K)
	if !a.clears(r.Recall) && (a.clears(best) || r.Recall.Value < a.Minimum) {
		if r.Diagnosis, err = a.diagnose(ctx, r); err != nil {
			return nil, err
		}
	}
	if err := a.sketch(ctx, r); err != nil {
		return nil, err
	}
	r.CosineChanges, err = a.cosineChanges(ctx)
	return r, err
}

func (a *Audit) queries() int { return len(a.Truth.Hits) }

func (a *Audit) clears(recall stats.Estimate) bool { return recall.Low >= a.Minimum }

// isExact reports whether the index scans the corpus's own rows by the metric in force, so that no other query would fare worse.
func (a *Audit) isExact() bool {
	return a.stored != nil && a.info.Own && a.info.Setting == "" && !a.stored.Lossy && a.info.Metric == string(a.Truth.Metric)
}

func (a *Audit) bypassed(ctx context.Context, width int) (bool, error) {
	if server, ok := a.Index.(index.Server); ok {
		return server.Bypassed(ctx, a.request(0, 1, width))
	}
	return false, nil
}

// equalNorms is the largest ratio of two norms that counts as rounding: that of bfloat16, with room to spare.
const equalNorms = 1.01

// cosineChanges searches again by the cosine, for a batch of the queries.
func (a *Audit) cosineChanges(ctx context.Context) (*float64, error) {
	t := a.Truth
	if t.Metric != codec.Dot || a.info.Metric != string(codec.Dot) || len(a.norms) == 0 || slices.Max(a.norms) <= equalNorms*slices.Min(a.norms) {
		return nil, nil
	}
	queries := f32.New(min(a.queries(), batch), t.Corpus.Dims)
	for q := range queries.Rows {
		copy(queries.Row(q), engine.Unit(t.Queries.Vectors.Row(q)))
	}
	byCosine, _, err := search.Exact{Metric: codec.Cosine, Queries: queries, K: t.K + 1}.Run(ctx, a.Corpus)
	if err != nil {
		return nil, err
	}
	kept := 0.0
	for q, hits := range byCosine {
		var found []hit
		for _, h := range hits {
			if len(found) < t.K && h.Row != a.self(q) {
				found = append(found, hit{row: h.Row, score: a.listed(q, h.Row)})
			}
		}
		kept += a.recall(q, found)
	}
	return new(math.Max(0, 1-kept/float64(queries.Rows))), nil
}
