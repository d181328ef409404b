package search

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/index"
	"example.com/embedverify/internal/retrieval/index/engine"
)

// An indexBench is a corpus of unit rows on 40 subjects, off the origin as embeddings are, and its queries.
type indexBench struct {
	*testing.T
	rng           *rand.Rand
	rows, queries [][]float32
	ids           []string
}

func newIndexBench(t *testing.T, seed uint64) *indexBench {
	b := &indexBench{T: t, rng: rand.New(rand.NewPCG(seed, 0))}
	subjects := b.around([][]float32{slices.Repeat([]float32{0.25}, 32)}, 40, 0.2)
	b.rows, b.queries = b.around(subjects, 1200, 0.15), b.around(subjects, 200, 0.15)
	return b
}

// around returns unit vectors near some centres.
func (b *indexBench) around(centres [][]float32, n int, deviation float64) [][]float32 {
	rows := make([][]float32, n)
	for i := range rows {
		x := slices.Clone(centres[b.rng.IntN(len(centres))])
		for j := range x {
			x[j] += float32(deviation * b.rng.NormFloat64())
		}
		rows[i] = engine.Unit(x)
	}
	return rows
}

// scaled returns the rows with norms whose logarithms have the given deviation.
func (b *indexBench) scaled(deviation float64) (rows [][]float32) {
	for _, x := range b.rows {
		x = slices.Clone(x)
		f32.Scale(x, x, float32(math.Exp(1+deviation*b.rng.NormFloat64())))
		rows = append(rows, x)
	}
	return rows
}

// rounded returns the rows with their values rounded to a step.
func (b *indexBench) rounded(step float64) (rows [][]float32) {
	for _, x := range b.rows {
		x = slices.Clone(x)
		for j := range x {
			x[j] = float32(step * math.Round(float64(x[j])/step))
		}
		rows = append(rows, x)
	}
	return rows
}

// A builtIndex is an index in memory, with its engine at hand.
type builtIndex struct {
	*engine.Stored
	*engine.Engine
}

func (b *indexBench) flat(rows [][]float32) builtIndex {
	e := &engine.Engine{Codes: engine.Floats(slices.Concat(rows...), len(rows[0])), Dot: true}
	load := func(context.Context) (*engine.Engine, error) { return e, nil }
	return builtIndex{&engine.Stored{About: index.Info{Name: "the index", Kind: "Flat", Metric: "dot"}, Dims: e.Dims, Load: load}, e}
}

func (b *indexBench) graph(rows [][]float32, degree, width int) builtIndex {
	x := b.flat(rows)
	x.About.Setting, x.About.Width, x.About.MaxWidth, x.Graph = "efSearch", width, len(rows), engine.NewGraph(degree, 2*degree)
	if err := x.Insert(b.Context(), 40, b.rng); err != nil {
		b.Fatal(err)
	}
	return x
}

// inverted returns 32 lists of the rows, trained on some others.
func (b *indexBench) inverted(training [][]float32, probes int) builtIndex {
	const count = 32
	centroids, err := codec.KMeans(b.Context(), f32.FromRows(training), count, b.rng)
	if err != nil {
		b.Fatal(err)
	}
	var units [][]float32
	for list := range count {
		units = append(units, engine.Unit(centroids.At(list)))
	}
	lists, members := &engine.Lists{Quantizer: b.flat(units).Engine, Spans: map[int]engine.Span{}}, make([][]int, count)
	for row, x := range b.rows {
		list := 0
		for other, c := range units {
			if f32.Dot(x, c) > f32.Dot(x, units[list]) {
				list = other
			}
		}
		members[list] = append(members[list], row)
	}
	var stored [][]float32
	for list, rows := range members {
		lists.Spans[list] = engine.Span{From: len(stored), To: len(stored) + len(rows)}
		for _, row := range rows {
			stored = append(stored, b.rows[row])
		}
	}
	x := b.flat(stored)
	x.SetRows(slices.Concat(members...), len(stored))
	x.About.Setting, x.About.Width, x.About.MaxWidth, x.About.Lists, x.Lists = "nprobe", probes, count, count, lists
	return x
}

func (b *indexBench) corpus(x index.Index) *check.Corpus {
	rows, err := generators.FromRows("rows", b.rows, generators.Tags{IDs: b.ids})
	if err != nil {
		b.Fatal(err)
	}
	c := &check.Corpus{Rows: rows, Index: x}
	if b.queries != nil {
		if c.Queries, err = generators.FromRows("queries", b.queries, generators.Tags{}); err != nil {
			b.Fatal(err)
		}
	}
	return c
}

func (b *indexBench) try(c *check.Corpus, s check.Search) (*check.Outcome, error) {
	list, err := check.Select(check.All(), []string{"search/index"}, nil)
	if err != nil {
		b.Fatal(err)
	}
	return check.Run(b.Context(), list, check.Settings{Seed: 1, Search: s}, check.Input{Search: c})
}

// want runs the check, and holds it to a verdict and to a first cause, if one is given.
func (b *indexBench) want(c *check.Corpus, s check.Search, verdict check.Verdict, cause string) (check.Result, *check.Outcome) {
	b.Helper()
	out, err := b.try(c, s)
	if err != nil {
		b.Fatal(err)
	}
	r := out.Results[0]
	if r.Verdict != verdict || cause != "" && (r.Causes == nil || r.Causes[0].Cause != cause) {
		b.Fatalf("want %s with the cause %q; got %s, %v, with %+v", verdict, cause, r.Verdict, out.Answers, r.Causes)
	}
	return r, out
}
