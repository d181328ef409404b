package search_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/generators/sample"
	"example.com/embedverify/generators/vecfile"
)

// A demo is the bundled sample, as its files hold it.
type demo struct {
	*testing.T
	dir string
}

func newDemo(t *testing.T) demo {
	s, err := sample.Load()
	if err != nil {
		t.Fatal(err)
	}
	d := demo{t, t.TempDir()}
	for name, data := range s.Files() {
		if err := os.WriteFile(filepath.Join(d.dir, name), data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return d
}

// set reads all the rows of a file, and their ids if it is given some.
func (d demo) set(name, ids string) *generators.Set {
	var o vecfile.Options
	if ids != "" {
		o.IDs = []string{filepath.Join(d.dir, ids)}
	}
	source, err := vecfile.Open(d.Context(), o, filepath.Join(d.dir, name))
	if err != nil {
		d.Fatal(err)
	}
	var values []float64
	s, rows := &generators.Set{Name: name}, 0
	if _, err := source.Scan(d.Context(), func(r *generators.Row) error {
		if values, rows = append(values, r.Values...), rows+1; ids != "" {
			s.IDs = append(s.IDs, r.ID)
		}
		return nil
	}); err != nil {
		d.Fatal(err)
	}
	s.X = mat.NewDense(rows, len(values)/rows, values)
	return s
}

func (d demo) corpus(rows, queries string) *checks.Corpus {
	judged, err := vecfile.LoadJudgements(d.Context(), vecfile.Options{}, filepath.Join(d.dir, "qrels.txt"))
	if err != nil {
		d.Fatal(err)
	}
	return &checks.Corpus{Rows: d.set(rows, "ids.txt"), Queries: d.set(queries, "query-ids.txt"), Judgements: judged}
}

func changed(s generators.Source, f func(i, j int, v float64) float64) *generators.Set {
	set, x := *s.(*generators.Set), &mat.Dense{}
	x.Apply(f, set.X)
	set.X = x
	return &set
}

func tryOne(t *testing.T, id string, s checks.Settings, in checks.Input) (*checks.Outcome, error) {
	list, err := checks.Select(checks.All(), []string{id}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return checks.Run(t.Context(), list, s, in)
}

func runOne(t *testing.T, id string, s checks.Settings, in checks.Input) *checks.Outcome {
	t.Helper()
	out, err := tryOne(t, id, s, in)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// verdictOf returns the verdict of a case, with its first cause, or "" if there is no such case.
func verdictOf(out *checks.Outcome, name string) string {
	at := slices.IndexFunc(out.Results, func(r checks.Result) bool { return r.Case == name })
	if at < 0 {
		return ""
	}
	r := out.Results[at]
	if r.Verdict == checks.Failed && r.Causes != nil {
		return r.Causes[0].Cause
	}
	return string(r.Verdict)
}

func TestQueries(t *testing.T) {
	d := newDemo(t)
	rows, queries := d.set("vectors.npy", ""), d.set("queries.npy", "")
	first := func(n int, s *generators.Set) *generators.Set {
		return &generators.Set{X: s.X.(*mat.Dense).Slice(0, n, 0, 100)}
	}
	where := func(bad func(i, j int) bool, value func(j int) float64) *generators.Set {
		return changed(queries, func(i, j int, v float64) float64 {
			if bad(i, j) {
				return value(j)
			}
			return v
		})
	}
	zero := func(int) float64 { return 0 }
	for name, c := range map[string]struct {
		queries *generators.Set
		want    string
	}{
		"single words":     {queries, "pass"},
		"with an offset":   {changed(queries, func(_, j int, v float64) float64 { return 7*v + float64(j%3) }), "pass"},
		"one is zero":      {where(func(i, _ int) bool { return i == 3 }, zero), "pass"},
		"a popular one":    {where(func(i, _ int) bool { return i < 60 }, func(j int) float64 { return queries.X.At(0, j) }), "pass"},
		"another space":    {d.set("other-queries.npy", ""), "other-space"},
		"too few to tell":  {first(6, d.set("other-queries.npy", "")), "inconclusive"},
		"too few to try":   {first(4, queries), "skipped"},
		"one NaN":          {where(func(i, j int) bool { return i == 3 && j == 0 }, func(int) float64 { return math.NaN() }), "non-finite"},
		"three are zero":   {where(func(i, _ int) bool { return i < 3 }, zero), "zero-rows"},
		"most are one":     {where(func(i, _ int) bool { return i%3 > 0 }, func(j int) float64 { return queries.X.At(0, j) }), "one-vector"},
		"padded with zero": {where(func(_, j int) bool { return j >= 90 }, zero), "dead-dims"},
	} {
		for _, metric := range []string{"cosine", "dot"} {
			out := runOne(t, "search/queries", checks.Settings{Search: checks.Search{Metric: metric}}, checks.Input{Corpus: &checks.Corpus{Rows: rows, Queries: c.queries}})
			if got := verdictOf(out, ""); got != c.want {
				t.Errorf("%s, by %s: %s, want %s: %s", name, metric, got, c.want, out.Results[0].Note)
			}
		}
	}
}

func TestSomeQueriesFromAnotherSpace(t *testing.T) {
	d := newDemo(t)
	queries, other := d.set("queries.npy", ""), d.set("other-queries.npy", "")
	run := func(rows string, queries *generators.Set, s checks.Settings) *checks.Outcome {
		return runOne(t, "search/queries", s, checks.Input{Corpus: &checks.Corpus{Rows: d.set(rows, ""), Queries: queries}})
	}
	mixed := func(foreign int) *generators.Set {
		return changed(queries, func(i, j int, v float64) float64 {
			if i < foreign {
				return other.X.At(i, j)
			}
			return v
		})
	}
	for foreign, want := range map[int]string{0: "pass", 2: "pass", 60: "other-space", 100: "other-space"} {
		out := run("vectors.npy", mixed(foreign), checks.Settings{})
		if got := verdictOf(out, "mixed"); got != want || len(out.Warnings) > 0 {
			t.Fatalf("%d foreign queries: %q, want %s: %+v", foreign, got, want, out)
		}
		if causes := out.Results[1].Causes; want != "pass" && math.Abs(float64(causes[0].Rows-foreign)) > 20 {
			t.Errorf("%d foreign queries are counted as %d", foreign, causes[0].Rows)
		}
	}
	if got := verdictOf(run("vectors.npy", mixed(60), checks.Settings{Tolerances: map[string]float64{"search/queries": 0.5}}), "mixed"); got != "pass" {
		t.Errorf("with a tolerance that allows them: %s", got)
	}
	if out := run("small.npy", d.set("small-queries.npy", ""), checks.Settings{}); verdictOf(out, "mixed") != "" || len(out.Warnings) != 1 {
		t.Errorf("32 dimensions cannot show a minority, and the report must say so: %+v", out)
	}
}

func TestQueriesThatMoved(t *testing.T) {
	c := newDemo(t).corpus("vectors.npy", "queries.npy")
	queries := c.Queries
	earlier := &checks.Earlier{Kept: runOne(t, "search/queries", checks.Settings{}, checks.Input{Search: c}).Kept}
	// The queries have norms near 5.5, so an offset of 0.05 is a cosine distance of 0.004.
	prefixed := changed(queries, func(_, _ int, v float64) float64 { return v + 0.05 })
	for name, run := range map[string]struct {
		queries  generators.Source
		newModel bool
		want     string
	}{
		"rounded and scaled": {changed(queries, func(_, _ int, v float64) float64 { return math.Round(50 * v) }), false, "pass"},
		"a prefix":           {prefixed, false, "rows-changed"},
		"a new model":        {prefixed, true, ""},
	} {
		c.Queries = run.queries
		out := runOne(t, "search/queries", checks.Settings{Seed: 5, NewModel: run.newModel}, checks.Input{Search: c, Earlier: earlier})
		if got := verdictOf(out, "moved"); got != run.want || verdictOf(out, "") != "pass" {
			t.Errorf("%s: %q, want %q: %+v", name, got, run.want, out.Results)
		}
	}
}
