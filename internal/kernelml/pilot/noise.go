package pilot

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/kernelml/ridge"
	"example.com/embedverify/internal/linalg"
)

// crossTerms returns what the groups add to Σ w², to make it the sum over groups of (Σ w)².
func (p *Pilot) crossTerms(w []float64) (cross float64) {
	for _, rows := range p.joined {
		var sum float64
		for _, j := range rows {
			cross += 2 * sum * w[j]
			sum += w[j]
		}
	}
	return cross
}

// noise returns Fit.Noise, from the weights and from the clean residuals of each class.
func (p *Pilot) noise(weights, clean *mat.Dense) *mat.Dense {
	count, n := clean.Dims()
	noise, contrast, terms := mat.NewDense(n, count, nil), make([]float64, n), make([]float64, n)
	for i, c := range p.class {
		for rival := range count {
			if rival != c {
				floats.SubTo(contrast, clean.RawRowView(c), clean.RawRowView(rival))
				floats.MulTo(terms, weights.RawRowView(i), contrast)
				noise.Set(i, rival, linalg.Dot(terms, terms)+p.crossTerms(terms))
			}
		}
	}
	return noise
}

// Leads returns each class's lead over each other. It can be asked for once, before the pilot's next fit.
func (f *Fit) Leads() ridge.PilotLeads {
	count := len(f.pilot.sizes)
	leads := make([][]ridge.Lead, count)
	for c := range leads {
		leads[c] = make([]ridge.Lead, count-1)
	}
	for i, c := range f.pilot.class {
		for k := range leads[c] {
			lead, rival := &leads[c][k], ridge.Rival(c, k)
			lead.Scores, lead.Noise = append(lead.Scores, f.Scores.At(i, c)-f.Scores.At(i, rival)), append(lead.Noise, f.Noise.At(i, rival))
		}
	}
	if slices.ContainsFunc(slices.Concat(leads...), ridge.Lead.LuckMatters) {
		return ridge.PilotLeads{Leads: leads, Luck: math.Sqrt(2 / f.directions())}
	}
	return ridge.PilotLeads{Leads: leads}
}

// directions returns the effective rank of the noise's covariance over the rows,
// for the first two classes. It costs half as much as the fit, and spoils the weights.
func (f *Fit) directions() float64 {
	_, n := f.clean.Dims()
	contrast := floats.SubTo(make([]float64, n), f.clean.RawRowView(0), f.clean.RawRowView(1))
	for i := range n {
		terms := f.weights.RawRowView(i)
		floats.Mul(terms, contrast)
		for _, rows := range f.pilot.joined {
			for _, j := range rows[1:] {
				terms[rows[0]], terms[j] = terms[rows[0]]+terms[j], 0
			}
		}
	}
	return effectiveRank(f.weights)
}

// effectiveRank returns (tr G)²/tr G² for G = bbᵀ. For a large b it reads only
// a few hundred evenly spaced rows of G.
func effectiveRank(b *mat.Dense) float64 {
	n, _ := b.Dims()
	var rows []float64
	for i := 0; i < n; i += 1 + n/400 {
		rows = append(rows, b.RawRowView(i)...)
	}
	all, g := b.RawMatrix().Data, linalg.Mul(mat.NewDense(len(rows)/n, n, rows), b.T()).RawMatrix().Data
	return linalg.Dot(all, all) * linalg.Dot(rows, rows) / linalg.Dot(g, g)
}
