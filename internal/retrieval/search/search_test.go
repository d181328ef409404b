package search

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/topk"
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

var everyKind = []string{"float32", "float16", "bfloat16", "int8", "int7", "int8-codes", "int4", "bits", "rotated-bits", "dims:3", "dims:3+int8", "pca:3", "pca:2+int4", "random:3+bits"}

// The sieve may skip a row only if scoring it would change nothing.
func TestListsAreThoseOfScoringEveryRow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, p := rapid.SampledFrom([]int{5, 14, 241, 700}).Draw(t, "n"), rapid.SampledFrom([]int{3, 33, 70, 130}).Draw(t, "p")
		metric, seed := rapid.SampledFrom([]codec.Metric{codec.Cosine, codec.Dot, codec.L2}).Draw(t, "metric"), rapid.Uint64().Draw(t, "seed")
		shape := rapid.SampledFrom([]func(float64) float64{
			func(x float64) float64 { return x }, func(x float64) float64 { return math.Round(x) + 0.5 },
			func(x float64) float64 { return x + 1000 }, func(x float64) float64 { return x * 1e-25 },
			func(x float64) float64 { return x * x * x * 1e14 },
		}).Draw(t, "shape")
		rows := gaussian(seed, n, p).mapped(shape)
		names := everyKind
		if n > 256 && p > 3 {
			names = append([]string{"pq:1"}, names...)
		}
		j := newJob(t, metric, p, gaussian(seed+1, rapid.SampledFrom([]int{1, 34}).Draw(t, "queries"), p).mapped(shape), names...)
		state := run(t, j, rows).Folds[0]

		all, err := ReadQueries(context.Background(), rows, metric, p)
		check(t, err)
		views, queries := j.Plan.NewViews(n), j.Plan.Queries(j.Queries)
		views[0].Rows = all.Matrix()
		j.Plan.Encode(views)
		for i, lists := range state.Lists {
			for c, stage := range append(slices.Clone(j.Plan.Ends), 0) {
				got, tied, size := scoresOf(lists.Exact)
				if c < len(lists.Coded) {
					got, tied, size = scoresOf(lists.Coded[c])
				}
				every := topk.New(size)
				for row := range n {
					score := queries[stage].Score(i, &views[stage], row)
					if stage == 0 {
						score = rounded(score, metric)
					}
					every.Offer(row, score)
				}
				if want, _, _ := scoresOf(*every); !slices.Equal(got, want) || tied != every.Tied {
					t.Fatalf("query %d, list %d: got %v and %d tied, want %v and %d", i, c, got, tied, want, every.Tied)
				}
			}
		}
	})
}

func scoresOf[V any](l topk.List[V]) (scores []float64, tied, size int) {
	for _, e := range l.Entries {
		scores = append(scores, e.Score)
	}
	return scores, l.Tied, l.K
}

func TestNeitherProcessorsNorOrderNorFoldsMatter(t *testing.T) {
	rows := gaussian(1, 2000, 20)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := run(t, newJob(t, codec.L2, 20, nil, append(everyKind, "pq:5", "pca:8+pq:2")...), rows).Folds[0]
	runtime.GOMAXPROCS(7)
	slices.Reverse(rows)
	j := newJob(t, codec.L2, 20, nil, append(everyKind, "pq:5", "pca:8+pq:2")...)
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

// Far from the origin, rows differ in the last bits of their scores. Every sign is then the same, so bits find by chance.
func TestTiesFromRoundingFlatterNoCodec(t *testing.T) {
	for _, metric := range []codec.Metric{codec.Cosine, codec.Dot, codec.L2} {
		for _, offset := range []float64{1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e12} {
			far := func(x float64) float64 { return x + offset }
			j := newJob(t, metric, 64, gaussian(2, 20, 64).mapped(far), "bits")
			state := run(t, j, gaussian(1, 600, 64).mapped(far)).Folds[0]
			if err := state.Resolves(j.K); err != nil {
				if offset < 1e6 {
					t.Errorf("%s, offset %g: %v", metric, offset, err)
				}
			} else if recall := stat.Mean(state.Recalls(0, j.K, j.K), nil); recall > 0.1 {
				t.Errorf("%s, offset %g: bits have a recall of %g", metric, offset, recall)
			}
		}
	}
}

func TestRescoringSortsWhatACodecFinds(t *testing.T) {
	rows, queries := gaussian(1, 200, 8), gaussian(2, 9, 8)
	j := newJob(t, codec.Dot, 8, queries, "dims:3")
	j.Name = func(position int, _ string) int { return position }
	state := run(t, j, rows).Folds[0]
	best := func(q []float64, among []int, k int) []int {
		l := topk.New(k)
		for _, row := range among {
			l.Offer(row, floats.Dot(q, rows[row][:len(q)]))
		}
		return l.Rows()
	}
	for i, q := range queries {
		found := best(q[:3], span(0, 200), 15)
		got := [][]int{state.Truth(5)[i], state.Ranked(0, 5, 5)[i], state.Ranked(0, 5, 15)[i]}
		if diff := cmp.Diff([][]int{best(q, span(0, 200), 5), found[:5], best(q, found, 5)}, got); diff != "" {
			t.Errorf("query %d: %s", i, diff)
		}
	}
}

// With few values, ties are everywhere. The closed form must be the mean over shuffles.
func TestRecallIsTheMeanOverOrdersOfTies(t *testing.T) {
	const n, k, found, shuffles = 20, 4, 6, 4000
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 0))
		lists := newState(codec.Dot, Sizes{Nearest: n, Exact: n, Coded: found}, 1, 1).Lists[0]
		for row := range n {
			score := float64(1 + rng.IntN(5))
			coded := math.Round(score/3 + rng.NormFloat64()/2)
			*lists.Nearest.Offer(row, score) = []float64{coded}
			lists.Exact.Offer(row, score)
			lists.Coded[0].Offer(row, coded)
		}
		rows, want := slices.Clone(lists.Nearest.Entries), 0.0
		kth := rows[k-1].Score
		for range shuffles {
			rng.Shuffle(n, func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
			slices.SortStableFunc(rows, func(a, b topk.Entry[[]float64]) int { return int(b.Value[0] - a.Value[0]) })
			counts := map[bool]int{}
			for _, row := range rows[:found] {
				if row.Score >= kth {
					counts[row.Score > kth]++
				}
			}
			want += float64(counts[true]+min(counts[false], k-lists.Exact.Above(kth))) / shuffles
		}
		// A count's deviation is under 1.2, so this is four standard errors.
		if got := lists.kept(0, k, found, 0); math.Abs(got-want) > 0.08 {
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
	if slices.ContainsFunc(state.Lists, func(l Lists) bool { return l.Nearest.Entries[0].Score > -0.001 }) {
		t.Error("a query found itself")
	}
}

func TestCentroidsGetALargerSampleThatNoOtherCodecSees(t *testing.T) {
	rows := gaussian(1, 14000, 4)
	rows = append(rows, rows[:3000]...)
	surveyed := func(names ...string) (*Job, *Survey) {
		j := newJob(t, codec.L2, 4, nil, names...)
		s, _, err := j.Survey(t.Context(), rows)
		check(t, err)
		_, err = j.Prepare(t.Context(), s)
		check(t, err)
		return j, s
	}
	alone, few := surveyed("pca:2")
	both, many := surveyed("pca:2", "pq:1")
	if len(many.Sample.Items) != 14000 || !reflect.DeepEqual(few.Sample.Items, many.Sample.Items[:heldOut+trainingRows]) {
		t.Errorf("the samples of %d and %d rows do not begin alike", len(few.Sample.Items), len(many.Sample.Items))
	}
	if !reflect.DeepEqual(alone.Plan.Stages[1], both.Plan.Stages[1]) {
		t.Error("the components depend on another codec")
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
