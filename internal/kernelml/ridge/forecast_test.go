package ridge

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/embedverify/internal/stats/seed"
)

// normalScores returns evenly spaced quantiles of each class's law, with one noise for all its rows.
func normalScores(sizes [2]int, laws [2]distuv.Normal, noise [2]float64) (p PilotScores) {
	for a, size := range sizes {
		for i := range size {
			p.Scores[a] = append(p.Scores[a], laws[a].Quantile((float64(i)+0.5)/float64(size)))
			p.Noise[a] = append(p.Noise[a], noise[a])
		}
	}
	return p
}

func TestForecastOfNormalScores(t *testing.T) {
	p := normalScores([2]int{1500, 500}, [2]distuv.Normal{{Mu: 1, Sigma: 2}, {Mu: 5, Sigma: 3}}, [2]float64{2, 7})
	for _, ratio := range []float64{0.2, 1, 4} {
		f := p.Forecast(ratio)
		sd := [2]float64{math.Sqrt(2 + 2*ratio), math.Sqrt(2 + 7*ratio)}
		pooled := math.Sqrt(0.75*sd[0]*sd[0] + 0.25*sd[1]*sd[1])
		low, high := distuv.Normal{Mu: 1, Sigma: sd[0]}, distuv.Normal{Mu: 5, Sigma: sd[1]}
		var best float64
		for t := 0.0; t < 20; t += 0.01 {
			best = max(best, 0.75*low.CDF(t)+0.25*high.Survival(t))
		}
		for name, pair := range map[string][2]float64{
			"gap":                       {f.Gap, 4},
			"spread":                    {f.Spread, pooled},
			"accuracy":                  {0.75*f.Recall[0] + 0.25*f.Recall[1], best},
			"recall of the first class": {f.Recall[0], low.CDF(f.Threshold)},
			"recall of the second":      {f.Recall[1], high.Survival(f.Threshold)},
		} {
			if !(math.Abs(pair[0]/pair[1]-1) < 0.003) { // the quantiles' variance is within 0.1% of the law's
				t.Errorf("ratio %g: %s is %g, want %g", ratio, name, pair[0], pair[1])
			}
		}
	}
}

func TestThresholdLeavesFishersOnlyOnEvidence(t *testing.T) {
	for _, sd := range [][2]float64{{2, 2}, {0.5, 3}, {3, 0.5}, {2, 1}} {
		laws := [2]distuv.Normal{{Mu: 1, Sigma: sd[0]}, {Mu: 5, Sigma: sd[1]}}
		for _, rows := range []int{40, 100, 800} {
			f := normalScores([2]int{3 * rows, rows}, laws, [2]float64{1, 1}).Forecast(1)
			// Two normal laws of one spread, weighted 3 to 1, cross here.
			fisher := 3 + f.Spread*f.Spread/4*math.Log(3)
			var want, best float64
			for u := -2.0; u < 2; u += 0.1 {
				at := fisher + u*f.Spread
				if right := float64(rows)*(3*laws[0].CDF(at)+laws[1].Survival(at)) - 15*u*u; right > best {
					want, best = at, right
				}
			}
			if math.Abs(f.Threshold-want) > 1e-9 {
				t.Errorf("spreads %v, %d rows: the threshold is %g, want %g; Fisher's is %g", sd, 4*rows, f.Threshold, want, fisher)
			}
		}
	}
}

func TestForecastTreatsTheClassesAlike(t *testing.T) {
	first, second := distuv.Normal{Mu: -1, Sigma: 2}, distuv.Normal{Mu: 2, Sigma: 1}
	f := normalScores([2]int{900, 300}, [2]distuv.Normal{first, second}, [2]float64{3, 0.5}).Forecast(0.3)
	first.Mu, second.Mu = -first.Mu, -second.Mu
	g := normalScores([2]int{300, 900}, [2]distuv.Normal{second, first}, [2]float64{0.5, 3}).Forecast(0.3)
	g.Threshold, g.Recall = -g.Threshold, []float64{g.Recall[1], g.Recall[0]}
	if diff := cmp.Diff(f, g, cmpopts.EquateApprox(1e-9, 0)); diff != "" || f.Excess == 0 {
		t.Errorf("%+v changes when the classes are swapped:\n%s", f, diff)
	}
}

func TestForecastAddsEachRowItsOwnNoise(t *testing.T) {
	// Rows far from the threshold have most of the noise, so more of it does little harm.
	var p PilotScores
	for a, side := range [2]float64{-1, 1} {
		for range 200 {
			p.Scores[a], p.Noise[a] = append(p.Scores[a], side, 5*side), append(p.Noise[a], 0.25, 4)
		}
	}
	want := (distuv.UnitNormal.CDF(1/math.Sqrt(4*0.25)) + distuv.UnitNormal.CDF(5/math.Sqrt(4*4))) / 2
	if f := p.Forecast(5); math.Abs(f.Recall[0]-want) > 1e-12 || math.Abs(f.Recall[1]-want) > 1e-12 || f.Threshold != 0 {
		t.Errorf("got %+v, want threshold 0 and recalls of %g", f, want)
	}
}

func TestLuckLimitsTheNoiseThatIsTakenAway(t *testing.T) {
	p := normalScores([2]int{900, 900}, [2]distuv.Normal{{Sigma: 2}, {Mu: 1, Sigma: 2}}, [2]float64{3, 3})
	p.Luck = 1 // so half of the variance, which is 4, stays
	for ratio, want := range map[float64]float64{0: 2, 0.75: 3.5, 1.5: 5.5} {
		if got := math.Pow(p.Forecast(ratio).Spread, 2); math.Abs(got-want) > 0.01 {
			t.Errorf("ratio %g: the variance is %g, want %g", ratio, got, want)
		}
	}
}

func TestForecastSmoothsTheCount(t *testing.T) {
	// With 16 rows, a quarter of the variance, which is 8/7, is spread as a normal law.
	p := PilotScores{
		Scores: [2][]float64{{0, 0, 0, 0, -2, -2, -2, -2}, {0, 0, 0, 0, 2, 2, 2, 2}},
		Noise:  [2][]float64{{1, 1, 1, 1, 1, 1, 1, 1}, {1, 1, 1, 1, 1, 1, 1, 1}},
	}
	kernel := distuv.Normal{Sigma: math.Sqrt(2.0 / 7)}
	want := (kernel.CDF(1-math.Sqrt(0.75)) + kernel.CDF(1+math.Sqrt(0.75))) / 2
	if got := p.Forecast(1).Recall[1]; math.Abs(got-want) > 1e-12 {
		t.Errorf("recall is %g, want %g", got, want)
	}
}

func TestForecastWithNoSignalGuessesTheLargerClass(t *testing.T) {
	for _, sizes := range [][2]int{{300, 100}, {100, 300}} {
		f := normalScores(sizes, [2]distuv.Normal{{Mu: 0.1, Sigma: 2}, {Mu: -0.1, Sigma: 2}}, [2]float64{9, 9}).Forecast(0.25)
		// No more noise can go than there is variance, so the spread halves.
		if want := math.Copysign(6, float64(sizes[0]-sizes[1])); math.Abs(f.Threshold-want) > 0.02 {
			t.Errorf("classes of %v: threshold %g, want %g", sizes, f.Threshold, want)
		}
	}
}

// The classifier here scores a row by its product with Δμ̂, for two classes N(±Δμ/2, I).
func TestExcessAgainstSimulation(t *testing.T) {
	const dims, draws, gap = 300, 1500, 1.8
	sizes := [2]int{300, 100}
	spread := 1/float64(sizes[0]) + 1/float64(sizes[1]) // the variance of Δμ̂'s entries
	for _, ratio := range []float64{0.1, 0.5} {
		rng, probits := seed.Rand(1, "excess"), make([]float64, draws)
		for k := range probits {
			var square float64
			for j := range dims {
				entry := math.Sqrt(spread) * rng.NormFloat64()
				if j == 0 {
					entry += gap
				}
				square += entry * entry
			}
			signal := square - dims*spread
			probits[k] = signal / (2 * math.Sqrt(signal+ratio*dims*spread))
		}
		sd := math.Sqrt(gap*gap + dims*spread)
		f := normalScores(sizes, [2]distuv.Normal{{Sigma: sd}, {Mu: gap * gap, Sigma: sd}}, [2]float64{dims * spread, dims * spread}).Forecast(ratio)
		// A variance from 1,500 draws has a standard error of 4%, and the formula is of first order.
		if got, want := f.Excess+spread/4, stat.Variance(probits, nil); math.Abs(got/want-1) > 0.15 {
			t.Errorf("ratio %g: the probit's variance is %g, and simulation gives %g", ratio, got, want)
		}
	}
	if f := normalScores(sizes, [2]distuv.Normal{{Sigma: 1}, {Mu: 1, Sigma: 1}}, [2]float64{0.5, 0.5}).Forecast(50); f.Excess != 0 {
		t.Errorf("a much noisier classifier has excess %g, want 0", f.Excess)
	}
}
