package engine

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// NewGraph returns an empty graph with room for m links a row in each upper layer, and for bottom in the lowest.
func NewGraph(m, bottom int) *Graph {
	g := &Graph{Offsets: []int64{0}, Layers: []int64{0}, Entry: -1}
	for layer := range maxLayers {
		g.Layers = append(g.Layers, int64(bottom+layer*m))
	}
	return g
}

// Append adds a slot with its links in each layer, from the lowest. Those that have no room are dropped.
func (g *Graph) Append(links [][]int32) {
	slot, layers := len(g.Offsets)-1, min(len(links), maxLayers)
	g.Links = append(g.Links, slices.Repeat([]int32{-1}, int(g.Layers[layers]))...)
	g.Offsets = append(g.Offsets, int64(len(g.Links)))
	for layer := range layers {
		copy(g.places(slot, layer), links[layer])
	}
}

// Insert links the slots that the graph does not yet have, as hnswlib's addPoint does,
// by searches of the given width. The graph is from [NewGraph], with an m of at least 2.
func (e *Engine) Insert(ctx context.Context, width int, rng *rand.Rand) error {
	g, w := e.Graph, e.newWalker()
	m := int(g.Layers[2] - g.Layers[1])
	width = max(width, m)
	for slot := len(g.Offsets) - 1; slot < e.Slots; slot++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		top := min(int(rng.ExpFloat64()/math.Log(float64(m))), maxLayers-1)
		g.Append(make([][]int32, top+1))
		if g.Entry >= 0 {
			w.q, w.skip = e.Decode(make([]float32, e.Dims), slot), slot
			w.link(slot, top, m, width)
		}
		if g.Entry < 0 || top > g.Top {
			g.Entry, g.Top = slot, top
		}
	}
	return nil
}

// link joins a new slot, whose vector is the query, to m of its neighbours in each of its layers.
func (w *walker) link(slot, top, m, width int) {
	g, start := w.Graph, w.descend(top)
	for layer := min(top, g.Top); layer >= 0; layer-- {
		found := w.explore(start, layer, width, width)
		if len(found) == 0 {
			found = append(found, start) // all are deleted, and the new slot must still be reached
		}
		start = found[0]
		chosen := w.spread(found, m)
		copy(g.places(slot, layer), chosen)
		for _, other := range chosen {
			w.linkBack(int(other), slot, layer)
		}
	}
}

// linkBack adds a link. If there is no room for it, the slot's links are chosen anew.
func (w *walker) linkBack(from, to, layer int) {
	places, links := w.Graph.places(from, layer), w.Graph.links(from, layer)
	if len(links) < len(places) {
		places[len(links)] = int32(to)
		return
	}
	x := w.Decode(make([]float32, w.Dims), from)
	var candidates []step
	for _, link := range slices.Concat(links, []int32{int32(to)}) {
		candidates = append(candidates, step{slot: link, score: w.score(x, w.Decode(w.room, int(link)))})
	}
	slices.SortStableFunc(candidates, func(a, b step) int { return cmp.Compare(b.score, a.score) })
	for i := copy(places, w.spread(candidates, len(places))); i < len(places); i++ {
		places[i] = -1
	}
}

// spread chooses up to m candidates, which come best first. Given m or more, it
// passes over one that is nearer to a chosen slot than to the slot that they are for.
func (w *walker) spread(candidates []step, m int) (chosen []int32) {
	room := make([]float32, w.Dims)
	for _, c := range candidates {
		if len(chosen) == m {
			break
		}
		x := w.Decode(room, int(c.slot))
		shadows := func(slot int32) bool { return w.score(x, w.Decode(w.room, int(slot))) > c.score }
		if len(candidates) < m || !slices.ContainsFunc(chosen, shadows) {
			chosen = append(chosen, c.slot)
		}
	}
	return chosen
}
