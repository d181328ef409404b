package theory_test

import (
	"math"
	"testing"

	"example.com/embedverify/theory"
)

func TestBestOfGaussians(t *testing.T) {
	// The first three are closed forms, and the others are from tables of normal order statistics.
	for n, want := range map[int]float64{1: 0, 2: 1 / math.SqrtPi, 3: 1.5 / math.SqrtPi, 10: 1.53875, 100: 2.50759, 1000: 3.24144} {
		if got := theory.BestOfGaussians(n); math.Abs(got-want) > 1e-5 {
			t.Errorf("the best of %d is %.6f, want %.6f", n, got, want)
		}
	}
}

func TestFlippedGain(t *testing.T) {
	if got := theory.FlippedGain([]float64{2, 0, 0}, []float64{4, 1, 1}); got != 2 {
		t.Errorf("a query along an axis of twice the mean variance gains %g", got)
	}
}
