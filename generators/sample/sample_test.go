package sample

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/embedverify/generators"
)

func TestLoad(t *testing.T) {
	s, err := Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, set := range []*generators.Set{s.GloVe, s.TFIDF} {
		sizes := map[string]int{}
		for _, label := range set.Labels {
			sizes[label]++
		}
		if rows, _ := set.X.Dims(); rows != len(s.Documents) || !cmp.Equal(sizes, map[string]int{"artifact": 600, "person": 600}) {
			t.Errorf("%s has %d rows in classes %v", set.Name, rows, sizes)
		}
	}
	// GloVe 6B's own values; float16 keeps 11 bits.
	got := s.Table.Vectors.RawRowView(slices.Index(s.Table.Words, "water"))
	if want := []float64{-0.5525, 0.80299, 0.24846}; len(got) != 100 || !cmp.Equal(want, got[:3], cmpopts.EquateApprox(1.0/2048, 0)) {
		t.Errorf("the vector of water has %d values and starts %v, want 100 and %v", len(got), got[:3], want)
	}
	if size := len(documents) + len(words) + len(vectors); size > 2e6 {
		t.Errorf("the sample takes %d bytes of every binary, over 2 MB", size)
	}
}
