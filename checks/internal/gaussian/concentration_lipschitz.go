package gaussian

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/kernelml/moments"
	"example.com/embedverify/internal/kernelml/prep"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID:     "concentration/lipschitz",
	Method: 1,
	Gate:   check.Gate{Topic: check.Theory},
	Doc: check.Doc{
		Claim: "Lipschitz functions of a row lie far from their median no more often than the Gaussian bound allows.",
		Method: "For a 1-Lipschitz f, P(|f − median| > t) ≤ 2·exp(−t²/2‖C‖). The functions tried, class by class, are the distance " +
			"from the class mean and the three leading principal components. The error is the largest excess of the share of rows " +
			"beyond t over the bound, with Wilson's interval, or the exact binomial lower end where that is lower. " +
			"The sample's ‖C‖ is too large when p is near n, so for the distance the upper end takes the least ‖C‖ that could give it.",
		Tolerance: "Gaussian rows give no excess at all. 2 points leaves room for the few outliers of any real file, and is " +
			"the least that 500 rows can show.",
		Failure: "More than one row in fifty is further out than any concentrated vector could be: look for outliers or uneven lengths. " +
			"A PASS covers these four functions only.",
	},
	Unit:      check.Share,
	Tolerance: 0.02,
	Run:       runLipschitzTails,
})

func runLipschitzTails(ctx context.Context, p *check.Pass) error {
	s, err := prepared.Set.Get(ctx, p)
	if err != nil {
		return err
	}
	deviations, utmost, err := functionalDeviations(s)
	if err != nil {
		return err
	}
	n := len(s.Rows)
	names := []string{"distance from the class mean", "first principal component", "second principal component", "third principal component"}
	plot := &check.Plot{Title: "Tails of Lipschitz functions", XLabel: "distance from the median, over √‖C‖", YLabel: "share of rows beyond"}
	bound := check.Series{Name: "Gaussian bound", Mark: check.Dashed, X: floats.Span(make([]float64, 20), 1.25, 6)}
	for _, t := range bound.X {
		bound.Y = append(bound.Y, 2*math.Exp(-t*t/2))
	}
	var worst stats.Estimate
	var seen string
	for k, distances := range deviations {
		tail := check.Series{Name: names[k], X: bound.X}
		for i, t := range bound.X {
			share := shareBeyond(distances, t, n)
			if k == 0 {
				share.High = shareBeyond(utmost, t, n).High
			}
			excess := share.Minus(bound.Y[i]).Clip(0, 1)
			if excess.Value > worst.Value {
				seen = fmt.Sprintf("the %s is over %.3g√‖C‖ from its median in %.1f%% of rows", names[k], t, 100*share.Value)
			}
			worst, tail.Y = worst.Max(excess), append(tail.Y, share.Value)
		}
		plot.Series = append(plot.Series, tail)
	}
	plot.Series = append(plot.Series, bound)
	f := finding.Of(worst, n)
	f.Plot, f.Advice = plot, seen
	return reportAdvised(ctx, p, f, notGaussian)
}

// shareBeyond returns the share of n rows that lie further than t from the median.
func shareBeyond(deviations []float64, t float64, n int) stats.Estimate {
	beyond := float64(floats.Count(func(v float64) bool { return v >= t }, deviations))
	share := stats.Wilson(beyond/float64(n), n)
	if beyond > 0 { // Wilson's lower end is too high for one or two rows
		share.Low = min(share.Low, distuv.Beta{Alpha: beyond, Beta: float64(n) - beyond + 1}.Quantile(0.005))
	}
	return share
}

// functionalDeviations returns, for each function, every row's |f − median|/√‖C‖ within its class.
//
// Utmost is the first of those at the least ‖C‖ that the sample allows. By Chevet's inequality,
// m rows have √‖Ĉ‖ ≤ √‖C‖ + √(tr C/m) on average, and always ‖C‖ ≥ tr C²/tr C. The
// components need no such care: their scores are inflated just as ‖Ĉ‖ is.
func functionalDeviations(s *prep.Set) (deviations [][]float64, utmost []float64, err error) {
	for c, size := range s.Sizes {
		pc, err := principalComponents(s.X, s.Class, c)
		if err != nil {
			return nil, nil, err
		}
		trace, square := moments.Traces(pc.z)
		deviation := math.Sqrt(max(pc.variances[0], 1e-24))
		least := max(deviation-math.Sqrt(trace/float64(size)), math.Sqrt(max(square, 0)/max(trace, 1e-24)), 1e-12)
		lengths := make([]float64, size)
		for i := range lengths {
			lengths[i] = floats.Norm(pc.z.RawRowView(i), 2)
		}
		for k, values := range append([][]float64{lengths}, pc.scores...) {
			if k == len(deviations) {
				deviations = append(deviations, nil)
			}
			slices.Sort(values)
			median := stat.Quantile(0.5, stat.Empirical, values, nil)
			for _, v := range values {
				if deviations[k] = append(deviations[k], math.Abs(v-median)/deviation); k == 0 {
					utmost = append(utmost, math.Abs(v-median)/min(least, deviation))
				}
			}
		}
	}
	return deviations, utmost, nil
}
