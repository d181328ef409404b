package ridge

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// PilotLeads are the scores of one classifier for each class against the rest, the
// highest winning, on rows that they were not trained on.
type PilotLeads struct {
	// Leads holds, for each class, its rows' lead over each other class, in their order.
	Leads [][]Lead
	// Luck and Effect are as in [PilotScores].
	Luck, Effect float64
}

// A Lead is how far each row of a class scores for it above a rival class, with
// the variance of that over training sets. It leaves out the classifiers' intercepts.
type Lead struct{ Scores, Noise []float64 }

// LuckMatters reports whether Luck, which is costly to find, can change a
// forecast from this lead. It is never above √2.
func (l Lead) LuckMatters() bool {
	return (1+math.Sqrt2)*stat.Mean(l.Noise, nil) > stat.Variance(l.Scores, nil)
}

// Rival returns the class over which a class has its k-th lead.
func Rival(class, k int) int {
	if k >= class {
		return k + 1
	}
	return k
}

// Forecast returns the rows' fate when their noise is multiplied by ratio. Each
// lead is scaled as the scores of two classes are, and a row is right if all its
// leads stay positive. There is no Gap, and no Threshold to choose.
//
// The intercepts are the classes' shares of the rows, times lean. It is 1 for this
// classifier, and 1/s for one whose leads are s times these.
//
// Two classes have one classifier, whose threshold makes up for any lean: theirs is the forecast of [PilotScores].
func (p PilotLeads) Forecast(ratio, lean float64) Forecast {
	if len(p.Leads) == 2 {
		first, second := p.Leads[0][0], p.Leads[1][0]
		negated := floats.ScaleTo(make([]float64, len(first.Scores)), -1, first.Scores)
		return PilotScores{[2][]float64{negated, second.Scores}, [2][]float64{first.Noise, second.Noise}, p.Luck, p.Effect}.Forecast(ratio)
	}
	var rows, variance, noise, next float64
	for _, leads := range p.Leads {
		rows += float64(len(leads[0].Scores))
	}
	m, recall := rows/max(1, p.Effect), make([]float64, len(p.Leads))
	for class, leads := range p.Leads {
		size, probits := float64(len(leads[0].Scores)), make([][]float64, len(leads))
		weight := size / rows / float64(len(leads))
		for k, lead := range leads {
			c := scale(lead.Scores, lead.Noise, ratio, p.Luck)
			variance, noise, next = variance+weight*c.variance, noise+weight*c.noise, next+weight*c.next
			probits[k] = c.above(lean*(float64(len(p.Leads[Rival(class, k)][0].Scores))-size)/rows, 1/math.Sqrt(m))
		}
		var near []float64
		for i := range probits[0] {
			near = near[:0]
			for _, z := range probits {
				if !(z[i] > certain) {
					near = append(near, z[i])
				}
			}
			recall[class] += allPositive(near) / size
		}
	}
	return Forecast{Spread: math.Sqrt(next), Recall: recall, Excess: excess(variance, noise, next) / m}
}

// A lead with a probit over certain is lost under once in 30,000 times.
const certain = 4

// allPositive returns the chance that normal variables of variance 1 and the given
// means are all positive. They are leads, which share the noise of the row's own
// class, so any two have correlation ½. Given that noise u they are independent:
//
//	∫ φ(u) Π Φ(√2·mean + u) du,
//
// which Gauss–Hermite quadrature on five nodes gives to 0.005 for up to six rivals.
func allPositive(means []float64) (chance float64) {
	for _, node := range [...]struct{ u, weight float64 }{
		{0, 8.0 / 15}, {-1.355626179974266, 0.2220759220056126}, {1.355626179974266, 0.2220759220056126},
		{-2.856970013872806, 0.01125741132772069}, {2.856970013872806, 0.01125741132772069},
	} {
		product := node.weight
		for _, mean := range means {
			product *= distuv.UnitNormal.CDF(math.Sqrt2*mean + node.u)
		}
		chance += product
	}
	return chance
}
