package predict

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/kernelml/pilot"
	"example.com/embedverify/internal/kernelml/prep"
	"example.com/embedverify/internal/kernelml/ridge"
)

// pilotRows are the rows that the forecasts rest on.
type pilotRows struct {
	*prep.Set
	groups prepared.Grouping
}

// units returns how many groups of the pilot's mean size hold the given number
// of rows. The formulas need three.
func (r pilotRows) units(rows int) float64 {
	return max(3, float64(rows)/r.groups.MeanSize(len(r.Rows)))
}

func (r pilotRows) share(class int) float64 { return float64(r.Sizes[class]) / float64(len(r.Rows)) }

// accuracy weighs each class's recall by its share.
func (r pilotRows) accuracy(recall []float64) (sum float64) {
	for class, v := range recall {
		sum += r.share(class) * v
	}
	return sum
}

// A ridgeRung is what the formulas take from the pilot's fit at one penalty.
type ridgeRung struct {
	ridge.Resolvent
	// forecast takes the ratio of the noise, and the lean of ridge.PilotLeads.
	forecast func(ratio, lean float64) ridge.Forecast
	// norm is that of the scores.
	norm float64
	// unscaled is the accuracy at the pilot's own noise, and effect the design effect of its groups.
	unscaled, effect float64
	// grouped, single and clustered are the shares of rows that score highest for their
	// own class, with their group left out, with only themselves, and with their cluster.
	grouped, single, clustered float64
	// hits has 1 for each row that counts for grouped, and 0 for the others.
	hits []float64
}

func newRung(rows pilotRows, fit *pilot.Fit) *ridgeRung {
	right := hits(fit.Scores, rows.Class)
	r := &ridgeRung{
		Resolvent: fit.Resolvent,
		hits:      right,
		norm:      mat.Norm(fit.Scores, 2),
		effect:    rows.groups.DesignEffect(right),
		grouped:   stat.Mean(right, nil), single: stat.Mean(hits(fit.Ungrouped, rows.Class), nil),
		clustered: stat.Mean(hits(fit.Clustered, rows.Class), nil),
	}
	leads := fit.Leads()
	leads.Effect = r.effect
	r.forecast = leads.Forecast
	r.unscaled = rows.accuracy(r.forecast(1, 1).Recall)
	return r
}

func hits(scores *mat.Dense, class []int) []float64 {
	right := make([]float64, len(class))
	for i, c := range class {
		if floats.MaxIdx(scores.RawRowView(i)) == c {
			right[i] = 1
		}
	}
	return right
}
