package engine

import (
	"context"
	"slices"
	"sort"

	"example.com/embedverify/internal/parallel"
)

// walk searches the graph for each probe.
func (e *Engine) walk(ctx context.Context, probes []probe, width int) error {
	if e.Graph.Entry < 0 {
		return nil
	}
	walkers := make([]*walker, parallel.Workers(len(probes)))
	return parallel.For(ctx, len(probes), func(worker, i int) error {
		if walkers[worker] == nil {
			walkers[worker] = e.newWalker()
		}
		w, p := walkers[worker], probes[i]
		w.q, w.skip = p.q, p.skip
		size := max(width, p.best.K)
		depth := size
		if e.Graph.Shallow {
			depth = width
		}
		for _, s := range w.explore(w.descend(0), 0, size, depth) {
			p.best.Offer(int(s.slot), float64(s.score))
		}
		return nil
	})
}

// A walker follows links for one query at a time.
type walker struct {
	*Engine
	q, room []float32
	skip    int
	// A slot has been scored in this search if its mark is the current one.
	marks []uint32
	mark  uint32
	beam  []step
}

// A step is a slot that a search has come to. A dead one is passed through, and never returned.
type step struct {
	score          float32
	slot           int32
	dead, followed bool
}

func (e *Engine) newWalker() *walker {
	return &walker{Engine: e, room: make([]float32, e.Dims), skip: -1, marks: make([]uint32, e.Slots)}
}

func (w *walker) stepTo(slot int32) step {
	at := int(slot)
	return step{score: w.score(w.q, w.Decode(w.room, at)), slot: slot, dead: at == w.skip || w.row(at) == Deleted}
}

// descend goes greedily through the layers above the given one. Each move raises the score, so it ends.
func (w *walker) descend(to int) step {
	best := w.stepTo(int32(w.Graph.Entry))
	for layer := w.Graph.Top; layer > to; layer-- {
		for from := int32(-1); from != best.slot; {
			from = best.slot
			for _, link := range w.Graph.links(int(from), layer) {
				if next := w.stepTo(link); next.score > best.score && int(link) != w.skip {
					best = next
				}
			}
		}
	}
	return best
}

// explore returns the best live slots that it finds in a layer, the best first, until the next call. It holds
// so many in a beam, and ends when it has followed the links of the first depth of them. No slot is scored twice.
func (w *walker) explore(start step, layer, size, depth int) []step {
	w.mark++
	w.marks[start.slot] = w.mark
	if w.skip >= 0 {
		w.marks[w.skip] = w.mark
	}
	start.followed = false
	beam, live := append(w.beam[:0], start), 1
	if start.dead {
		live = 0
	}
	for at := 0; at < len(beam) && (depth == size || at < depth); {
		if beam[at].followed {
			at++
			continue
		}
		beam[at].followed = true
		for _, link := range w.Graph.links(int(beam[at].slot), layer) {
			if w.marks[link] == w.mark {
				continue
			}
			w.marks[link] = w.mark
			next := w.stepTo(link)
			if live == size && next.score <= beam[len(beam)-1].score {
				continue
			}
			place := sort.Search(len(beam), func(i int) bool { return beam[i].score < next.score })
			if beam, at = slices.Insert(beam, place, next), min(at, place); !next.dead {
				live++
			}
			if live > size {
				beam, live = beam[:len(beam)-1], size
			}
			for live == size && beam[len(beam)-1].dead {
				beam = beam[:len(beam)-1]
			}
		}
	}
	w.beam = slices.DeleteFunc(beam, func(s step) bool { return s.dead })
	return w.beam
}
