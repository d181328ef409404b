package main

import (
	"testing"

	"example.com/embedverify/internal/testenv"
)

// The bounds are the forecast's aims: from an eighth of a corpus, 2.5 points, in intervals that hold 95% of the
// time and are under 10 points wide. Of 52 such intervals, over 7 miss in fewer than one study in 200.
func holdsItsAims(t *testing.T, corpus, queries string) {
	s := study{seed: 1, pilots: 2}
	if err := s.load(t.Context(), corpus, queries); err != nil {
		t.Fatal(err)
	}
	trials, err := s.run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if got := summarise(trials); got.count != 52 || got.mean > 0.025 || got.held < 1-7.5/52 || got.width > 0.1 {
		t.Error(s.row(corpus, got))
	}
}

func TestForecastsForTheBundledWords(t *testing.T) { holdsItsAims(t, "", "") }

func TestForecastsForSentences(t *testing.T) {
	holdsItsAims(t, testenv.Data(t, "retrieval/vectors.npy"), testenv.Data(t, "retrieval/queries.npy"))
}
