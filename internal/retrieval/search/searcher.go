package search

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
)

// A searcher keeps the lists of every query up to date as blocks of rows arrive.
//
// The fast product, in fixed point, only sifts. A row whose score could reach a list,
// given a bound on every error, is scored again by [codec.View.Score], and only that
// score is kept. A stage that rounds finely sifts by its parent's product.
type searcher struct {
	plan    *codec.Plan
	queries codec.Views
	packed  []packedQueries // by stage
	// rescores is set if the rows on a codec's list need their exact scores.
	rescores bool
	folds    []*State
	gates    [][]gate // by fold and panel
	mu       sync.Mutex
}

// A gate guards the lists of one panel of queries, and holds the [threshold] of each, by stage.
type gate struct {
	sync.Mutex
	floors [][f32.Lanes]float32
}

func newSearcher(plan *codec.Plan, queries f32.Matrix, sizes Sizes, folds int) *searcher {
	s := &searcher{plan: plan, queries: plan.Queries(queries)}
	for i, stage := range plan.Stages {
		switch grid, coarse := stage.Grid(); {
		case coarse && f32.HasNibbles():
			s.packed = append(s.packed, s.packed[stage.Parent].onGrid(&s.queries[i], grid))
		case stage.Rounds():
			s.packed = append(s.packed, s.packed[stage.Parent])
		default:
			s.packed = append(s.packed, pack(&s.queries[i], stage.Binary()))
		}
	}
	open := [f32.Lanes]float32(slices.Repeat([]float32{float32(math.Inf(-1))}, f32.Lanes))
	for range folds {
		gates := make([]gate, len(s.packed[0].norms))
		for i := range gates {
			gates[i].floors = slices.Repeat([][f32.Lanes]float32{open}, len(plan.Stages))
		}
		s.folds, s.gates = append(s.folds, newState(plan.Metric, sizes, queries.Rows, len(plan.Ends))), append(s.gates, gates)
	}
	return s
}

// A worker holds one goroutine's block, as each stage sees it.
type worker struct {
	*searcher
	block  *block
	rows   codec.Views
	sieves []sieve // by stage
	masks  []uint32
	// stages lists those that have lists to fill.
	stages []int
}

func (s *searcher) newWorker(rows int) *worker {
	w := &worker{searcher: s, rows: s.plan.NewViews(rows), sieves: make([]sieve, len(s.plan.Stages)), masks: make([]uint32, rows)}
	for c, end := range s.plan.Ends {
		w.sieves[end].codecs = append(w.sieves[end].codecs, c)
	}
	for i, stage := range s.plan.Stages {
		if v := &w.sieves[i]; i == 0 || v.codecs != nil {
			if v.binary = stage.Binary(); stage.Rounds() && slices.Contains(w.stages, stage.Parent) {
				v.parent = &w.sieves[stage.Parent]
			}
			v.allocate(rows, stage.Dims)
			if grid, _ := stage.Grid(); s.packed[i].nibbles != nil {
				v.nibbles, v.coarse = grid.NewNibbles(rows), make([]float32, rows)
			}
			w.stages = append(w.stages, i)
		}
	}
	return w
}

func (w *worker) search(b *block) {
	w.block, w.rows[0].Rows, w.masks = b, b.rows, w.masks[:b.rows.Rows]
	w.plan.Encode(w.rows)
	for _, stage := range w.stages {
		w.sieves[stage].load(&w.rows[stage], &w.rows[w.plan.Stages[stage].Parent], w.packed[stage].centre, w.queries[stage].Short)
	}
	for panel := range w.gates[b.fold] {
		for _, stage := range w.stages {
			w.sift(stage, panel)
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.folds[b.fold].Rows += b.rows.Rows
}

// sift updates a stage's lists for one panel of queries, by the cheapest product that leaves few rows to score.
func (w *worker) sift(stage, panel int) {
	v, q := &w.sieves[stage], &w.packed[stage]
	bound := f32.Bound{Bias: v.bias, Slack: v.borrowed, Weight: &q.norms[panel]}
	// Scoring one pair costs about as much as a row's product with the whole panel.
	if v.parent != nil && v.parent.own && w.admit(stage, panel, bound, v.parent.products, len(w.masks)) {
		v.own = false
		return
	}
	if v.coarse != nil {
		q.nibbles[panel].Mul(v.products, v.nibbles)
		if w.admit(stage, panel, f32.Bound{Bias: v.bias, Slack: v.coarse, Weight: &q.nibbles[panel].Errors}, v.products, len(w.masks)) {
			return
		}
	}
	if v.binary {
		q.bits[panel].Agree(v.products, w.rows[stage].Bits)
	} else {
		q.panels[panel].Mul(v.products, v.fixed)
	}
	bound.Slack, v.own = v.slack, true
	w.admit(stage, panel, bound, v.products, math.MaxInt)
}

// admit scores each row that could reach a list, unless there are more such pairs than the limit.
func (w *worker) admit(stage, panel int, bound f32.Bound, products []float32, limit int) bool {
	g := &w.gates[w.block.fold][panel]
	g.Lock()
	defer g.Unlock()
	floors, first := &g.floors[stage], panel*f32.Lanes
	used := uint32(1<<min(f32.Lanes, len(w.folds[0].Lists)-first) - 1)
	bound.Reach(w.masks, products, floors)
	pairs := 0
	for _, mask := range w.masks {
		pairs += bits.OnesCount32(mask & used)
	}
	if pairs == 0 || pairs > limit {
		return pairs == 0
	}
	for row, mask := range w.masks {
		for mask &= used; mask != 0; mask &= mask - 1 {
			lane := bits.TrailingZeros32(mask)
			// The floor may have risen since the mask was made.
			if products[row*f32.Lanes+lane]+bound.Bias[row]+bound.Slack[row]*bound.Weight[lane] < floors[lane] {
				continue
			}
			floors[lane] = threshold(w.offer(stage, first+lane, row), w.packed[stage].bias[first+lane])
		}
	}
	return true
}

func (w *worker) score(stage, query, row int) float64 {
	score := w.queries[stage].Score(query, &w.rows[stage], row)
	if stage == 0 {
		return rounded(score, w.plan.Metric)
	}
	return score
}

// offer adds a row to a query's lists for one stage, and returns the lowest of their floors.
func (w *worker) offer(stage, query, row int) float64 {
	lists, key := &w.folds[w.block.fold].Lists[query], w.block.names[row]
	score, floor := w.score(stage, query, row), math.Inf(1)
	if stage == 0 {
		if coded := lists.Nearest.Offer(key, score); coded != nil {
			*coded = (*coded)[:0]
			for _, end := range w.plan.Ends {
				*coded = append(*coded, w.score(end, query, row))
			}
		}
		lists.Exact.Offer(key, score)
		floor = lists.Exact.Floor()
	}
	for _, c := range w.sieves[stage].codecs {
		if exact := lists.Coded[c].Offer(key, score); exact != nil && w.rescores {
			*exact = w.score(0, query, row)
		}
		floor = min(floor, lists.Coded[c].Floor())
	}
	return floor
}
