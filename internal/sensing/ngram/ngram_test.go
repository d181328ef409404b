package ngram

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/sensing/sparse"
	"example.com/embedverify/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestClean(t *testing.T) {
	document := []int{1, 1, 2, 1, 3, 1}
	for n, want := range map[int][]int{1: document, 2: {1, 2, 1, 3, 1}, 3: {1, 2, 3, 1}} {
		if got := Clean(document, n); !slices.Equal(got, want) {
			t.Errorf("n = %d: got %v, want %v", n, got, want)
		}
	}
}

func TestBagsIgnoreOrder(t *testing.T) {
	grams, numbered := Number([][]int{{5, 0, 5, 2}, {7}, {2, 5}}, 2)
	bags := []sparse.Vector{Bag(numbered[0]), Bag(numbered[1]), Bag(numbered[2])}
	if diff := cmp.Diff([][]int{{0, 5}, {2, 5}}, grams); diff != "" {
		t.Error(diff)
	}
	want := []sparse.Vector{{Index: []int{0, 1}, Value: []float64{2, 1}}, {}, {Index: []int{1}, Value: []float64{1}}}
	if diff := cmp.Diff(want, bags); diff != "" {
		t.Error(diff)
	}
}

func TestCleanDocumentsRepeatNoWordInAnNGram(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, Longest).Draw(t, "n")
		document := Clean(rapid.SliceOf(rapid.IntRange(0, 4)).Draw(t, "document"), n)
		grams, numbered := Number([][]int{document}, n)
		for _, gram := range grams {
			if len(slices.Compact(slices.Clone(gram))) != n {
				t.Fatalf("%v repeats a word", gram)
			}
		}
		if got, want := floats.Sum(Bag(numbered[0]).Value), max(0, len(document)-n+1); got != float64(want) {
			t.Fatalf("%g n-grams, want %d", got, want)
		}
	})
}
