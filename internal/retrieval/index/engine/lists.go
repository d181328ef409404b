package engine

import (
	"context"
	"maps"
	"math"
	"slices"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/parallel"
)

// Lists are the inverted lists of an IVF index.
type Lists struct {
	// Quantizer has a row for each list: its centroid.
	Quantizer *Engine
	// Spans has the slots of each list that is not empty.
	Spans map[int]Span
}

// A Span is the slots from From up to To.
type Span struct{ From, To int }

// probed returns the lists that each probe looks in. Without lists, every slot is in one.
func (e *Engine) probed(ctx context.Context, probes []probe, width int) ([][]int, map[int]Span, error) {
	if e.Lists == nil {
		return slices.Repeat([][]int{{0}}, len(probes)), map[int]Span{0: {0, e.Slots}}, nil
	}
	queries, quantizer := make([]Query, len(probes)), e.Lists.Quantizer
	for i, p := range probes {
		queries[i] = Query{Vector: p.q, Without: -1}
	}
	lists, err := quantizer.Search(ctx, queries, max(1, min(width, quantizer.Len())), quantizer.Width)
	return lists, e.Lists.Spans, err
}

// Probed returns the mean share of all the rows that lie in the lists which a query probes, and that of the rows which it is shown.
func (e *Engine) Probed(ctx context.Context, queries []Query, width int) (all, shown float64, err error) {
	probes := make([]probe, len(queries))
	for i, q := range queries {
		probes[i].q = e.Image(q.Vector)
	}
	lists, spans, err := e.probed(ctx, probes, width)
	count := 0
	for i := range lists {
		count += len(queries[i].Shown)
		for _, list := range lists[i] {
			span := spans[list]
			all += float64(span.To - span.From)
			for _, row := range queries[i].Shown {
				if slot := e.slot(row); span.From <= slot && slot < span.To {
					shown++
				}
			}
		}
	}
	return all / float64(max(1, len(queries)*e.Slots)), shown / float64(max(1, count)), err
}

// scan scores every slot of the lists that are probed. Each worker takes a
// share of the probes, and decodes a list once for all of them that look in it.
func (e *Engine) scan(ctx context.Context, probes []probe, width int) error {
	lists, spans, err := e.probed(ctx, probes, width)
	if err != nil {
		return err
	}
	parts := parallel.Workers(len(probes))
	return parallel.For(ctx, parts, func(_, part int) error {
		visitors := map[int][]probe{}
		for i := part; i < len(probes); i += parts {
			for _, list := range lists[i] {
				visitors[list] = append(visitors[list], probes[i])
			}
		}
		s := &scanner{Engine: e, block: f32.New(blockRows, e.Dims)}
		for _, list := range slices.Sorted(maps.Keys(visitors)) {
			s.pack(visitors[list])
			for span := spans[list]; span.From < span.To && ctx.Err() == nil; span.From += blockRows {
				s.offer(span.From, min(blockRows, span.To-span.From))
			}
		}
		return ctx.Err()
	})
}

// blockRows is how many decoded rows stay in the second cache while the queries go by.
const blockRows = 8 * f32.TileRows

// A scanner sets blocks of rows against some probes.
type scanner struct {
	*Engine
	block    f32.Matrix
	products [blockRows * f32.Lanes]float32
	probes   []probe
	// panels holds the probes' vectors, and norms their norms.
	panels f32.Panel
	norms  []float64
}

func (s *scanner) pack(probes []probe) {
	size := (len(probes) + f32.Lanes - 1) / f32.Lanes * f32.Lanes * s.Dims
	s.probes, s.panels, s.norms = probes, slices.Grow(s.panels[:0], size)[:size], s.norms[:0]
	for i, p := range probes {
		lane := s.panels[i/f32.Lanes*f32.Lanes*s.Dims+i%f32.Lanes:]
		for k, x := range p.q {
			lane[k*f32.Lanes] = x
		}
		s.norms = append(s.norms, f32.Norm(p.q))
	}
}

// offer gives each probe those of n slots that may be among its best. A matrix
// product finds them, within its rounding error, and they alone are scored one by one.
func (s *scanner) offer(first, n int) {
	var norms [blockRows]float64
	s.block.Rows = n
	for i := range n {
		row := s.block.Row(i)
		copy(row, s.Decode(row, first+i))
		norms[i] = f32.Norm(row)
	}
	rounding := float64(s.Dims+2) * 0x1p-22
	for j, p := range s.probes {
		if j%f32.Lanes == 0 {
			s.panels[j*s.Dims:].Mul(s.products[:], f32.Lanes, s.block)
		}
		floor, q := p.best.Floor(), s.norms[j]
		for i, x := range norms[:n] {
			most := float64(s.products[i*f32.Lanes+j%f32.Lanes]) + rounding*q*x
			if !s.Dot {
				most = 2*most - (1-rounding)*(q*q+x*x)
			}
			if slot := first + i; (most >= floor || math.IsNaN(most)) && slot != p.skip && s.row(slot) != Deleted {
				p.best.Offer(slot, float64(s.score(p.q, s.block.Row(i))))
				floor = p.best.Floor()
			}
		}
	}
}
