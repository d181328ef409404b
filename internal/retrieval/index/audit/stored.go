package audit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/index/engine"
)

// stored is an index in memory, with its rows matched to the corpus's.
type stored struct {
	*engine.Engine
	pairing
	// finest is the part that decides the order of the results.
	finest  *engine.Engine
	scaling scaling
	// unreachable is in order, and dead counts the rows that the corpus lacks or that repeat another.
	unreachable []Unreachable
	dead        int
}

// A scaling is what was done to the norms of the corpus's rows before they were indexed.
type scaling int

const (
	asGiven scaling = iota
	toUnit
	otherwise
)

// sampleRows is how many rows are compared with the index's. It gives a share to within 6 points.
const sampleRows = 512

// match loads an index, and finds the row that it has for each row of the corpus.
func (a *Audit) match(ctx context.Context, x *engine.Stored) (s *stored, err error) {
	s = &stored{}
	if s.Engine, err = x.Engine(ctx); err != nil {
		return nil, err
	}
	if s.finest = s.Engine; s.Refine != nil {
		s.finest = s.Refine
	}
	corpus, why := a.Truth.Corpus, map[int]Reason{}
	if x.Dims != corpus.Dims {
		return nil, fmt.Errorf("%s is an index of other rows: it has %d dimensions, and the corpus has %d", a.info.Name, x.Dims, corpus.Dims)
	}
	sample := map[int][]float32{}
	if a.info.Own {
		if s.Len() != corpus.Records {
			return nil, fmt.Errorf("%s has %d rows, and had %d; run again when nothing writes to it", a.info.Name, s.Len(), corpus.Records)
		}
		s.pairing = pair(s.Len(), corpus.Records, func(row int) int { return row })
		for _, row := range spaced(corpus.Records, sampleRows) {
			sample[row] = s.vector(row)
		}
	} else if sample, err = a.matchApart(ctx, s, x.IDs, why); err != nil {
		return nil, err
	}
	s.scaling, a.norms = s.scalingOf(sample)
	for _, row := range s.Unreachable() {
		if at := s.places[row]; at != gone && s.rows[at] == row {
			why[at] = cmp.Or(why[at], Unlinked)
		}
	}
	for at := range s.rows {
		if reason, ok := why[at]; ok {
			s.unreachable = append(s.unreachable, Unreachable{at, reason})
		}
	}
	for row, at := range s.places {
		if at == gone || s.rows[at] != row {
			s.dead++
		}
	}
	return s, nil
}

// spaced returns up to n of so many rows, evenly spaced.
func spaced(rows, n int) []int {
	chosen := make([]int, min(rows, n))
	for i := range chosen {
		chosen[i] = i * rows / len(chosen)
	}
	return chosen
}

// vector returns what the index holds for one of its rows.
func (s *stored) vector(row int) []float32 {
	return s.finest.Vector(make([]float32, s.finest.Dims), row)
}

// normRounding is how far 16-bit floats move a typical norm, as a share of it.
const normRounding = 1e-3

// scalingOf finds the scaling by which a sample's norms are nearest to the index's, which it returns too.
// A code that turns a vector by an angle θ is taken to change its norm by up to θ/2.
func (s *stored) scalingOf(sample map[int][]float32) (best scaling, norms []float64) {
	var squares [otherwise]float64
	turned := 0.0
	for _, at := range sortedKeys(sample) {
		x, y := sample[at], s.vector(s.rows[at])
		given, unit := s.finest.Image(x), s.finest.Image(engine.Unit(x))
		if norm := f32.Norm(y); norm*f32.Norm(given)*f32.Norm(unit) > 0 && !math.IsInf(norm, 1) {
			offGiven, offUnit := math.Log(norm/f32.Norm(given)), math.Log(norm/f32.Norm(unit))
			squares[asGiven] += offGiven * offGiven
			squares[toUnit] += offUnit * offUnit
			turned, norms = turned+2*(1-max(cosine(given, y), cosine(unit, y))), append(norms, norm)
		}
	}
	rounding := float64(len(norms)) * normRounding * normRounding
	if squares[toUnit] <= squares[asGiven]+rounding {
		best = toUnit
	}
	if squares[best] > turned/4+rounding {
		best = otherwise
	}
	return best, norms
}

// ideal returns what the index would hold for a row of the corpus, if its codes lost nothing.
func (s *stored) ideal(at int, x []float32) []float32 {
	if s.scaling == asGiven {
		return x
	}
	if x = engine.Unit(x); s.scaling == otherwise {
		f32.Scale(x, x, float32(f32.Norm(s.vector(s.rows[at]))))
	}
	return x
}

// why returns the reason that a row of the corpus cannot be returned, or "". Of an index that is not in memory, none is known.
func (s *stored) why(at int) Reason {
	if s == nil {
		return ""
	}
	if i, listed := slices.BinarySearchFunc(s.unreachable, at, func(u Unreachable, at int) int { return u.Row - at }); listed {
		return s.unreachable[i].Why
	} else if s.rows[at] < 0 {
		return Absent
	}
	return ""
}

// storedQueries returns some queries, each of which is shown those of its first so many true neighbours that it can reach.
func (a *Audit) storedQueries(from, to, shown int) []engine.Query {
	s, queries := a.stored, make([]engine.Query, to-from)
	for i, vector := range a.request(from, to, 0).Queries {
		queries[i] = engine.Query{Vector: vector, Without: -1}
		if self := a.self(from + i); self >= 0 {
			queries[i].Without = s.rows[self]
		}
		for _, at := range a.nearest(from+i, from+i+1, shown) {
			if s.why(at) == "" {
				queries[i].Shown = append(queries[i].Shown, s.rows[at])
			}
		}
	}
	return queries
}

func (a *Audit) askStored(ctx context.Context, from, to, width, shown int) ([][]hit, error) {
	s := a.stored
	answers, err := s.Search(ctx, a.storedQueries(from, to, shown), a.Truth.K, width)
	found := make([][]hit, len(answers))
	for i, rows := range answers {
		for _, row := range rows {
			found[i] = append(found[i], hit{row: s.places[row]})
		}
	}
	return found, err
}
