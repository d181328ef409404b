package predict

import (
	"fmt"
	"math"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"example.com/embedverify/checks/internal/check"
)

// targetSizes are the training sizes at which a target is sought. At a million
// rows, next to none of the noise of a pilot's fit is left.
func targetSizes() []int { return append([]int{minTrainSize, 20}, learningCurveSizes(100_000)...) }

// A curve holds the best machine of each of the targetSizes.
type curve []forecast

// reaches returns the fewest rows at which a figure of the curve is at least target, rounded
// up to two digits, and the first machine there. Between two sizes, the figure
// is taken as linear in their logarithm. With no such size, it returns +Inf.
func (c curve) reaches(target float64, figure func(forecast) float64) (rows float64, by forecast) {
	for k, f := range c {
		if figure(f) < target {
			continue
		}
		rows = float64(f.size)
		if k > 0 {
			last := c[k-1]
			rows *= math.Pow(float64(last.size)/rows, (figure(f)-target)/(figure(f)-figure(last)))
		}
		step := math.Pow(10, math.Floor(math.Log10(rows))-1)
		return math.Ceil(rows/step) * step, f
	}
	return math.Inf(1), c[len(c)-1]
}

// answer says how many rows reach the target. The interval holds the sizes whose
// own interval holds the target. Where the pilot caps the curve, no accuracy can be ruled out.
func (c curve) answer(p *check.Pass, target float64, pilotSize int) {
	rows, by := c.reaches(target, func(f forecast) float64 { return f.accuracy.Value })
	most, _ := c.reaches(target, func(f forecast) float64 { return f.accuracy.Low })
	least, _ := c.reaches(target, func(f forecast) float64 {
		if f.capped {
			return 1
		}
		return f.accuracy.High
	})
	goal, end := fmt.Sprintf("%.6g%%", 100*target), c[len(c)-1]
	level := fmt.Sprintf("the forecast levels off at %.1f%%", 100*end.accuracy.Value)
	switch {
	case !math.IsInf(rows, 1):
		machine := fmt.Sprintf("gamma %g and bandwidth %g", by.gamma, by.bandwidth)
		p.Measure(check.Measure{ID: "predict/rows-needed", Value: rows, Low: &least, High: &most, Rows: pilotSize, Note: "for " + goal + ", with " + machine})
		p.Answer(fmt.Sprintf("To reach %s, label about %s rows (%s), and train with %s.", goal, count(rows), span(least, most), machine))
	case math.IsInf(least, 1):
		p.Answer(fmt.Sprintf("No number of rows will reach %s, as far as this pilot shows: %s, and is at most %.1f%%.", goal, level, 100*end.accuracy.High))
	case end.capped || end.beyond:
		p.Answer(fmt.Sprintf("This pilot cannot say how many rows reach %s: at least %s, and perhaps no number will do; %s only because "+
			"the pilot cannot show more. Label more rows, and ask again.", goal, count(least), level))
	default:
		p.Answer(fmt.Sprintf("Probably no number of rows will reach %s: %s. If any does, it is at least %s.", goal, level, count(least)))
	}
}

func span(least, most float64) string {
	if math.IsInf(most, 1) {
		return fmt.Sprintf("99%% interval: %s or more, and the pilot cannot promise that any number will do", count(least))
	}
	return fmt.Sprintf("99%% interval: %s to %s", count(least), count(most))
}

func count(rows float64) string { return message.NewPrinter(language.English).Sprint(int(rows)) }
