package checks_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/generators/vecfile"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/internal/testenv"
)

// toyWords is a Gaussian table of 300 words, and documents of 1 to 12 of them.
// A document's label says whether most of its words are even, as the first dimension does.
func toyWords(dims, documents int) *checks.Words {
	const words = 300
	rng := seed.Rand(1, "toy words")
	w := &checks.Words{Corpus: "toy.txt", Table: &generators.WordTable{Name: "toy", Vectors: generators.GaussianVectors(rng, words, dims)}}
	for j := range words {
		w.Table.Words = append(w.Table.Words, fmt.Sprint("w", j))
		w.Table.Vectors.Set(j, 0, float64(1-2*(j%2))/math.Sqrt(float64(dims)))
	}
	for i := range documents {
		var text []string
		for range 1 + rng.IntN(12) {
			text = append(text, w.Table.Words[2*rng.IntN(words/2)+i%2])
		}
		w.Documents = append(w.Documents, generators.Document{Label: []string{"even", "odd"}[i%2], Text: strings.Join(text, " ")})
	}
	return w
}

func tryWords(t *testing.T, only string, s checks.Settings, w *checks.Words) (*checks.Outcome, error) {
	t.Helper()
	list, err := checks.Select(checks.All(), []string{"recovery/" + only}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return checks.Run(t.Context(), list, s, checks.Input{Words: w})
}

func runWords(t *testing.T, only string, s checks.Settings, w *checks.Words) *checks.Outcome {
	t.Helper()
	out, err := tryWords(t, only, s, w)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func wordsMeasure(t *testing.T, out *checks.Outcome, id string) checks.Measure {
	t.Helper()
	i := slices.IndexFunc(out.Measures, func(m checks.Measure) bool { return m.ID == "recovery/"+id && m.Case == "" })
	if i < 0 {
		t.Fatalf("no measure %s", id)
	}
	return out.Measures[i]
}

func wantWordsVerdict(t *testing.T, out *checks.Outcome, want checks.Verdict, note string) {
	t.Helper()
	for _, r := range out.Results {
		if r.Verdict != want || !strings.Contains(r.Note, note) {
			t.Errorf("%s: got %s (%s), want %s (%s)", r.ID, r.Verdict, r.Note, want, note)
		}
	}
	if len(out.Results) == 0 {
		t.Error("no results")
	}
}

func TestWordsChecksPassASoundTable(t *testing.T) {
	wantWordsVerdict(t, runWords(t, "*", checks.Settings{Sample: 1000}, toyWords(40, 1000)), checks.Passed, "")
}

func TestWordsChecksRejectWhatTheyShould(t *testing.T) {
	pruned := func(w *checks.Words) {
		for j := range 100 {
			w.Table.Vectors.SetRow(j, w.Table.Vectors.RawRowView(j+101))
		}
	}
	for id, spoil := range map[string]func(*checks.Words){
		"documents": pruned, "hyperplane": pruned, "coherence": pruned,
		"accuracy": func(w *checks.Words) { // each odd word has an even word's vector
			for j := 0; j < 300; j += 2 {
				w.Table.Vectors.SetRow(j, w.Table.Vectors.RawRowView(j+1))
			}
		},
		"random-signals": func(w *checks.Words) { // evenly spread, where random signs have only 8 directions
			w.Table.Vectors = generators.GaussianVectors(seed.Rand(1, "spread"), 300, 4)
			for i := range w.Documents {
				w.Documents[i].Text = w.Table.Words[i%300]
			}
		},
		"length": func(w *checks.Words) { // three words each, at the transition, where the formula's two spare dimensions tell
			w.Table, w.Rademacher, w.Documents = nil, 19, nil
			for i := range 500 {
				w.Documents = append(w.Documents, generators.Document{Text: fmt.Sprintf("a%d b%d c%d", i%97, i%101, i%103)})
			}
		},
	} {
		t.Run(id, func(t *testing.T) {
			w := toyWords(40, 400)
			spoil(w)
			wantWordsVerdict(t, runWords(t, id, checks.Settings{}, w), checks.Failed, "")
		})
	}
}

func TestRademacherWordsFollowThePrediction(t *testing.T) {
	w := toyWords(1, 600)
	w.Table, w.Rademacher = nil, 130 // past the transition of every solver
	for _, s := range []checks.Settings{{}, {Solver: "bp+", NGrams: 2}, {Solver: "omp", NGrams: 3}, {Solver: "omp+"}} {
		s.Sample = 200
		if r := runWords(t, "documents", s, w).Results[0]; r.Verdict != checks.Passed || *r.Measured < 0.9 || r.Tolerance != 0.1 {
			t.Errorf("%+v: %s at %.2f against %.2f, tolerance %g", s, r.Verdict, *r.Measured, *r.Expected, r.Tolerance)
		}
	}
	// The advised dimension must do what it promises.
	w.Rademacher = int(wordsMeasure(t, runWords(t, "length", checks.Settings{}, w), "dimension-95").Value)
	if m := wordsMeasure(t, runWords(t, "documents", checks.Settings{}, w), "exact"); *m.High < 0.95 || m.Value > 0.995 {
		t.Errorf("%d dimensions recover %.3f", w.Rademacher, m.Value)
	}
}

func TestWordsAreScoredByCount(t *testing.T) {
	// "c" has the direction of a + b, so "a b" is read as √2 of c, which rounds to "c".
	table := &generators.WordTable{Words: []string{"a", "b", "c", "d"}, Vectors: mat.NewDense(4, 3, []float64{5, 0, 0, 0, 1, 0, 2, 2, 0, 0, 0, 1})}
	out := runWords(t, "documents", checks.Settings{}, &checks.Words{
		Table: table, Documents: []generators.Document{{Text: "A a unknown"}, {Text: "a b d d"}, {Text: "c"}, {Text: "none"}},
	})
	for id, want := range map[string]float64{"exact": 2.0 / 3, "f1": (1 + 4.0/7 + 1) / 3, "coverage": 7.0 / 9} {
		if got := wordsMeasure(t, out, id).Value; math.Abs(got-want) > 1e-12 {
			t.Errorf("%s is %g, want %g", id, got, want)
		}
	}
	if !slices.ContainsFunc(out.Warnings, func(w string) bool { return strings.HasPrefix(w, "1 of 4 documents") }) {
		t.Errorf("warnings: %q", out.Warnings)
	}
}

func TestCoherenceNamesItsPair(t *testing.T) {
	w := toyWords(40, 400)
	floats.ScaleTo(w.Table.Vectors.RawRowView(17), -3, w.Table.Vectors.RawRowView(250))
	out := runWords(t, "coherence", checks.Settings{}, w)
	m, low, high := wordsMeasure(t, out, "coherence"), wordsMeasure(t, out, "rip-lower-bound"), wordsMeasure(t, out, "rip-upper-bound")
	if math.Abs(m.Value-1) > 1e-12 || !strings.Contains(m.Note, `"w17"`) || !strings.Contains(m.Note, `"w250"`) || low.Value < 1 || low.Value > high.Value {
		t.Errorf("got %+v, between %g and %g", m, low.Value, high.Value)
	}
}

func TestWordsChecksSayWhyTheySkip(t *testing.T) {
	wantWordsVerdict(t, runWords(t, "documents", checks.Settings{Sample: 50}, &checks.Words{Rademacher: 12}), checks.Skipped, "too long for this dimension")
	wantWordsVerdict(t, runWords(t, "length", checks.Settings{Solver: "omp"}, toyWords(40, 50)), checks.Skipped, "--solver bp")
	wantWordsVerdict(t, runWords(t, "accuracy", checks.Settings{}, toyWords(40, 30)), checks.Skipped, "two classes of 20")
	few := &checks.Words{Rademacher: 40, Documents: toyWords(1, 200).Documents}
	wantWordsVerdict(t, runWords(t, "accuracy", checks.Settings{}, few), checks.Skipped, "promises nothing")
}

func TestWordsWithoutACorpusDrawOne(t *testing.T) {
	out := runWords(t, "documents", checks.Settings{Sample: 50}, &checks.Words{Table: toyWords(80, 0).Table})
	if len(out.Warnings) != 1 || !strings.Contains(out.Warnings[0], "Zipf's law from the table's own order") || *out.Results[0].Measured < 0.5 {
		t.Errorf("got %+v, with warnings %q", out.Results[0], out.Warnings)
	}
}

func TestBadWordsAreErrors(t *testing.T) {
	table, some := toyWords(4, 0).Table, []generators.Document{{Text: "w1 w2"}}
	broken := &generators.WordTable{Words: []string{"w1", "w2"}, Vectors: mat.NewDense(2, 2, []float64{0, 0, 1, math.NaN()})}
	for want, w := range map[string]*checks.Words{
		"empty.txt has no words":  {Table: table, Corpus: "empty.txt"},
		"is only 3.3% (1 of 30":   {Table: table, Documents: []generators.Document{{Text: "w1" + strings.Repeat(" x", 29)}}},
		"is only 0.0% (0 of 2":    {Table: broken, Documents: some},
		"is only 0.0% (0 of 1":    {Table: &generators.WordTable{}, Documents: []generators.Document{{Text: "x"}}},
		"the table has no words":  {Table: &generators.WordTable{}},
		"2 words, but 300":        {Table: &generators.WordTable{Words: broken.Words, Vectors: table.Vectors}},
		"at least 1, not 0":       {},
		"that a matrix may hold;": {Rademacher: math.MaxInt, Documents: some},
	} {
		if _, err := tryWords(t, "*", checks.Settings{}, w); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "broke") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTinyCorporaGetAVerdict(t *testing.T) {
	for _, text := range []string{"w1", "w1 w1", "w1 w2", "w1 w2 w3 w1"} {
		for _, dims := range []int{1, 2, 9} {
			for _, solver := range []string{"bp", "bp+", "omp", "omp+"} {
				w := &checks.Words{Table: toyWords(dims, 0).Table, Documents: []generators.Document{{Text: text}}}
				for _, r := range runWords(t, "*", checks.Settings{Solver: solver, NGrams: 3}, w).Results {
					if r.Verdict == checks.Passed && r.ID != "recovery/coherence" {
						t.Errorf("%q in %d dimensions: %s passes on one document", text, dims, r.ID)
					}
				}
			}
		}
	}
}

func TestWordsResultsDependOnlyOnTheSeed(t *testing.T) {
	w, s := toyWords(30, 200), checks.Settings{Seed: 5, Sample: 120, NGrams: 2}
	before := mat.DenseCopyOf(w.Table.Vectors)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	all := runWords(t, "*", s, w)
	runtime.GOMAXPROCS(3)
	for _, want := range all.Results {
		if diff := cmp.Diff(want, runWords(t, strings.TrimPrefix(want.ID, "recovery/"), s, w).Results[0]); diff != "" {
			t.Error(diff)
		}
	}
	if !mat.Equal(before, w.Table.Vectors) {
		t.Error("the table was changed")
	}
}

func TestMisprintShrinksToOneEntry(t *testing.T) {
	list, err := checks.Select(checks.All(), []string{"recovery/inner-products"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	out, err := checks.Run(t.Context(), list, checks.Settings{Seed: 1}, checks.Input{Theorems: &checks.Theorems{}})
	if err != nil {
		t.Fatal(err)
	}
	if r := out.Results[len(out.Results)-1]; r.Verdict != checks.Rejected || !strings.Contains(r.Note, "Gaussian 1 × 2, k = 1, x′ = x:") {
		t.Errorf("got %s: %s", r.Verdict, r.Note)
	}
}

func TestSensingFigures(t *testing.T) {
	w := toyWords(50, 60)
	figures, err := checks.SensingFigures(t.Context(), checks.Settings{}, w)
	if err != nil || len(figures) != 4 {
		t.Fatalf("%d figures: %v", len(figures), err)
	}
	for _, f := range figures[:3] {
		for _, s := range f.Plots[0].Series {
			if !slices.Equal(s.X, []float64{10, 20, 30, 40, 50}) || s.Y[0] > 0.4 || s.Y[4] < 0.7 {
				t.Errorf("%s, %s: %v at %v", f.Name, s.Name, s.Y, s.X)
			}
		}
	}
	// In all its dimensions, the table has only been rotated.
	if got, want := figures[0].Plots[0].Series[0].Y[4], *runWords(t, "documents", checks.Settings{}, w).Results[0].Measured; got != want {
		t.Errorf("the figure ends at %g, and the check measures %g", got, want)
	}
}

// The ranges are 99% intervals for 200 sentences, about shares that NumPy gives.
func TestGloVeLeadsOnSST(t *testing.T) {
	table, _, err := vecfile.LoadWords(t.Context(), vecfile.Options{}, testenv.Data(t, "text", "glove100-sst.txt.gz"), nil)
	if err != nil {
		t.Fatal(err)
	}
	documents, _, err := vecfile.LoadDocuments(t.Context(), vecfile.Options{}, testenv.Data(t, "text", "sst-train.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	r := runWords(t, "documents", checks.Settings{Seed: 1, Sample: 200}, &checks.Words{Table: table, Documents: documents}).Results[0]
	if r.Verdict != checks.Passed || math.Abs(*r.Measured-0.64) > 0.09 || math.Abs(*r.Expected-0.22) > 0.08 {
		t.Errorf("%s, at %.3f against %.3f", r.Verdict, *r.Measured, *r.Expected)
	}
}
