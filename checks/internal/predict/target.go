package predict

import (
	"fmt"
	"math"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/stats"
)

// targetSizes are the training sizes at which a target is sought. At a million
// rows, next to none of the noise of a pilot's fit is left.
func targetSizes() []int { return append([]int{minTrainSize, 20}, learningCurveSizes(100_000)...) }

// docs/predict.md names the sets that gave these, and those that test them.
const (
	// promiseErrors is how many standard errors a promised accuracy lies below the forecast. One
	// chance in ten would take 1.28, but the pilots that promise a high target are the lucky ones.
	promiseErrors = 1.4
	// trainingScatter/√n is the standard deviation of the probit of the accuracy, over training sets of n independent rows.
	trainingScatter = 0.7
	// searchOptimism is how many standard errors the best forecast of a search over settings is too high.
	searchOptimism = 0.5
)

// probitError returns the standard error of the probit of an accuracy, from the lower half of its interval.
func probitError(accuracy stats.Estimate) float64 {
	return (probit(accuracy.Value, maxTrainSize) - probit(accuracy.Low, maxTrainSize)) / stats.Z99
}

// promise returns the accuracy that one classifier, trained on so many independent rows, reaches nine times in ten.
func promise(accuracy stats.Estimate, rows float64) float64 {
	margin := promiseErrors * math.Hypot(probitError(accuracy), trainingScatter/math.Sqrt(rows))
	return distuv.UnitNormal.CDF(probit(accuracy.Value, maxTrainSize) - margin)
}

// A curve holds the best classifier of each of the targetSizes.
type curve []forecast

// reaches returns the fewest rows at which a metric of the curve is at least target, rounded
// up to two digits, and the first classifier there. Between two sizes, the metric
// is taken as linear in their logarithm. With no such size, it returns +Inf.
func (c curve) reaches(target float64, metric func(forecast) float64) (rows float64, by forecast) {
	for k, f := range c {
		if metric(f) < target {
			continue
		}
		rows = float64(f.size)
		if k > 0 {
			last := c[k-1]
			rows *= math.Pow(float64(last.size)/rows, (metric(f)-target)/(metric(f)-metric(last)))
		}
		step := math.Pow(10, math.Floor(math.Log10(rows))-1)
		return math.Ceil(rows/step) * step, f
	}
	return math.Inf(1), c[len(c)-1]
}

// answer says how many rows are enough for the target nine times in ten, or that the pilot cannot tell.
// It never rules a target out: more rows can learn from directions that no pilot shows.
func (c curve) answer(p *check.Pass, target float64, pilotSize int) {
	enough, by := c.reaches(target, func(f forecast) float64 { return f.promised })
	likely, _ := c.reaches(target, func(f forecast) float64 { return f.accuracy.Value })
	goal, end := fmt.Sprintf("%.6g%%", 100*target), c[len(c)-1]
	cannotTell := "This pilot cannot tell how many rows reach " + goal
	switch {
	case !math.IsInf(enough, 1):
		// The interval holds the sizes whose own interval holds the target.
		least, _ := c.reaches(target, func(f forecast) float64 { return f.accuracy.High })
		most, _ := c.reaches(target, func(f forecast) float64 { return f.accuracy.Low })
		most = max(most, enough)
		p.Measure(check.Measure{
			ID: "predict/rows-needed", Value: enough, Low: &least, High: &most, Rows: pilotSize,
			Note: fmt.Sprintf("enough for %s nine times in ten, with %s; %s would be half of the time", goal, by.settings(), count(likely)),
		})
		p.Answer(fmt.Sprintf("To reach %s nine times in ten, label %s rows, and train with %s.", goal, count(enough), by.settings()))
	case !math.IsInf(likely, 1):
		p.Answer(fmt.Sprintf("%s: the forecast gets there, but by less than its own error. Label more rows, and ask again.", cannotTell))
	case end.capped || end.beyond || end.accuracy.High >= target:
		p.Answer(fmt.Sprintf("%s: the forecast levels off at %.1f%%, but a larger pilot may show more. Label more rows, and ask again.",
			cannotTell, 100*end.accuracy.Value))
	default:
		p.Answer(fmt.Sprintf("%s: the forecast levels off well below it, at %.1f%% (99%% interval: up to %.1f%%). A far larger pilot may show more, "+
			"but other vectors may gain more than more labels.", cannotTell, 100*end.accuracy.Value, 100*end.accuracy.High))
	}
}

// settings says how to train the classifier.
func (f forecast) settings() string {
	if f.bandwidth == linear {
		return "the penalty that cross-validation chooses"
	}
	return fmt.Sprintf("gamma %g and bandwidth %g", f.gamma, f.bandwidth)
}

func count(rows float64) string { return message.NewPrinter(language.English).Sprint(int(rows)) }
