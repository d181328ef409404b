package engine

import (
	"errors"
	"fmt"
	"slices"
)

// A Graph is the layers of an HNSW (Malkov and Yashunin, 2018), laid out as FAISS has them.
type Graph struct {
	// A slot's links are Links[Offsets[slot]:Offsets[slot+1]]. Within those, layer l has
	// the places from Layers[l] to Layers[l+1]. A negative link ends a layer's list.
	Links   []int32
	Offsets []int64
	Layers  []int64
	// A search begins at the slot Entry, in the layer Top. Entry is −1 in an empty graph.
	Entry, Top int
	// Shallow marks FAISS's rule for a width below k: it holds k candidates, but follows the links
	// of only as many as the width. hnswlib raises the width to k.
	Shallow bool
}

// maxLayers is far more than any graph has, since each layer has a fraction of the rows of the one below.
const maxLayers = 64

// Check refuses a graph of so many slots that a search could not safely walk.
func (g *Graph) Check(slots int) error {
	switch {
	case len(g.Offsets) != slots+1 || !rises(g.Offsets) || g.Offsets[slots] != int64(len(g.Links)):
		return fmt.Errorf("its graph does not have a list of links for each of its %d rows", slots)
	case len(g.Layers) < 2 || len(g.Layers) > maxLayers+1 || !rises(g.Layers):
		return errors.New("the layers of its graph are malformed")
	case g.Entry < -1 || g.Entry >= slots || g.Entry >= 0 && (g.Top < 0 || g.Top >= len(g.Layers)-1):
		return fmt.Errorf("its graph is entered at row %d of layer %d, which it does not have", g.Entry, g.Top)
	case len(g.Links) > 0 && int(slices.Max(g.Links)) >= slots:
		return fmt.Errorf("its graph has a link to row %d of %d", slices.Max(g.Links), slots)
	}
	return nil
}

func rises(offsets []int64) bool { return offsets[0] == 0 && slices.IsSorted(offsets) }

// places returns a slot's room for links in a layer, which is empty if the slot is not in it.
func (g *Graph) places(slot, layer int) []int32 {
	all := g.Links[g.Offsets[slot]:g.Offsets[slot+1]]
	if g.Layers[layer+1] > int64(len(all)) {
		return nil
	}
	return all[g.Layers[layer]:g.Layers[layer+1]]
}

func (g *Graph) links(slot, layer int) []int32 {
	places := g.places(slot, layer)
	for i, link := range places {
		if link < 0 {
			return places[:i]
		}
	}
	return places
}

// Unreachable returns, in order, the rows to which no search of any width can come:
// no path leads to them from the entry, along each layer and then down to the next.
func (e *Engine) Unreachable() (rows []int) {
	g := e.Graph
	if g == nil {
		return nil
	}
	reached := make([]bool, e.Slots)
	if g.Entry >= 0 {
		reached[g.Entry] = true
		queue := []int32{int32(g.Entry)}
		for layer := g.Top; layer >= 0; layer-- {
			for i := 0; i < len(queue); i++ {
				for _, to := range g.links(int(queue[i]), layer) {
					if !reached[to] {
						reached[to], queue = true, append(queue, to)
					}
				}
			}
		}
	}
	for row := range e.Len() {
		if !reached[e.slot(row)] {
			rows = append(rows, row)
		}
	}
	return rows
}
