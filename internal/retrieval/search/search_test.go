package search

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/testenv"
)

// table is a source of the given rows.
type table [][]float64

func (t table) Scan(_ context.Context, yield func(*generators.Row) error) (generators.Origin, error) {
	for _, values := range t {
		if err := yield(&generators.Row{Values: values}); err != nil {
			return generators.Origin{}, err
		}
	}
	return generators.Origin{}, nil
}

func gaussian(seed uint64, n, p int) table {
	return slices.Collect(slices.Chunk(testenv.Gaussian(seed, n, p).RawMatrix().Data, p))
}

func (t table) mapped(f func(float64) float64) (out table) {
	for _, row := range t {
		out = append(out, slices.Clone(row))
		for k, x := range row {
			out[len(out)-1][k] = f(x)
		}
	}
	return out
}

type failer interface{ Fatal(...any) }

func check(t failer, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func newJob(t failer, metric codec.Metric, dims int, queries table, names ...string) *Job {
	var codecs []codec.Codec
	for _, name := range names {
		c, err := codec.Parse(name)
		check(t, err)
		codecs = append(codecs, c)
	}
	plan, err := codec.NewPlan(codecs, dims, metric, 1)
	check(t, err)
	j := &Job{Plan: plan, K: 5, Found: 15, Folds: 1}
	if queries != nil {
		q, err := ReadQueries(context.Background(), queries, metric, dims)
		check(t, err)
		j.Queries = q.Matrix()
	}
	return j
}

func run(t failer, j *Job, rows generators.Source) *Result {
	r, err := j.Run(context.Background(), rows)
	check(t, err)
	return r
}

var everyKind = []string{"float32", "float16", "bfloat16", "int8", "int4", "bits", "rotated-bits", "dims:3", "dims:3+int8", "pca:2+int4", "random:3+bits"}

// The sieve may skip a row only if scoring it would change nothing.
func TestListsAreThoseOfScoringEveryRow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, p := rapid.SampledFrom([]int{5, 14, 241, 700}).Draw(t, "n"), rapid.SampledFrom([]int{3, 33, 70}).Draw(t, "p")
		metric, seed := rapid.SampledFrom([]codec.Metric{codec.Cosine, codec.Dot, codec.L2}).Draw(t, "metric"), rapid.Uint64().Draw(t, "seed")
		shape := rapid.SampledFrom([]func(float64) float64{
			func(x float64) float64 { return x }, func(x float64) float64 { return math.Round(x) + 0.5 },
			func(x float64) float64 { return x + 1000 }, func(x float64) float64 { return x * 1e-25 },
			func(x float64) float64 { return x * x * x * 1e14 },
		}).Draw(t, "shape")
		rows := gaussian(seed, n, p).mapped(shape)
		j := newJob(t, metric, p, gaussian(seed+1, rapid.SampledFrom([]int{1, 34}).Draw(t, "queries"), p).mapped(shape), everyKind...)
		state := run(t, j, rows).Folds[0]

		all, err := ReadQueries(context.Background(), rows, metric, p)
		check(t, err)
		views, queries := j.Plan.NewViews(n), j.Plan.Queries(j.Queries)
		views[0].Rows = all.Matrix()
		j.Plan.Encode(views)
		for i, lists := range state.Lists {
			for c, stage := range append(slices.Clone(j.Plan.Ends), 0) {
				got, size := append(slices.Clone(lists.Coded), lists.Exact)[c], state.Sizes.Coded
				if c == len(everyKind) {
					size = state.Sizes.Exact
				}
				scores := make([]float64, n)
				for row := range scores {
					scores[row] = rounded(queries[stage].Score(i, &views[stage], row))
				}
				if want := topOf(scores, size); !slices.Equal(got.Scores, want.Scores) || got.Tied != want.Tied {
					t.Fatalf("query %d, list %d: got %v, want %v", i, c, got, want)
				}
			}
		}
	})
}

func topOf(scores []float64, size int) (top Top) {
	for _, score := range slices.Backward(slices.Sorted(slices.Values(scores))) {
		if len(top.Scores) < size {
			top.Scores = append(top.Scores, score)
		} else if score == top.Scores[size-1] {
			top.Tied++
		}
	}
	return top
}

func TestListsMergeToThoseOfBothStreams(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size, few := rapid.IntRange(1, 6).Draw(t, "size"), rapid.SliceOf(rapid.SampledFrom([]float64{-1, 0, 1, 2, 3}))
		streams, tops := [2][]float64{few.Draw(t, "a"), few.Draw(t, "b")}, [2]Top{}
		for i, stream := range streams {
			for _, score := range stream {
				tops[i].add(score, size)
			}
		}
		if diff := cmp.Diff(topOf(slices.Concat(streams[:]...), size), tops[0].merged(tops[1], size), cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestNeitherProcessorsNorOrderNorFoldsMatter(t *testing.T) {
	rows := gaussian(1, 2000, 20)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := run(t, newJob(t, codec.L2, 20, nil, everyKind...), rows).Folds[0]
	runtime.GOMAXPROCS(7)
	slices.Reverse(rows)
	j := newJob(t, codec.L2, 20, nil, everyKind...)
	j.Folds = 2
	folds := run(t, j, rows).Folds
	if diff := cmp.Diff(want, folds[0].Merged(folds[1])); diff != "" {
		t.Error(diff)
	}
}

func meanRecall(t failer, metric codec.Metric, rows, queries table, name string, found int) float64 {
	j := newJob(t, metric, len(rows[0]), queries, name)
	return stat.Mean(run(t, j, rows).Folds[0].Recalls(0, j.K, found), nil)
}

func TestTiesFavourNobody(t *testing.T) {
	rows, queries := gaussian(1, 300, 16), gaussian(2, 40, 16)
	var multiples table
	for i := range 40 {
		multiples = append(multiples, rows.mapped(func(x float64) float64 { return float64(float32(x * float64(i+1))) })...)
	}
	for name, c := range map[string]struct {
		got, want, within float64
	}{
		"a codec that ties every row finds by chance": {meanRecall(t, codec.Cosine, rows.mapped(math.Exp), queries, "bits", 15), 15.0 / 300, 1e-12},
		"any copy is as good as another":              {meanRecall(t, codec.Dot, slices.Repeat(rows, 3), queries, "float32", 5), 1, 1e-12},
		"more copies than the lists hold":             {meanRecall(t, codec.Dot, slices.Repeat(rows, 50), queries, "float16", 5), 1, 1e-12},
		"multiples are copies under the cosine":       {meanRecall(t, codec.Cosine, multiples[:15*300], queries, "float16", 5), 1, 1e-12},
		// Past the end of a list only equal scores are counted, and those of multiples may differ in their last bit.
		"more multiples than the lists hold":        {meanRecall(t, codec.Cosine, multiples, queries, "float16", 5), 1, 0.01},
		"a rotation breaks ties, and loses nothing": {meanRecall(t, codec.L2, rows.mapped(math.Round), queries.mapped(math.Round), "random:16", 5), 1, 1e-12},
		"copies do not lift recall@1": {
			meanRecall(t, codec.Cosine, slices.Repeat(rows, 5), queries, "dims:8", 5),
			stat.Mean(run(t, newJob(t, codec.Cosine, 16, queries, "dims:8"), rows).Folds[0].Recalls(0, 1, 1), nil), 1e-12,
		},
	} {
		if math.Abs(c.got-c.want) > c.within {
			t.Errorf("%s: recall %g, want %g", name, c.got, c.want)
		}
	}
}

// With few values, ties are everywhere. The closed form must be the mean over shuffles.
func TestRecallIsTheMeanOverOrdersOfTies(t *testing.T) {
	const n, k, found, shuffles = 20, 4, 6, 4000
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 0))
		lists := Lists{Coded: make([]Top, 1)}
		for range n {
			score := float64(1 + rng.IntN(5))
			row := Neighbour{Score: score, Coded: []float64{math.Round(score/3 + rng.NormFloat64()/2)}}
			lists.Nearest = append(lists.Nearest, row)
			lists.Exact.add(score, n)
			lists.Coded[0].add(row.Coded[0], found)
		}
		slices.SortFunc(lists.Nearest, nearer)
		kth, rows, want := lists.Nearest[k-1].Score, slices.Clone(lists.Nearest), 0.0
		for range shuffles {
			rng.Shuffle(n, func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
			slices.SortStableFunc(rows, func(a, b Neighbour) int { return int(b.Coded[0] - a.Coded[0]) })
			counts := map[bool]int{}
			for _, row := range rows[:found] {
				if row.Score >= kth {
					counts[row.Score > kth]++
				}
			}
			want += float64(counts[true]+min(counts[false], k-lists.Exact.above(kth))) / shuffles
		}
		// A count's deviation is under 1.2, so this is four standard errors.
		if got := lists.kept(0, k, found); math.Abs(got-want) > 0.08 {
			t.Errorf("seed %d: kept %g, and shuffles keep %g", seed, got, want)
		}
	}
}

func TestHeldOutRowsLeaveWithTheirCopies(t *testing.T) {
	j := newJob(t, codec.Cosine, 16, nil, "bits")
	state := run(t, j, slices.Repeat(gaussian(1, 100, 16), 7)).Folds[0]
	if j.Queries.Rows != 20 || j.HeldOut != 140 || state.Rows != 560 {
		t.Errorf("%d queries, %d rows held out and %d searched", j.Queries.Rows, j.HeldOut, state.Rows)
	}
	if slices.ContainsFunc(state.Lists, func(l Lists) bool { return l.Nearest[0].Score > 0.999 }) {
		t.Error("a query found itself")
	}
}

func TestUnusableRowsAreCountedAndLeftOut(t *testing.T) {
	rows, queries := gaussian(1, 50, 3), gaussian(2, 5, 3)
	dirty := slices.Concat(table{nil, {1, math.NaN(), 0}, {0, 0, 0}, {math.Inf(-1), 1, 1}}, rows)
	floats.Scale(1e250, dirty[4])
	floats.Scale(1e-250, dirty[5])
	r := run(t, newJob(t, codec.Cosine, 3, queries, "int4"), dirty)
	if r.Fingerprint = 0; r.Counts != (Counts{Records: 54, NonFinite: 2, Empty: 1, Zero: 1}) || r.Folds[0].Rows != 50 {
		t.Errorf("by cosine: %+v", r.Counts)
	}
	if r := run(t, newJob(t, codec.Dot, 3, queries, "int4"), dirty); r.NonFinite != 3 || r.Zero != 0 {
		t.Errorf("by inner product: %+v", r.Counts)
	}
}

// growing gains a row each time that it is read.
type growing struct{ rows table }

func (g *growing) Scan(ctx context.Context, yield func(*generators.Row) error) (generators.Origin, error) {
	g.rows = append(g.rows, g.rows[0])
	return g.rows.Scan(ctx, yield)
}

func TestRefusals(t *testing.T) {
	rows := gaussian(1, 5, 3)
	for want, c := range map[string]struct {
		rows    generators.Source
		queries table
	}{
		"k is 5, but the corpus has only 4 usable rows":    {rows[:4], rows},
		"only 4 usable rows once 1 are held out":           {rows, nil},
		"too few to hold any out":                          {slices.Repeat(rows[:2], 50), nil},
		"expected 3 values, as in the rows before":         {append(rows[:5:5], []float64{1}), rows},
		"the rows changed while they were being read; a s": {&growing{rows}, rows},
	} {
		if _, err := newJob(t, codec.Dot, 3, c.queries, "bits").Run(t.Context(), c.rows); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := sizesFor(1000, 100000).check(1000, 1, 6); err == nil {
		t.Error("lists of 6 GiB were admitted")
	}
}

func TestASearchStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	j, read := newJob(t, codec.Dot, 4, gaussian(2, 5, 4), "bits"), 0
	j.Progress = func(task string, done, _ int) {
		if task == "searching" {
			read = done
			cancel()
		}
	}
	if _, err := j.Run(ctx, gaussian(1, 5000, 4)); !errors.Is(err, context.Canceled) || read > 500 {
		t.Errorf("got %v after %d rows", err, read)
	}
}
