// Package engine searches an index that is held in memory as FAISS and hnswlib do: by walking a
// graph, by probing inverted lists, or by scanning every row. The readers of their files fill it.
//
// A slot is a place in the index's storage, and a row is a place in the order in which the store is read.
package engine

import (
	"context"
	"math"
	"slices"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/topk"
)

// Codes are vectors as an index stores them.
type Codes struct {
	Slots, Dims int
	// Lossy marks codes that keep less than a 16-bit float of each value.
	Lossy bool
	// Decode returns a slot's vector: in place, or in room, which has Dims values.
	Decode func(room []float32, slot int) []float32
}

// Floats returns the codes of vectors that follow one another in data.
func Floats(data []float32, dims int) Codes {
	return Codes{Slots: len(data) / dims, Dims: dims, Decode: func(_ []float32, slot int) []float32 { return data[slot*dims:][:dims] }}
}

// A Transform returns the image of a vector, which it does not change.
type Transform func([]float32) []float32

// Unit scales a vector to unit norm, unless it is zero.
func Unit(x []float32) []float32 {
	unit := slices.Clone(x)
	if norm := f32.Norm(x); norm > 0 {
		f32.Scale(unit, x, float32(1/norm))
	}
	return unit
}

// Deleted stands in [Engine.Rows] for a slot that is never returned.
const Deleted = -1

// An Engine is codes and a way to search them. With neither a Graph nor Lists, it scans them all.
type Engine struct {
	Codes
	// Dot ranks by the inner product. The default is the Euclidean distance.
	Dot bool
	// Transforms take a query, in turn, to the space of the codes.
	Transforms []Transform
	Graph      *Graph
	Lists      *Lists
	// Width is the stored width of a search.
	Width int
	// Refine, if set, ranks again the best Factor × k rows.
	Refine *Engine
	Factor float64
	// Rows has the row in each slot, and is nil if the two are the same.
	Rows []int
	// slots is the inverse of Rows.
	slots []int
}

// SetRows says which of so many rows is in each slot. Each row is in exactly one.
func (e *Engine) SetRows(rows []int, count int) {
	e.Rows, e.slots = rows, make([]int, count)
	for slot, row := range rows {
		if row != Deleted {
			e.slots[row] = slot
		}
	}
}

// Len returns the number of rows.
func (e *Engine) Len() int {
	if e.Rows == nil {
		return e.Slots
	}
	return len(e.slots)
}

func (e *Engine) row(slot int) int {
	if e.Rows == nil {
		return slot
	}
	return e.Rows[slot]
}

func (e *Engine) slot(row int) int {
	if e.Rows == nil || row < 0 {
		return row
	}
	return e.slots[row]
}

// Vector returns what a row's code stands for: in place, or in room.
func (e *Engine) Vector(room []float32, row int) []float32 { return e.Decode(room, e.slot(row)) }

// Image takes a vector to the space of the codes.
func (e *Engine) Image(x []float32) []float32 {
	for _, transform := range e.Transforms {
		x = transform(x)
	}
	return x
}

// score is higher for a nearer row, and never NaN.
func (e *Engine) score(q, x []float32) (s float32) {
	if e.Dot {
		s = f32.FastDot(q, x)
	} else {
		s = -f32.FastSquaredDistance(q, x)
	}
	if math.IsNaN(float64(s)) {
		return float32(math.Inf(-1))
	}
	return s
}

// A Query is a vector to search with.
type Query struct {
	Vector []float32
	// Without is a row to search without, as if it had never been added, or −1.
	Without int
	// Shown lists rows that are scored whether or not the search comes upon
	// them. One that is still not returned would be missed at any width.
	Shown []int
}

// A probe is a query at work: its image, the slot that it skips, and the best slots so far.
type probe struct {
	q    []float32
	skip int
	best *topk.List[struct{}]
}

// Search returns up to k rows for each query, the best first.
func (e *Engine) Search(ctx context.Context, queries []Query, k, width int) ([][]int, error) {
	candidates := k
	if e.Refine != nil {
		candidates = max(k, int(min(float64(k)*e.Factor, float64(e.Slots))))
	}
	probes := make([]probe, len(queries))
	for i, q := range queries {
		probes[i] = probe{e.Image(q.Vector), e.slot(q.Without), topk.New(candidates)}
	}
	search := e.scan
	if e.Graph != nil {
		search = e.walk
	}
	if err := search(ctx, probes, width); err != nil {
		return nil, err
	}
	found, room := make([][]int, len(queries)), make([]float32, e.Dims)
	for i, p := range probes {
		for _, row := range queries[i].Shown {
			if slot := e.slot(row); !slices.ContainsFunc(p.best.Entries, func(h topk.Hit) bool { return h.Row == slot }) {
				p.best.Offer(slot, float64(e.score(p.q, e.Decode(room, slot))))
			}
		}
		for _, hit := range p.best.Entries {
			found[i] = append(found[i], e.row(hit.Row))
		}
		if e.Refine != nil {
			found[i] = e.Refine.best(queries[i].Vector, found[i], k)
		}
	}
	return found, nil
}

// best returns the k best of some rows.
func (e *Engine) best(query []float32, rows []int, k int) []int {
	q, room, best := e.Image(query), make([]float32, e.Dims), topk.New(k)
	for _, row := range rows {
		best.Offer(row, float64(e.score(q, e.Vector(room, row))))
	}
	return best.Rows()
}
