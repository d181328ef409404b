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
		"dims:25": 100, "pca:25+int4": 13, "dims:50+random:9+bits": 2,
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

func TestEveryLadderFitsItsDimension(t *testing.T) {
	for _, dims := range []int{1, 2, 5, 768, 3072, 16384} {
		var names []string
		for _, c := range Ladder(dims) {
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
