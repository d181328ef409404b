package forecast

import (
	"math"
	"slices"
	"testing"

	"example.com/embedverify/internal/stats"
)

func TestTheModelMeetsItsClosedForms(t *testing.T) {
	// Sheppard: both of a normal pair are above their medians with chance ¼ + asin(ρ)/2π.
	for _, nu := range []float64{0.01, 1, 5} {
		s, want := search{20, 10, 10}, 0.5+math.Asin(1/math.Hypot(1, nu))/math.Pi
		if got := s.recall(math.Log(nu)); math.Abs(got-want) > 1e-6 || math.Abs(s.level(want)-math.Log(nu)) > 1e-3 {
			t.Errorf("ν = %g: recall %g, want %g; level %g", nu, got, want, s.level(want))
		}
	}
}

// ideal returns a pilot whose level is the given function of rows over k.
func ideal(rows, rescore int, level func(rowsEach float64) float64) Pilot {
	p := Pilot{Rows: rows, K: 10, Rescore: rescore, Recalls: func(parts, k, found int) []float64 {
		s := search{float64(rows) / float64(parts), k, found}
		return slices.Repeat([]float64{s.recall(level(s.rows / float64(k)))}, 1000)
	}}
	p.Recall = stats.Around(p.Recalls(1, 10, 10*rescore)[0], 0.01)
	return p
}

func TestASteadyDriftIsCarriedOnAndTheIntervalWidens(t *testing.T) {
	level := func(rowsEach float64) float64 { return -0.1 * math.Log(rowsEach) }
	for _, rescore := range []int{1, 4} {
		p, width := ideal(10000, rescore, level), 0.0
		for _, rows := range []int{10000, 1e5, 1e6, 1e8} {
			got, want := p.At(rows), search{float64(rows), 10, 10 * rescore}.recall(level(float64(rows)/10))
			if math.Abs(got.Value-want) > 0.002 || got.High-got.Low <= width {
				t.Errorf("×%d at %d rows: got %+v, want %g in over %g", rescore, rows, got, want, width)
			}
			width = got.High - got.Low
		}
	}
}

func TestABendThatOnlyTheNearestShowIsSeen(t *testing.T) {
	// Recall@10 has seen no drift by 10,000 rows, but recall@1 has.
	level := func(rowsEach float64) float64 { return -0.5 - 0.3*max(0, math.Log(rowsEach/1000)) }
	got, want := ideal(10000, 1, level).At(80000), search{80000, 10, 10}.recall(level(8000))
	if math.Abs(got.Value-want) > 0.02 {
		t.Errorf("got %+v, want %g", got, want)
	}
}

func TestACodecThatRelearnsLosesMore(t *testing.T) {
	plain := ideal(1000, 1, func(float64) float64 { return -2 })
	widening, fitted := plain, plain
	widening.Widening, widening.Rounding = 1.1, 1
	half := func(level float64) []float64 {
		return slices.Repeat([]float64{search{500, 10, 10}.recall(level)}, 1000)
	}
	fitted.Training = &Training{Vectors: 300, Sampled: 1000, Rows: 500, K: 10, Seen: half(-2), Unseen: half(-1.5)}
	for _, p := range []Pilot{widening, fitted} {
		if p.At(1e5).Value > plain.At(1e5).Value-0.01 || p.At(1000) != plain.At(1000) {
			t.Errorf("got %v and %v, against %v and %v", p.At(1000), p.At(1e5), plain.At(1000), plain.At(1e5))
		}
	}
}

func TestAPilotThatLostNothingLeavesRoomForLosingNothing(t *testing.T) {
	p := ideal(500, 1, func(float64) float64 { return leastLevel })
	p.Recall = stats.Estimate{Value: 1, Low: 0.997, High: 1}
	if e := p.At(4000); e.High != 1 || e.Low > 0.997 {
		t.Errorf("got %+v", e)
	}
}
