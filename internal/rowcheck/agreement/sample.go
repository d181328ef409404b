package agreement

import (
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

// A sample is the rows that a model learns from, one for each distinct text.
type sample struct {
	*bags
	numbers []int
	texts   []string
	vectors [][]float32
	shapes  []shape
	targets *mat.Dense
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

// measure sets the fits of some rows, given a prediction for each.
func (s *sample) measure(fits []float64, rows []int, predicted *mat.Dense) {
	u := make([]float32, len(s.vectors[0]))
	for a, i := range rows {
		// A text that shares no term is predicted to be zero, but for rounding.
		fits[i] = 0
		if row := predicted.RawRowView(a); linalg.Dot(row, row) > 1e-20 {
			f32.Narrow(u, row, 1)
			fits[i] = fitOf(u, s.vectors[i])
		}
	}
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
