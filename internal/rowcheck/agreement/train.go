package agreement

import (
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/stats"
)

const (
	// MaxRows is the most rows that a model is trained on: the cost grows as their cube.
	MaxRows = 4000
	// fewestRows is the fewest distinct texts that a model is trained on.
	fewestRows = 50
	// One row in controlEvery, up to maxControls, is held out for the control.
	controlEvery, maxControls = 12, 64
	// maxRefits bounds the rounds of leaving out the rows that fit poorly.
	maxRefits = 3
	// A poor fit is one under poorShare of the upper quartile, which damage to half of the rows hardly moves.
	// Chance passes the least limit 3 times in 100, and the greatest 2 times in 1,000.
	poorShare, leastLimit, greatestLimit = 0.42, 2.0, 4.0
	// With a mean fit under leastFit, too few rows are predicted for a second round to build on.
	leastFit = 0.25
)

// A Model predicts vectors from texts. It is safe for concurrent use.
type Model struct {
	// Quality says how well the sample's texts fit.
	Quality Quality
	// CannotTell, if it is set, says why the model predicts nothing. It can then score no row.
	CannotTell string

	space   space
	lexicon lexicon
	// A row whose fit is under limit is a suspect. Typical is the median fit of the other rows.
	limit, typical float64
	// A tenth of the rows that fit have less than lowCoverage, a tenth less than lowLead, and a twentieth more than highRadius.
	lowCoverage, lowLead, highRadius float64
	// reference holds the directions of the rows that it was trained on.
	reference []f32.Panel
	trained   int
	// controls are rows that it was not trained on.
	controls []suspect
}

// Train fits a model to the first [MaxRows] usable rows, of which some may be damaged.
func Train(ctx context.Context, rng *rand.Rand, rows iter.Seq[Row]) (*Model, error) {
	m := &Model{}
	s, err := m.gather(rng, rows)
	if s == nil {
		return m, err
	}
	all := upTo(len(s.texts))
	regression, err := newRidge(s.gram, s.targets)
	if err != nil {
		return nil, err
	}
	fits := make([]float64, len(all))
	s.measure(fits, all, regression.leaveOneOut())
	holders := s.holders(all)
	m.Quality = s.quality(fits, holders)
	m.limit = min(max(poorShare*stats.Quantile(slices.Clone(fits), 0.75), leastLimit), greatestLimit)

	// To leave the suspects out keeps damage out of the map. It also keeps two of them
	// that share a word from each predicting the other's vector, which would look like an exchange.
	held := slices.DeleteFunc(rng.Perm(len(all)), func(i int) bool { return s.coverage(i, holders) < leastCoverage })
	held = held[:min(len(held)/controlEvery, maxControls)&^1]
	var kept []int
	for range maxRefits {
		var next, out []int
		for i, fit := range fits {
			if fit < m.limit || slices.Contains(held, i) {
				out = append(out, i)
			} else {
				next = append(next, i)
			}
		}
		if kept != nil && 20*(len(next)-len(kept)) < len(kept) {
			break
		}
		if kept = next; m.Quality.Fit < leastFit || len(kept) < fewestRows/2 {
			m.CannotTell = fmt.Sprintf("the words of %d texts do not predict their vectors", len(all))
			return m, nil
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		predicted, err := regression.leaveOut(out)
		if err != nil {
			return nil, err
		}
		s.measure(fits, out, predicted)
	}
	m.settle(s, regression.dual(), kept, fits)
	r := m.lexicon.reader()
	for _, i := range held {
		r.read(s.texts[i])
		m.controls = append(m.controls, suspect{key: keyOf(r.terms), predicted: direction(r.predict(r.known, len(s.vectors[i]))), vector: s.vectors[i]})
	}
	return m, nil
}

// settle records the map, and what is usual for the rows that it was fitted to.
func (m *Model) settle(s *sample, dual *mat.Dense, kept []int, fits []float64) {
	holders := s.holders(kept)
	quantile := func(share float64, of func(int) float64) float64 {
		values := make([]float64, len(kept))
		for a, i := range kept {
			values[a] = of(i)
		}
		return stats.Quantile(values, share)
	}
	m.lexicon = newLexicon(s.bags, dual, holders)
	m.typical = quantile(0.5, func(i int) float64 { return fits[i] })
	m.lowLead = quantile(0.1, func(i int) float64 { return s.shapes[i].lead })
	m.highRadius = quantile(0.95, func(i int) float64 { return s.shapes[i].radius })
	m.lowCoverage = quantile(0.1, func(i int) float64 { return s.coverage(i, holders) })
	var vectors [][]float32
	for _, i := range kept {
		vectors = append(vectors, s.vectors[i])
	}
	m.reference, m.trained = f32.Pack(f32.FromRows(vectors)), len(kept)
}
