package generators

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

func TestTFIDFByHand(t *testing.T) {
	set, err := TFIDF([]Document{{"x", "Cat cat dog"}, {"y", " "}, {"", "dog"}})
	if err != nil {
		t.Fatal(err)
	}
	cat := 2 * (1 + math.Log(3.0/2))
	length := math.Hypot(cat, 1)
	if want := mat.NewDense(2, 2, []float64{cat / length, 1 / length, 0, 1}); !mat.EqualApprox(set.X, want, 1e-15) {
		t.Errorf("got\n%v\nwant\n%v", mat.Formatted(set.X), mat.Formatted(want))
	}
	if diff := cmp.Diff([]string{"x", ""}, set.Labels); diff != "" {
		t.Errorf("labels (-want +got):\n%s", diff)
	}
}

func TestDocumentVectorsAreTFIDFTimesTheTable(t *testing.T) {
	words := []string{"a", "b", "c", "d"}
	vectors := mat.NewDense(4, 2, []float64{1, 2, -3, 4, 5, 0.5, 7, -8})
	rapid.Check(t, func(t *rapid.T) {
		known := []Document{{Text: "a b c d"}} // fixes the order of the columns
		noisy := []Document{{Text: "unknown"}, known[0]}
		for _, bag := range rapid.SliceOf(rapid.SliceOf(rapid.SampledFrom(words))).Draw(t, "bags") {
			known = append(known, Document{Text: strings.Join(bag, " ")})
			noisy = append(noisy, Document{Text: strings.ToUpper(strings.Join(bag, ", "))})
		}
		weights, err := TFIDF(known)
		if err != nil {
			t.Fatal(err)
		}
		got, err := DocumentVectors(&WordTable{Words: words, Vectors: vectors}, noisy)
		if err != nil {
			t.Fatal(err)
		}
		var want mat.Dense
		want.Mul(weights.X, vectors)
		if !mat.EqualApprox(got.X, &want, 1e-12) || got.Labels != nil {
			t.Fatalf("got %v with labels %q, want %v and none", got.X, got.Labels, want)
		}
	})
}

func TestDocumentVectorsRefuseUnusableInput(t *testing.T) {
	one := mat.NewDense(1, 1, []float64{1})
	for want, table := range map[string]*WordTable{
		"need a table":           nil,
		"2 words, but 1":         {Words: []string{"a", "b"}, Vectors: one},
		"none of the documents'": {Words: []string{"z"}, Vectors: one},
	} {
		if _, err := DocumentVectors(table, []Document{{Text: "a"}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
	if _, err := TFIDF([]Document{{Text: " "}}); err == nil {
		t.Error("TFIDF accepted a corpus with no word")
	}
}
