package agreement

import (
	"context"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/linalg"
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

// A sample is the rows that a model learns from, one for each distinct text.
type sample struct {
	*bags
	numbers []int
	texts   []string
	vectors [][]float32
	shapes  []shape
	targets *mat.Dense
}

// Train fits a model to the first [MaxRows] usable rows, of which some may be damaged.
func Train(ctx context.Context, rng *rand.Rand, rows iter.Seq[Row]) (*Model, error) {
	m := &Model{}
	s, err := m.gather(rng, rows)
	if s == nil {
		return m, err
	}
	all := upTo(len(s.texts))
	_, predicted, err := s.regress(s.targets, all)
	if err != nil {
		return nil, err
	}
	fits := s.fits(predicted)
	holders := s.holders(all)
	m.Quality = s.quality(fits, holders)
	m.limit = min(max(poorShare*stats.Quantile(slices.Clone(fits), 0.75), leastLimit), greatestLimit)

	// To leave the suspects out keeps damage out of the map. It also keeps two of them
	// that share a word from each predicting the other's vector, which would look like an exchange.
	held := slices.DeleteFunc(rng.Perm(len(all)), func(i int) bool { return s.coverage(i, holders) < leastCoverage })
	held = held[:min(len(held)/controlEvery, maxControls)&^1]
	var kept []int
	var dual *mat.Dense
	for range maxRefits {
		next := slices.DeleteFunc(slices.Clone(all), func(i int) bool { return fits[i] < m.limit || slices.Contains(held, i) })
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
		if dual, predicted, err = s.regress(s.targets, kept); err != nil {
			return nil, err
		}
		fits = s.fits(predicted)
	}
	m.settle(s, dual, kept, fits)
	r := m.lexicon.reader()
	for _, i := range held {
		r.read(s.texts[i])
		m.controls = append(m.controls, suspect{key: keyOf(r.terms), predicted: direction(r.predict(r.known, len(s.vectors[i]))), vector: s.vectors[i]})
	}
	return m, nil
}

// gather learns the space, and places the rows in it. It returns nil if they are of no use.
func (m *Model) gather(rng *rand.Rand, rows iter.Seq[Row]) (*sample, error) {
	var (
		s     sample
		split splitter
		terms [][]uint64
		units [][]float32
	)
	seen := map[uint64]bool{}
	for r := range rows {
		if len(units) == 0 && !r.Sparse {
			m.space.dims = len(r.Values)
		}
		hashes, unit := split.split(r.Text), make([]float32, m.space.width())
		if key := keyOf(hashes); len(hashes) > 0 && !seen[key] && m.space.unit(unit, r) {
			seen[key], s.numbers = true, append(s.numbers, r.Number)
			s.texts, terms, units = append(s.texts, r.Text), append(terms, slices.Clone(hashes)), append(units, unit)
		}
		if len(units) == MaxRows {
			break
		}
	}
	if len(units) < fewestRows {
		m.CannotTell = fmt.Sprintf("only %d rows have a usable vector and a text of their own", len(units))
		return nil, nil
	}
	x := f32.FromRows(units)
	if err := m.space.learn(rng, x); err != nil {
		return nil, err
	}
	k := len(m.space.deviation)
	if float64(k) <= leastLimit*leastLimit {
		m.CannotTell = fmt.Sprintf("the vectors vary in only %d directions", k)
		return nil, nil
	}
	products := f32.New(x.Rows, 1+k)
	f32.Project(products, x, m.space.panels)
	s.bags, s.targets = newBags(terms), linalg.New(x.Rows, k)
	for i := range x.Rows {
		v, shape := m.space.place(products.Row(i), k)
		s.vectors, s.shapes = append(s.vectors, direction(v)), append(s.shapes, shape)
		for c, value := range s.vectors[i] {
			s.targets.Set(i, c, float64(value))
		}
	}
	return &s, nil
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

func (s *sample) fits(predicted *mat.Dense) []float64 {
	fits, u := make([]float64, len(s.vectors)), make([]float32, len(s.vectors[0]))
	for i, v := range s.vectors {
		// A text that shares no term is predicted to be zero, but for rounding.
		if row := predicted.RawRowView(i); linalg.Dot(row, row) > 1e-20 {
			f32.Narrow(u, row, 1)
			fits[i] = fitOf(u, v)
		}
	}
	return fits
}

func (s *sample) quality(fits []float64, holders []int) Quality {
	q := Quality{Rows: len(fits)}
	for i := range fits {
		q.Coverage += s.coverage(i, holders) / float64(len(fits))
	}
	mean, deviation := stat.MeanStdDev(fits, nil)
	// Two texts that share a term predict each other, so their errors come in pairs.
	q.Fit, q.Margin = mean, stats.Z99*deviation*math.Sqrt(2/float64(len(fits)))
	return q
}
