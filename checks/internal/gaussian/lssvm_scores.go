package gaussian

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID:     "lssvm/scores",
	Method: 1,
	Gate:   check.Gate{Topic: check.Theory, Error: check.Rule{Rows: check.EqualRows, TwoClasses: true}},
	Doc: check.Doc{
		Claim: "In each class, the LS-SVM's scores follow the normal law that the closed form predicts.",
		Method: "This is a limit, under the premises of lssvm/asymptotic. Each row's leave-one-out score (γ = 1), less its own threshold, is compared with the predicted law of its class. " +
			"The error is the larger Kolmogorov–Smirnov distance, ± 1.63/√m for a class of m rows. Unless the law plainly does not fit, " +
			"the upper end adds only 1.04/√m. That is Lilliefors's bound, since the law's mean and variance are estimated from the same rows.",
		Tolerance: "0.20 is a shift of half a standard deviation. The formula is a first-order one, " +
			"and overstates both the mean and the spread by a few percent even for Gaussian rows.",
		Failure: "The accuracy may still be right, but error rates at other thresholds are not. Classes that are far apart are outside the paper's non-trivial regime, and fail, " +
			"since a small relative error in the mean is then many standard deviations.",
	},
	Tolerance: 0.20,
	Run:       runScores,
	Reads:     readAccuracy,
})

func runScores(ctx context.Context, p *check.Pass) error {
	classifier, err := prepared.ClosedForm.Get(ctx, p)
	if err != nil {
		return err
	}
	pair, err := prepared.Pair.Get(ctx, p)
	if err != nil {
		return err
	}
	seen, err := observed.Get(ctx, p)
	if err != nil {
		return err
	}
	plot := &check.Plot{Title: "LS-SVM scores by class", XLabel: "score less threshold", YLabel: "density"}
	low, high := slices.Min(seen.margins), slices.Max(seen.margins)
	var worst stats.Estimate
	var advice string
	for a, rows := range prepared.Members(pair) {
		margins := make([]float64, len(rows))
		for k, i := range rows {
			margins[k] = seen.margins[i]
		}
		slices.Sort(margins)
		law := classifier.Scores()[a]
		law.Mu -= classifier.Threshold()
		distance, half := stats.KSLaw(margins, law.CDF), 1.04/math.Sqrt(float64(len(rows)))
		if distance > stats.DKW(len(rows)) {
			half = stats.DKW(len(rows))
		}
		e := stats.Estimate{Value: distance, Low: distance - stats.DKW(len(rows)), High: distance + half}.Clip(0, 1)
		if e.Value > worst.Value {
			advice = fmt.Sprintf("class %q has its median score %+.1f predicted deviations off", pair.Names[a], (margins[len(rows)/2]-law.Mu)/law.Sigma)
		}
		worst = worst.Max(e)
		plot.Series = append(plot.Series,
			finding.Histogram(pair.Names[a], check.Bars, margins, low, high), finding.Density(pair.Names[a]+", predicted", check.Dashed, low, high, law.CDF))
	}
	f := finding.Of(worst, len(pair.Rows))
	f.Plot, f.Advice = plot, advice
	return reportLimit(ctx, p, f, true)
}
