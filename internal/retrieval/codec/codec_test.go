package codec

import (
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/testenv"
)

func TestNamesAndSizes(t *testing.T) {
	for name, bytes := range map[string]int{
		"float32": 400, "float16": 200, "bfloat16": 200, "int8": 100, "int4": 50, "bits": 13, "rotated-bits": 21,
		"int7": 104, "int8-codes": 100, "pq:20": 20, "pca:50+pq:10": 10, "dims:25": 100, "pca:25+int4": 13, "dims:50+random:9+bits": 2,
	} {
		c, err := Parse(" " + strings.ToUpper(strings.ReplaceAll(name, "+", " + ")))
		if err != nil || c.String() != name || c.Bytes(100) != bytes {
			t.Errorf("%s: got %v, %v; want %d bytes", name, c, err, bytes)
		}
	}
}

func TestRefusals(t *testing.T) {
	for name, want := range map[string]string{
		"int9":                             `did you mean "int8"`,
		"":                                 "unknown codec",
		"dims":                             "needs a number of dimensions",
		"pca:0":                            "at least 1",
		"dims:99999999999999999999":        "needs a number",
		"pq":                               "needs a number of parts",
		"pq:96":                            "5000 dimensions into 96 equal parts; try pq:50",
		"pq:5+int8":                        "must be the last step",
		"int8:3":                           "unknown codec",
		"int8+dims:4":                      "must be the last step",
		"dims:5+dims:4+dims:3+dims:2+bits": "over 4 steps",
		"dims:5001":                        "keeps 5001 dimensions, but the vectors have only 5000",
		"dims:10+pca:11":                   "have only 10",
		"pca:10":                           "takes at most 4096 dimensions",
		"random:4097":                      "keeps at most 4096",
	} {
		c, err := Parse(name)
		if err == nil {
			_, err = NewPlan([]Codec{c}, 5000, Cosine, 1)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", name, err, want)
		}
	}
}

func TestTheDefaultsFitEveryDimension(t *testing.T) {
	for _, dims := range []int{1, 2, 5, 768, 3072, 16384} {
		var names []string
		for _, c := range Defaults(dims) {
			if err := c.admits(dims); err != nil || slices.Contains(names, c.String()) {
				t.Errorf("%d dimensions, %s: %v", dims, c, err)
			}
			names = append(names, c.String())
		}
	}
}

// scores returns the score of each query and row, under a codec that learns from the rows.
func scores(t *testing.T, name string, metric Metric, rows, queries f32.Matrix) (all []float64) {
	t.Helper()
	c, err := Parse(name)
	if err != nil {
		t.Fatal(err)
	}
	p, err := NewPlan([]Codec{c}, rows.Cols, metric, 1)
	if err == nil {
		err = p.Fit(t.Context(), rows)
	}
	if err != nil {
		t.Fatal(err)
	}
	views, ranges := p.NewViews(rows.Rows), Ranges{}
	views[0].Rows = rows
	p.Observe(ranges, p.Unranged(), views)
	p.SetRanges(ranges)
	p.Encode(views)
	asked := p.Queries(queries)[p.Ends[0]]
	for i := range queries.Rows {
		for j := range rows.Rows {
			all = append(all, asked.Score(i, &views[p.Ends[0]], j))
		}
	}
	return all
}

func near(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) < 1e-4*(1+math.Abs(y)) })
}

func TestKnownScores(t *testing.T) {
	rows, query := f32.FromRows([][]float32{{0, 7, -3}, {15, 7, 4}, {3.4, 7, 0}}), f32.FromRows([][]float32{{2, 1, -1}})
	for _, c := range []struct {
		name   string
		metric Metric
		want   []float64
	}{
		{"float32", L2, []float64{-22, -115, -19.48}},
		{"int4", Dot, []float64{10, 33, 13.2}}, // 3.4 becomes 3, and 0 becomes −3 + 6·7/15
		// The query's codes are −94, −128 and −56, and those of the rows (−128, −128, −128), (127, −128, 127) and (−71, −128, −19).
		{"int8-codes", Dot, []float64{35584, -2666, 24122}},
		{"bits", Dot, []float64{-1, -1, 0}},
		{"dims:1", Cosine, []float64{0, 1, 1}},
		{"dims:2+int4", L2, []float64{-20, -102.5, -18.5}},
	} {
		if got := scores(t, c.name, c.metric, rows, query); !near(got, c.want) {
			t.Errorf("%s by %s: got %v, want %v", c.name, c.metric, got, c.want)
		}
	}
}

// shifted returns rows whose values, past the first few dimensions, are all the offset.
func shifted(seed uint64, n, p, varying int, offset float32) f32.Matrix {
	x, m := testenv.Gaussian(seed, n, varying), f32.New(n, p)
	for i := range n {
		f32.Narrow(m.Row(i), x.RawRowView(i), 1)
		for k := range p {
			m.Row(i)[k] += offset
		}
	}
	return m
}

func TestWhatDropsNothingChangesNoScore(t *testing.T) {
	rows, queries := shifted(1, 50, 40, 3, 2), shifted(2, 5, 40, 3, 2)
	// The mean is a fourth direction for inner products, and none for distances.
	for metric, names := range map[Metric][]string{Dot: {"pca:4", "random:40"}, L2: {"pca:3", "dims:9+pca:3", "random:40"}} {
		for _, name := range names {
			if !near(scores(t, name, metric, rows, queries), scores(t, "float32", metric, rows, queries)) {
				t.Errorf("%s changes the scores by %s", name, metric)
			}
		}
	}
}

func TestRotatedBitsScoreARowAgainstItselfExactly(t *testing.T) {
	rows := shifted(1, 9, 40, 40, 3)
	for _, metric := range []Metric{Dot, L2} {
		got, want := scores(t, "rotated-bits", metric, rows, rows), scores(t, "float32", metric, rows, rows)
		for i := 0; i < len(got); i += rows.Rows + 1 {
			if !near(got[i:i+1], want[i:i+1]) {
				t.Errorf("by %s: got %g, want %g", metric, got[i], want[i])
			}
		}
	}
}

// Lucene's score, term by term as its ScalarQuantizer describes it.
func TestInt7ScoresAsLuceneDoes(t *testing.T) {
	const n, p = 40, 30
	rows, queries := shifted(1, n, p, p, 1), shifted(2, 3, p, p, 1)
	var low, high float64
	for batch := range 2 {
		var values []float32
		for i := range 20 {
			values = append(values, rows.Row(20*batch+i)...)
		}
		slices.Sort(values) // of 600 values, 600/31/2 rounds to 10 at each end
		low, high = low+float64(values[10])/2, high+float64(values[589])/2
	}
	alpha := (high - low) / 127
	code := func(x float32) (level, correction float64) {
		v := float64(x)
		level = math.Round((min(max(v, low), high) - low) / alpha)
		return level, low*(v-low/2) + (v-low-level*alpha)*level*alpha
	}
	var want []float64
	for i := range queries.Rows {
		for j := range n {
			score := 0.0
			for k := range p {
				a, ca := code(queries.Row(i)[k])
				b, cb := code(rows.Row(j)[k])
				score += alpha*alpha*a*b + ca + cb
			}
			want = append(want, score)
		}
	}
	if got := scores(t, "int7", Dot, rows, queries); !near(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestProductCodesKeepPartsThatTakeFewValues(t *testing.T) {
	rows, queries, few := f32.New(600, 12), shifted(2, 3, 12, 12, 0), shifted(1, 40, 4, 4, 100)
	for i := range rows.Rows {
		for part, step := range []int{1, 7, 15} {
			copy(rows.Row(i)[4*part:], few.Row(i/step%few.Rows))
		}
	}
	if !near(scores(t, "pq:3", L2, rows, queries), scores(t, "float32", L2, rows, queries)) {
		t.Error("256 centroids do not keep 40 values")
	}
}

func TestProductCodesNeedARowForEachCentroid(t *testing.T) {
	p, err := NewPlan([]Codec{{{"pq", 2}}}, 4, L2, 1)
	if err == nil {
		err = p.Fit(t.Context(), shifted(1, 255, 4, 4, 0))
	}
	if err == nil || !strings.Contains(err.Error(), "pq:2: 256 centroids need") {
		t.Errorf("got %v", err)
	}
}
