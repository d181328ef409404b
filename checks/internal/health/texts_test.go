package health

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/generators/sample"
	"example.com/embedverify/internal/stats/seed"
)

// bundledTexts returns the bundled documents with their vectors.
func bundledTexts(t *testing.T, sparse bool) *generators.Set {
	t.Helper()
	s, err := sample.Load()
	if err != nil {
		t.Fatal(err)
	}
	set := &generators.Set{X: s.GloVe.X}
	if sparse {
		set.X = s.TFIDF.X
	}
	for i, d := range s.Documents {
		set.IDs, set.Texts = append(set.IDs, fmt.Sprint("doc-", i)), append(set.Texts, d.Text)
	}
	return set
}

func runTexts(t *testing.T, set *generators.Set, earlier *check.Earlier) *check.Outcome {
	t.Helper()
	list, err := check.Select(check.All(), []string{"health/texts"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	out, err := check.Run(t.Context(), list, check.Settings{}, check.Input{Set: set, Earlier: earlier})
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func wantVerdict(t *testing.T, out *check.Outcome, verdict check.Verdict, note string) {
	t.Helper()
	if r := out.Results[0]; r.Verdict != verdict || !strings.Contains(r.Note, note) {
		t.Errorf("got %s: %s; want %s: %s", r.Verdict, r.Note, verdict, note)
	}
}

func rotateTexts(texts []string, by int) { copy(texts, slices.Concat(texts[by:], texts[:by])) }

func TestSoundTextsPassAndTheControlIsRejected(t *testing.T) {
	out := runTexts(t, bundledTexts(t, false), nil)
	wantVerdict(t, out, check.Passed, "of 1,200 rows")
	if len(out.Results) != 2 || out.Results[1].Verdict != check.Rejected {
		t.Errorf("the results are %+v", out.Results)
	}
}

func TestWrongTextsAreListedInEveryShard(t *testing.T) {
	set := bundledTexts(t, false)
	rotateTexts(set.Texts[570:630], 5)
	x, half := set.X.(*mat.Dense), len(set.Texts)/2
	var shards generators.Shards
	for _, from := range []int{0, half} {
		shards = append(shards, &generators.Set{Name: t.TempDir(), X: x.Slice(from, from+half, 0, 100), IDs: set.IDs[from:][:half], Texts: set.Texts[from:][:half]})
	}
	read, err := generators.Collect(t.Context(), generators.Sampling{Sample: 1000}, shards)
	if err != nil {
		t.Fatal(err)
	}
	out := runTexts(t, read, nil)
	if wantVerdict(t, out, check.Failed, "another text"); t.Failed() {
		return
	}
	listed, right := slices.Collect(out.Results[0].Causes[0].BadRows), 0
	for _, row := range listed {
		if row.Row >= 570 && row.Row < 630 {
			right++
		}
	}
	if right < 57 || len(listed) > right+3 {
		t.Errorf("%d of 60 rows are listed, and %d others", right, len(listed)-right)
	}
	report, err := json.Marshal([]any{out, out.Kept, listed})
	if err != nil || slices.ContainsFunc(set.Texts, func(text string) bool { return len(text) > 20 && strings.Contains(string(report), text) }) {
		t.Errorf("a text is in the report, or %v", err)
	}
}

func TestSparseRowsAreJudged(t *testing.T) {
	set := bundledTexts(t, true)
	rotateTexts(set.Texts[100:200], 1)
	wantVerdict(t, runTexts(t, set, nil), check.Failed, "another text")
}

func TestAShiftOfEveryRowNeedsNoEarlierRun(t *testing.T) {
	set := bundledTexts(t, false)
	rotateTexts(set.Texts, 1)
	wantVerdict(t, runTexts(t, set, nil), check.Failed, "the vector of row i+1")
}

func TestTextsThatPredictNothingFailOnlyIfTheyOnceDid(t *testing.T) {
	set := bundledTexts(t, false)
	earlier := &check.Earlier{Kept: runTexts(t, set, nil).Kept}
	seed.Rand(1, "order").Shuffle(len(set.Texts), func(i, j int) { set.Texts[i], set.Texts[j] = set.Texts[j], set.Texts[i] })
	wantVerdict(t, runTexts(t, set, nil), check.Skipped, "cannot tell")
	wantVerdict(t, runTexts(t, set, earlier), check.Failed, "no longer predict")
	for i, text := range set.Texts {
		set.Texts[i] = fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
	}
	wantVerdict(t, runTexts(t, set, earlier), check.Skipped, "cannot tell")
}

func TestTooLittleCannotTell(t *testing.T) {
	set := bundledTexts(t, false)
	for _, rows := range []int{1, 49, 60, 150} {
		few := &generators.Set{X: set.X.(*mat.Dense).Slice(0, rows, 0, 100), Texts: set.Texts[:rows]}
		wantVerdict(t, runTexts(t, few, nil), check.Skipped, "cannot tell")
	}
	for _, s := range []*generators.Set{
		{X: set.X, Texts: make([]string, len(set.Texts))},
		{X: mat.NewDense(len(set.Texts), 8, nil), Texts: set.Texts},
		{X: set.X.(*mat.Dense).Slice(0, len(set.Texts), 0, 2), Texts: set.Texts},
	} {
		wantVerdict(t, runTexts(t, s, nil), check.Skipped, "cannot tell")
	}
}
