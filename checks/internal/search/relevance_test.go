package search_test

import (
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/generators/vecfile"
	"example.com/embedverify/internal/testenv"
)

const relevanceID = "search/relevance"

func against(c, reference *checks.Corpus) checks.Input {
	both := *c
	both.Reference, both.ReferenceQueries = reference.Rows, reference.Queries
	return checks.Input{Search: &both}
}

func valuesOf(out *checks.Outcome, name string) (values []float64) {
	for _, m := range out.Measures {
		if m.Case == name {
			values = append(values, m.Value)
		}
	}
	return values
}

func toFourPlaces(a, b float64) bool { return math.Abs(a-b) < 0.0001 }

func TestRelevanceIsPaired(t *testing.T) {
	d := newDemo(t)
	good, poor := d.corpus("vectors.npy", "queries.npy"), d.corpus("small.npy", "small-queries.npy")
	for _, c := range []struct {
		now, was     *checks.Corpus
		want, answer string
	}{{poor, good, "fail", "is worse"}, {good, poor, "pass", "is better"}, {good, good, "pass", "each of 200 queries"}} {
		earlier := &checks.Earlier{Kept: runOne(t, relevanceID, checks.Settings{}, checks.Input{Search: c.was}).Kept}
		for name, in := range map[string]checks.Input{"reference": against(c.now, c.was), "baseline": {Search: c.now, Earlier: earlier}} {
			out := runOne(t, relevanceID, checks.Settings{}, in)
			if got := verdictOf(out, name); got != c.want || !strings.Contains(strings.Join(out.Answers, " "), c.answer) {
				t.Errorf("against a %s: %s, want %s and %q: %v", name, got, c.want, c.answer, out.Answers)
			}
		}
	}

	// Judgements that have changed are no change in the search.
	earlier := &checks.Earlier{Kept: runOne(t, relevanceID, checks.Settings{}, checks.Input{Search: good}).Kept}
	for _, id := range slices.Sorted(maps.Keys(good.Judgements))[:150] {
		good.Judgements[id] = map[string]int{"doc-0": 1}
	}
	if out := runOne(t, relevanceID, checks.Settings{}, checks.Input{Search: good, Earlier: earlier}); verdictOf(out, "baseline") != "pass" {
		t.Errorf("after new judgements: %+v", out.Results)
	}
}

func TestTheSampleRunScoresAsInTrecEval(t *testing.T) {
	d := newDemo(t)
	c := d.corpus("vectors.npy", "queries.npy")
	var err error
	if c.Results, err = vecfile.LoadResults(t.Context(), vecfile.Options{}, filepath.Join(d.dir, "run.txt")); err != nil {
		t.Fatal(err)
	}
	// From trec_eval 9.0.8, with -m ndcg_cut.10 -m recip_rank -m recall.10.
	want := []float64{0.5117, 0.5677, 0.6368}
	if got := valuesOf(runOne(t, relevanceID, checks.Settings{}, checks.Input{Search: c}), "results"); !slices.EqualFunc(got, want, toFourPlaces) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestInputsThatDoNotBelongTogether(t *testing.T) {
	d := newDemo(t)
	run, err := vecfile.LoadResults(t.Context(), vecfile.Options{}, filepath.Join(d.dir, "run.txt"))
	if err != nil {
		t.Fatal(err)
	}
	sound := d.corpus("vectors.npy", "queries.npy")
	queryIDs := sound.Queries.(*generators.Set).IDs
	// matrix gives the run as row numbers, each changed.
	matrix := func(change func(row int) int) (rows [][]int) {
		for q, id := range queryIDs {
			rows = append(rows, nil)
			for _, doc := range run.IDs[id] {
				row, _ := strconv.Atoi(strings.TrimPrefix(doc, "doc-"))
				rows[q] = append(rows[q], change(row))
			}
		}
		return rows
	}
	same := func(row int) int { return row }
	renamed := func(s generators.Source, name func(i int) string) *generators.Set {
		set := *s.(*generators.Set)
		set.IDs = slices.Clone(set.IDs)
		for i := range set.IDs {
			set.IDs[i] = name(i)
		}
		return &set
	}
	for want, spoil := range map[string]func(c *checks.Corpus){
		"give --query-ids":                 func(c *checks.Corpus) { c.Queries = d.set("queries.npy", "") },
		"give --ids":                       func(c *checks.Corpus) { c.Rows = d.set("vectors.npy", "") },
		"judgements are for other queries": func(c *checks.Corpus) { c.Queries = renamed(c.Queries, strconv.Itoa) },
		"judgements are for another":       func(c *checks.Corpus) { c.Rows = renamed(c.Rows, strconv.Itoa) },
		"have the same id":                 func(c *checks.Corpus) { c.Queries = renamed(c.Queries, func(i int) string { return queryIDs[i/2] }) },
		"not from its model": func(c *checks.Corpus) {
			c.Reference, c.ReferenceQueries = c.Rows, d.set("other-queries.npy", "query-ids.txt")
		},
		"--reference-queries":            func(c *checks.Corpus) { c.Reference = d.set("small.npy", "ids.txt") },
		"results are for other queries":  func(c *checks.Corpus) { c.Results = &checks.Results{IDs: map[string][]string{"?": {"doc-1"}}} },
		"199 of the 200 queries have no": func(c *checks.Corpus) { c.Results = &checks.Results{IDs: map[string][]string{queryIDs[0]: {"doc-1"}}} },
		"199 lists":                      func(c *checks.Corpus) { c.Results = &checks.Results{Rows: matrix(same)[1:]} },
		"in another order": func(c *checks.Corpus) {
			c.Results = &checks.Results{Rows: slices.Concat(matrix(same)[1:], matrix(same)[:1])}
		},
		"count from 0": func(c *checks.Corpus) {
			c.Results = &checks.Results{Rows: matrix(func(row int) int { return row + 1 })}
		},
		"results are for another corpus": func(c *checks.Corpus) {
			c.Results = &checks.Results{Rows: matrix(func(row int) int { return row + 5000 })}
		},
		"give --k 1": func(c *checks.Corpus) { c.Results = &checks.Results{Lists: slices.Repeat([][]string{{"doc-1"}}, 200)} },
	} {
		c := *sound
		spoil(&c)
		if _, err := tryOne(t, relevanceID, checks.Settings{}, checks.Input{Search: &c}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCranfield(t *testing.T) {
	d := demo{t, testenv.Data(t, "cranfield")}
	models := map[string]*checks.Corpus{}
	// nDCG, MRR and recall at 10 by cosine, from trec_eval 10.0.
	for name, want := range map[string][]float64{"lsa": {0.3818, 0.5350, 0.4232}, "spacy": {0.1210, 0.2394, 0.1321}, "glove": {0.1436, 0.2523, 0.1553}} {
		models[name] = d.corpus(name+".npy", name+"-queries.npy")
		in := checks.Input{Search: models[name]}
		if got := valuesOf(runOne(t, relevanceID, checks.Settings{}, in), ""); !slices.EqualFunc(got, want, toFourPlaces) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
		if got := verdictOf(runOne(t, "search/queries", checks.Settings{}, in), ""); got != "pass" {
			t.Errorf("%s with its own queries: %s", name, got)
		}
	}
	for pair, want := range map[[2]string]string{{"spacy", "lsa"}: "fail", {"lsa", "spacy"}: "pass", {"spacy", "glove"}: "inconclusive"} {
		if got := verdictOf(runOne(t, relevanceID, checks.Settings{}, against(models[pair[0]], models[pair[1]])), "reference"); got != want {
			t.Errorf("%s against %s: %s, want %s", pair[0], pair[1], got, want)
		}
	}
	for rows, queries := range map[string]string{"lsa": "spacy", "spacy": "lsa"} {
		c := &checks.Corpus{Rows: models[rows].Rows, Queries: models[queries].Queries}
		if got := verdictOf(runOne(t, "search/queries", checks.Settings{}, checks.Input{Search: c}), ""); got != "other-space" {
			t.Errorf("%s with the queries of %s: %s", rows, queries, got)
		}
	}
}
