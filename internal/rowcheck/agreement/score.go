package agreement

import (
	"cmp"
	"context"
	"runtime"
	"strings"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/parallel"
)

const (
	// blockRows of a few hundred dimensions fit in a core's own cache.
	blockRows = 8 * f32.TileRows
	// A row with this fit in the screen's components needs no closer look. Chance gives it 1 time in 500.
	screenFit = 3.5
	// A text is judged from leastCoverage, and can be ordinary from fewestWords known words.
	leastCoverage, fewestWords = 0.1, 4
	// A vector with under foreignLead of what is low for the corpus in the leading components is of another space.
	foreignLead = 0.4
)

// A block holds consecutive rows on their way to a scorer.
type block struct {
	run
	units f32.Matrix
	texts []string
}

// Score tallies the rows that scan yields, on all processors.
func (m *Model) Score(ctx context.Context, scan func(yield func(Row) error) error) (*Tally, error) {
	workers := runtime.GOMAXPROCS(0)
	empty, full := make(chan *block, 2*workers+1), make(chan *block, 2*workers+1)
	for range cap(empty) {
		empty <- &block{units: f32.New(blockRows, m.space.width())}
	}
	scorers, stopped := make([]*scorer, workers), make(chan struct{})
	var scoreErr error
	go func() {
		defer close(stopped)
		scoreErr = parallel.For(ctx, workers, func(_, w int) error {
			scorers[w] = m.scorer()
			for b := range full {
				scorers[w].score(b)
				b.marks, b.texts = nil, b.texts[:0]
				empty <- b
			}
			return nil
		})
	}()
	err := func() error {
		b := <-empty
		defer func() {
			full <- b
			close(full)
		}()
		return scan(func(r Row) error {
			if len(b.marks) == blockRows || len(b.marks) > 0 && r.Number != b.first+len(b.marks) {
				select {
				case next := <-empty:
					full <- b
					b = next
				case <-stopped:
					return scoreErr
				}
			}
			m.add(b, r)
			return ctx.Err()
		})
	}()
	<-stopped
	if err = cmp.Or(err, scoreErr); err != nil {
		return nil, err
	}
	tally := &Tally{}
	for _, s := range scorers {
		tally.Merge(&s.Tally)
	}
	return tally, nil
}

func (m *Model) add(b *block, r Row) {
	if len(b.marks) == 0 {
		b.first, b.marks = r.Number, make([]mark, 0, blockRows)
	}
	k := mark{isNew: r.New}
	if m.space.unit(b.units.Row(len(b.marks)), r) {
		k.kind = unknown
	}
	b.marks, b.texts = append(b.marks, k), append(b.texts, strings.Clone(opening(r.Text)))
}

// A scorer is one goroutine's tally, and its scratch space.
type scorer struct {
	Tally
	model    *Model
	reader   *reader
	products f32.Matrix
	// unsure lists a block's rows that did not pass the screen, and known holds their terms.
	unsure []unsure
	known  []int32
}

type unsure struct {
	at    int
	key   uint64
	known []int32
}

func (m *Model) scorer() *scorer {
	return &scorer{model: m, reader: m.lexicon.reader(), products: f32.New(blockRows, 1+len(m.space.deviation))}
}

// score screens a block's rows in the first components, and then looks closely at those that did not pass.
func (s *scorer) score(b *block) {
	m := s.model
	k := min(screenComponents, len(m.space.deviation))
	b.units.Rows, s.unsure, s.known = len(b.marks), s.unsure[:0], s.known[:0]
	f32.Project(s.products, b.units, m.space.panels[:1])
	for i := range b.marks {
		mk := &b.marks[i]
		if mk.kind == unusable {
			continue
		}
		v, shape := m.space.place(s.products.Row(i), k)
		if mk.kind = m.kindOf(s.reader.read(b.texts[i]), len(s.reader.known), shape); mk.kind < judged {
			continue
		}
		if fitOf(s.reader.predict(s.reader.known, k), v) >= screenFit {
			mk.grade = gradeOf(1e3)
			continue
		}
		copy(b.units.Row(len(s.unsure)), b.units.Row(i))
		s.known = append(s.known, s.reader.known...)
		s.unsure = append(s.unsure, unsure{i, keyOf(s.reader.terms), s.known[len(s.known)-len(s.reader.known):]})
	}
	b.units.Rows, k = len(s.unsure), len(m.space.deviation)
	f32.Project(s.products, b.units, m.space.panels)
	for a, row := range s.unsure {
		v, _ := m.space.place(s.products.Row(a), k)
		u, mk, pool := s.reader.predict(row.known, k), &b.marks[row.at], &s.old
		if mk.isNew {
			pool = &s.new
		}
		fit := fitOf(u, v)
		if mk.grade = gradeOf(fit); fit < m.limit && pool.wants(fit) {
			pool.add(suspect{b.first + row.at, row.key, fit, mk.isNew, direction(u), direction(v)})
		}
	}
	s.runs = append(s.runs, b.run)
}

func (m *Model) kindOf(coverage float64, terms int, s shape) kind {
	switch {
	case s.lead < foreignLead*m.lowLead:
		return unusable
	case coverage < leastCoverage:
		return unknown
	case coverage < m.lowCoverage || terms < termsPerWord*fewestWords || s.lead < m.lowLead || s.radius > m.highRadius:
		return judged
	}
	return ordinary
}

// Fit returns the fit of one row, which is 0 if it has none.
func (m *Model) Fit(r Row) float64 {
	k := len(m.space.deviation)
	unit, products, reader := f32.New(1, m.space.width()), f32.New(1, 1+k), m.lexicon.reader()
	if !m.space.unit(unit.Row(0), r) {
		return 0
	}
	f32.Project(products, unit, m.space.panels)
	v, _ := m.space.place(products.Row(0), k)
	reader.read(r.Text)
	return fitOf(reader.predict(reader.known, k), v)
}
