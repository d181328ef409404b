package compress

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/generators/vecfile"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/internal/testenv"
)

// clumps returns normal rows, in runs of the given size that differ by the given deviation.
func clumps(seed uint64, rows, size int, deviation float64) *generators.Set {
	rng, x := rand.New(rand.NewPCG(seed, 0)), mat.NewDense(rows, 48, nil)
	centre := make([]float64, 48)
	for i := range rows {
		for j := range centre {
			if i%size == 0 {
				centre[j] = rng.NormFloat64()
			}
			x.Set(i, j, centre[j]+deviation*rng.NormFloat64())
		}
	}
	return &generators.Set{X: x}
}

func gaussian(queries int) *check.Corpus {
	return &check.Corpus{Rows: clumps(1, 1000, 1, 0), Queries: clumps(2, queries, 1, 0)}
}

func run(t *testing.T, id string, corpus *check.Corpus, s check.Search) *check.Outcome {
	t.Helper()
	list, err := check.Select(check.All(), []string{id}, nil)
	if err != nil {
		t.Fatal(err)
	}
	out, err := check.Run(t.Context(), list, check.Settings{Seed: 1, Search: s}, check.Input{Corpus: corpus})
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func wantVerdicts(t *testing.T, out *check.Outcome, want ...check.Verdict) {
	t.Helper()
	if !slices.EqualFunc(out.Results, want, func(r check.Result, v check.Verdict) bool { return r.Verdict == v }) {
		t.Errorf("got %+v, want %v", out.Results, want)
	}
}

func TestTheLawHoldsForIndependentRowsAndRejectsItsControl(t *testing.T) {
	out := run(t, "compress/law", gaussian(200), check.Search{Codecs: []string{"int4", "bits", "rotated-bits", "dims:24"}})
	wantVerdicts(t, out, check.Passed, check.Passed, check.Passed, check.Passed, check.Rejected)
	// A fine codec alone still has a control.
	wantVerdicts(t, run(t, "compress/law", gaussian(200), check.Search{Codecs: []string{"float16"}}), check.Passed, check.Rejected)
}

func TestTheLawFailsWhereRivalsShareTheirError(t *testing.T) {
	corpus := &check.Corpus{Rows: clumps(1, 1200, 30, 0.1)}
	wantVerdicts(t, run(t, "compress/law", corpus, check.Search{Codecs: []string{"dims:24"}}), check.Failed)
}

func TestALawThatNothingCouldContradictIsSkipped(t *testing.T) {
	wantVerdicts(t, run(t, "compress/law", gaussian(200), check.Search{Codecs: []string{"float32"}}), check.Skipped)
	for _, queries := range []int{1, 3} {
		wantVerdicts(t, run(t, "compress/law", gaussian(queries), check.Search{Codecs: []string{"int4"}}), check.Skipped)
	}
}

func TestEachNamedCodecMustReachTheMinimum(t *testing.T) {
	s := check.Search{Codecs: []string{"int8", "int4", "bits", "INT8"}, MinRecall: 0.95}
	out := run(t, "compress/target", gaussian(200), s)
	wantVerdicts(t, out, check.Passed, check.Passed, check.Failed)
	if want := "int4 with --rescore 4 is the cheapest"; !strings.HasPrefix(out.Answers[0], want) {
		t.Errorf("got %q, want %q", out.Answers, want)
	}
	s.Codecs = nil
	wantVerdicts(t, run(t, "compress/target", gaussian(200), s), check.Passed)
	// Ten queries that lose nothing cannot show 95%.
	s.Codecs = []string{"float32"}
	wantVerdicts(t, run(t, "compress/target", gaussian(10), s), check.Inconclusive)
}

func TestTheMinimumIsJudgedOnTheLargestCorpus(t *testing.T) {
	s := check.Search{Codecs: []string{"rotated-bits"}, Rescore: []int{4}, MinRecall: 0.6, Rows: []int{100}}
	wantVerdicts(t, run(t, "compress/target", gaussian(200), s), check.Passed)
	s.Rows = []int{1e7, 100}
	out := run(t, "compress/target", gaussian(200), s)
	if got := out.Results[0]; got.Verdict == check.Passed || *got.Measured != out.Measures[2].Value || out.Measures[2].CorpusRows != 1e7 {
		t.Errorf("got %+v, from %+v", got, out.Measures)
	}
}

func TestTheCheapestIsChosenByItsWholeInterval(t *testing.T) {
	options := []option{
		{codec: "large", bytes: 8, rescore: 1, recall: stats.Around(0.99, 0.005)},
		{codec: "rescored", bytes: 4, rescore: 4, recall: stats.Around(0.98, 0.01)},
		{codec: "plain", bytes: 4, rescore: 1, recall: stats.Around(0.93, 0.01)},
		{codec: "small", bytes: 2, rescore: 1, recall: stats.Around(0.96, 0.1)},
	}
	for least, want := range map[float64]string{0.5: "small", 0.9: "plain", 0.95: "rescored", 0.98: "large", 0.999: "large"} {
		if got, clears := choose(options, least); got.codec != want || clears != (least < 0.99) {
			t.Errorf("at %g: got %s, %t, want %s", least, got.codec, clears, want)
		}
	}
}

func TestACodecCostsTheRelevanceOfTheNeighboursThatItLoses(t *testing.T) {
	// Each query is a row of the corpus, slightly moved, and that row alone is relevant.
	corpus := &check.Corpus{Rows: clumps(1, 300, 1, 0), Queries: clumps(1, 100, 1, 0.5), Judgements: map[string]map[string]int{}}
	for i := range 90 {
		corpus.Judgements[strconv.Itoa(i)] = map[string]int{strconv.Itoa(i): 1}
	}
	got := map[string]check.Measure{}
	for _, m := range run(t, "compress/target", corpus, check.Search{Codecs: []string{"float16", "dims:3"}, Rescore: []int{1, 30}}).Measures {
		got[m.ID+" "+m.Case] = m
	}
	if m := got["compress/ndcg exact"]; m.Value != 1 || m.Rows != 90 {
		t.Errorf("the exact search has %+v", m)
	}
	if m := got["compress/ndcg-lost dims:3 x1"]; *m.Low < 0.3 {
		t.Errorf("three dimensions lose only %+v", m)
	}
	// To rescore all the rows is to search exactly.
	for _, name := range []string{"float16 x1", "dims:3 x30"} {
		if m := got["compress/ndcg-lost "+name]; m.Value != 0 || *m.High <= 0 {
			t.Errorf("%s loses %+v", name, m)
		}
	}
}

func questionTitles(t *testing.T) *check.Corpus {
	open := func(name string) generators.Source {
		source, err := vecfile.Open(t.Context(), vecfile.Options{}, testenv.Data(t, "retrieval", name))
		if err != nil {
			t.Fatal(err)
		}
		return source
	}
	return &check.Corpus{Rows: open("vectors.npy"), Queries: open("queries.npy")}
}

// The recalls are those of FAISS, Lucene 10.3 and sentence-transformers 5.3.
func TestCodecsAgreeWithTheirEngines(t *testing.T) {
	out := run(t, "compress/target", questionTitles(t), check.Search{Codecs: []string{"pq:96", "int7", "int8-codes"}, Rescore: []int{1}})
	for i, want := range []struct {
		engine string
		recall float64
	}{{"FAISS", 0.775}, {"Lucene", 0.982}, {"sentence-transformers", 0.788}} {
		if m := out.Measures[i]; math.Abs(m.Value-want.recall) > 0.02 || !strings.Contains(m.Note, want.engine) {
			t.Errorf("%s: %g as in %q, want %v", m.Case, m.Value, m.Note, want)
		}
	}
}

// The recalls at 1 and 4 times k are those of FAISS's exact search on the decoded vectors.
func TestRecallOfQuestionTitles(t *testing.T) {
	want := []float64{1, 1, 0.997, 1, 0.945, 1, 0.630, 0.927, 0.666, 0.954, 0.666, 0.955}
	out := run(t, "compress/law", questionTitles(t),
		check.Search{Codecs: []string{"float16", "int8", "int4", "bits", "dims:256", "dims:256+int8"}})
	for i, recall := range want {
		if m := out.Measures[i]; math.Abs(m.Value-recall) > 0.01 || math.Abs(*m.Predicted-recall) > 0.04 {
			t.Errorf("%s: measured %g and predicted %g, want %g", m.Case, m.Value, *m.Predicted, recall)
		}
	}
}
