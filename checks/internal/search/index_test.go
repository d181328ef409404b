package search

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/retrieval/index"
)

func (b *indexBench) passes(x builtIndex) check.Result {
	b.Helper()
	r, _ := b.want(b.corpus(x.Stored), check.Search{}, check.Passed, "")
	return r
}

func (b *indexBench) fails(x builtIndex, cause string) check.Result {
	b.Helper()
	r, _ := b.want(b.corpus(x.Stored), check.Search{}, check.Failed, cause)
	return r
}

// wantBadRows holds a cause to all the rows from one on.
func (b *indexBench) wantBadRows(c check.Cause, from int, detail string) {
	b.Helper()
	rows, to := slices.Collect(c.BadRows), len(b.rows)
	if len(rows) != to-from || c.Rows != len(rows) || rows[0].Row != from || rows[len(rows)-1].Row != to-1 || !strings.Contains(rows[0].Detail, detail) {
		b.Errorf("want rows %d to %d; got %d, from %+v", from, to, len(rows), rows[0])
	}
}

func TestIndexGivesTheLeastWidthThatPasses(t *testing.T) {
	for seed := range uint64(2) {
		b := newIndexBench(t, seed)
		for _, x := range []builtIndex{b.graph(b.rows, 6, 10), b.inverted(b.rows, 1)} {
			r := b.fails(x, "search-too-narrow")
			least, _ := strconv.Atoi(regexp.MustCompile(`=(\d+) is the least`).FindStringSubmatch(r.Note)[1])
			if curve := r.Plot.Series[0]; !slices.IsSorted(curve.X) || !slices.Contains(curve.X, float64(least)) {
				t.Errorf("the plot has %v, and the least width is %d", curve.X, least)
			}
			x.About.Width = least
			b.passes(x)
			x.About.Width--
			if out, err := b.try(b.corpus(x.Stored), check.Search{}); err != nil || out.Results[0].Verdict == check.Passed {
				t.Errorf("%s=%d passes too: %v", x.About.Setting, least-1, err)
			}
		}
	}
}

func TestIndexTrainedOnOtherRows(t *testing.T) {
	for seed := range uint64(3) {
		b := newIndexBench(t, seed)
		b.fails(b.inverted(b.around([][]float32{make([]float32, 32)}, 1000, 1), 2), "index-untrained")
	}
}

func TestIndexWithRowsThatNoLinkLeadsTo(t *testing.T) {
	b := newIndexBench(t, 1)
	x := b.graph(b.rows, 12, 80)
	cut := func(from int) {
		for slot := range x.Slots {
			for i := x.Graph.Offsets[slot]; i < x.Graph.Offsets[slot+1]; i++ {
				if x.Graph.Links[i] >= int32(from) {
					x.Graph.Links[i] = int32(slot)
				}
			}
		}
	}
	x.Graph.Entry, x.Graph.Top = 0, 0
	for slot := range x.Slots { // a ring through all the rows
		x.Graph.Links[x.Graph.Offsets[slot]] = int32((slot + 1) % x.Slots)
	}
	cut(1199)
	b.wantBadRows(b.passes(x).Causes[0], 1199, "no path") // one such row is listed, though the run passes
	cut(1000)
	r := b.fails(x, "unreachable")
	if b.wantBadRows(r.Causes[0], 1000, "no path"); !strings.Contains(r.Note, "no efSearch would clear 90%") {
		t.Error(r.Note)
	}
}

func TestIndexThatIsOutOfDate(t *testing.T) {
	b := newIndexBench(t, 1)
	b.wantBadRows(b.fails(b.flat(b.rows[:900]), "unreachable").Causes[0], 900, "not in the index")
	b.wantBadRows(b.fails(b.flat(slices.Concat(b.rows[:900], b.around(b.rows, 300, 0.2))), "unreachable").Causes[0], 900, "another vector")
	x := b.flat(b.rows)
	b.rows = b.rows[:900]
	if c := b.fails(x, "dead-rows").Causes[0]; c.Rows != 300 {
		t.Errorf("got %+v", c)
	}
}

func TestIndexTellsItsMetricFromItsCodes(t *testing.T) {
	b := newIndexBench(t, 1)
	raw := b.scaled(0.1)
	b.fails(b.flat(raw), "wrong-metric")
	b.fails(b.graph(b.scaled(0.5), 6, 100), "wrong-metric") // though few links lead to its short rows
	coarse, fine := b.flat(b.rounded(0.1)), b.flat(b.rounded(0.002))
	coarse.Lossy, fine.Lossy = true, true
	if r := b.fails(coarse, "codes-too-coarse"); len(r.Causes) != 1 {
		t.Errorf("got %+v", r.Causes)
	}
	// To normalise the rows as they are added is no fault.
	b.rows = raw
	b.passes(fine)
	b.fails(coarse, "codes-too-coarse")
	fine = b.flat(b.rounded(0.002))
	fine.Lossy = true
	b.fails(fine, "wrong-metric")
}

func TestIndexSaysWhatTheCosineWouldChange(t *testing.T) {
	b := newIndexBench(t, 1)
	for _, deviation := range []float64{0, 0.1} {
		b.rows = b.scaled(deviation)
		c := b.corpus(b.flat(b.rows).Stored)
		byCosine, err := b.try(c, check.Search{})
		if err != nil {
			t.Fatal(err)
		}
		_, out := b.want(c, check.Search{Metric: "dot"}, check.Passed, "")
		want := fmt.Sprintf("the cosine would change %.1f%% of the 10", 100-100**byCosine.Results[0].Measured)
		if said := strings.Join(out.Warnings, ""); deviation > 0 && !strings.Contains(said, want) || deviation == 0 && said != "" {
			t.Errorf("got %q; with unequal norms, want %q", said, want)
		}
	}
}

func TestIndexRowsAreMatchedByIDOrElseByPlace(t *testing.T) {
	b := newIndexBench(t, 1)
	backwards, places := slices.Clone(b.rows), []string(nil)
	slices.Reverse(backwards)
	for row := range b.rows {
		places = append(places, strconv.Itoa(len(b.rows)-1-row))
	}
	x := b.flat(backwards)
	x.IDs = places
	b.passes(x)
	x.IDs = nil
	b.ids = places
	b.passes(x)
	b.passes(b.flat(b.rows)) // whose numbers only look like the corpus's ids
}

func TestIndexOfOtherRowsIsRefused(t *testing.T) {
	b := newIndexBench(t, 1)
	named, coded := b.flat(b.rows[1:]), b.flat(b.rounded(0.1)[1:])
	named.IDs, coded.Lossy = slices.Repeat([]string{"doc"}, 1199), true
	for phrase, x := range map[string]builtIndex{
		"it has 3 dimensions":        b.flat([][]float32{{1, 2, 3}}),
		"its 1,200 vectors do not":   b.flat(newIndexBench(t, 2).rows),
		"or of these in another":     coded,
		`such as "doc", which --ids`: named,
	} {
		if _, err := b.try(b.corpus(x.Stored), check.Search{}); err == nil || !strings.Contains(err.Error(), "of other rows") || !strings.Contains(err.Error(), phrase) {
			t.Errorf("want %q; got %v", phrase, err)
		}
	}
}

func TestIndexMayReturnAnyOfManyCopies(t *testing.T) {
	b := newIndexBench(t, 1)
	b.rows = slices.Repeat(b.rows[:20], 60)
	x := b.flat(b.rows)
	rows := make([]int, len(b.rows))
	for slot := range rows {
		rows[slot] = slot%20 + 20*(59-slot/20) // so that it prefers the last copies
	}
	if x.SetRows(rows, len(rows)); *b.passes(x).Measured != 1 {
		t.Error("a copy of a true neighbour was not counted")
	}
}

func TestIndexWithHeldOutRowsHasTheRecallOfFreshQueries(t *testing.T) {
	b := newIndexBench(t, 1)
	x := b.graph(b.rows, 6, 10)
	fresh := *b.fails(x, "search-too-narrow").Measured
	b.queries = nil
	// The fresh queries' own interval reaches 4 points either way.
	if held := *b.fails(x, "search-too-narrow").Measured; math.Abs(held-fresh) > 0.05 {
		t.Errorf("got %g with rows held out, and %g with queries", held, fresh)
	}
}

func TestIndexResultsShowAnotherMetric(t *testing.T) {
	b := newIndexBench(t, 1)
	narrow := b.inverted(b.rows, 1)
	b.rows = b.scaled(0.1)
	for cause, x := range map[string]builtIndex{"wrong-metric": b.flat(b.rows), "": narrow} {
		answers, err := x.Stored.Search(t.Context(), index.Request{Queries: b.queries, K: 10, Width: 1})
		if err != nil {
			t.Fatal(err)
		}
		c := b.corpus(nil)
		c.Results = &check.Results{Rows: make([][]int, len(answers))}
		for q, hits := range answers {
			for _, h := range hits {
				c.Results.Rows[q] = append(c.Results.Rows[q], h.Row)
			}
		}
		if r, _ := b.want(c, check.Search{}, check.Failed, cause); cause == "" && r.Causes != nil {
			t.Errorf("results alone cannot show %+v", r.Causes)
		}
	}
}
