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
// The fast float32 product only sifts. A row whose score could reach a list, given
// a bound on every error, is scored again by [codec.View.Score], and only that score
// is kept. So a stage that rounds finely needs no product of its own: by
// Cauchy–Schwarz, its score is within ‖q‖·‖z − x‖ of its parent's.
type searcher struct {
	plan    *codec.Plan
	queries codec.Views
	packed  []packedQueries // by stage
	folds   []*State
	gates   [][]gate // by fold and panel
	mu      sync.Mutex
}

type packedQueries struct {
	panels  []f32.Panel
	bits    []f32.BitPanel
	lengths [][f32.Lanes]float32
}

// A gate guards the lists of one panel of queries. For each stage, it has the least
// product plus row's bias that could change each list, rounded down.
type gate struct {
	sync.Mutex
	floors [][f32.Lanes]float32
}

func newSearcher(plan *codec.Plan, queries f32.Matrix, sizes Sizes, folds int) *searcher {
	s := &searcher{plan: plan, queries: plan.Queries(queries)}
	panels := (queries.Rows + f32.Lanes - 1) / f32.Lanes
	for i, stage := range plan.Stages {
		q := packedQueries{lengths: make([][f32.Lanes]float32, panels)}
		switch view := s.queries[i]; {
		case stage.Rounds():
			q = s.packed[stage.Parent]
		case stage.Binary():
			q.bits = f32.PackBits(view.Bits)
		default:
			q.panels = f32.Pack(view.Rows)
			for j := range queries.Rows {
				q.lengths[j/f32.Lanes][j%f32.Lanes] = float32(f32.Norm(view.Rows.Row(j)))
			}
		}
		s.packed = append(s.packed, q)
	}
	var open [f32.Lanes]float32
	for lane := range open {
		open[lane] = float32(math.Inf(-1))
	}
	for range folds {
		gates := make([]gate, panels)
		for i := range gates {
			gates[i].floors = slices.Repeat([][f32.Lanes]float32{open}, len(plan.Stages))
		}
		s.folds, s.gates = append(s.folds, newState(sizes, queries.Rows, len(plan.Ends))), append(s.gates, gates)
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

// A sieve holds a stage's products with one panel, and what bounds its scores.
type sieve struct {
	// codecs lists those that end at the stage.
	codecs   []int
	products []float32
	// own is set if products is filled, and not left to the parent's.
	own bool
	// Times the query's length, slack bounds the error of the stage's own product, and
	// borrowed that of its parent's.
	bias, slack, borrowed []float32
}

func (s *searcher) newWorker(rows int) *worker {
	w := &worker{searcher: s, rows: s.plan.NewViews(rows), sieves: make([]sieve, len(s.plan.Stages)), masks: make([]uint32, rows)}
	for c, end := range s.plan.Ends {
		w.sieves[end].codecs = append(w.sieves[end].codecs, c)
	}
	for i := range w.sieves {
		if v := &w.sieves[i]; i == 0 || v.codecs != nil {
			v.products = make([]float32, rows*f32.Lanes)
			v.bias, v.slack, v.borrowed = make([]float32, rows), make([]float32, rows), make([]float32, rows)
			w.stages = append(w.stages, i)
		}
	}
	return w
}

func (w *worker) search(b *block) {
	w.block, w.rows[0].Rows, w.masks = b, b.rows, w.masks[:b.rows.Rows]
	w.plan.Encode(w.rows)
	for _, stage := range w.stages {
		w.bound(stage)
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

// epsilon is four times the relative error of one rounding to float32.
const epsilon = 0x1p-22

func (w *worker) bound(stage int) {
	s, v, view := w.plan.Stages[stage], &w.sieves[stage], &w.rows[stage]
	if s.Binary() {
		return
	}
	// A sum of p products errs by p roundings. The rest covers the bound's own arithmetic.
	summed, parent := float64(s.Dims+16)*epsilon/4, &w.sieves[s.Parent]
	for i := range w.masks {
		row := view.Rows.Row(i)
		v.bias[i] = float32(view.Bias[i] + math.Abs(view.Bias[i])*epsilon)
		if !s.Rounds() || parent.products == nil {
			v.slack[i] = float32(summed * f32.Norm(row))
			continue
		}
		moved := f32.Distance(row, w.rows[s.Parent].Rows.Row(i))
		v.slack[i] = parent.slack[i] + float32(summed*moved)
		v.borrowed[i] = v.slack[i] + float32(moved)
	}
}

// sift updates a stage's lists for one panel of queries.
func (w *worker) sift(stage, panel int) {
	s, v, q, g := w.plan.Stages[stage], &w.sieves[stage], &w.packed[stage], &w.gates[w.block.fold][panel]
	bound := f32.Bound{Bias: v.bias, Slack: v.borrowed, Weight: &q.lengths[panel]}
	if parent := &w.sieves[s.Parent]; s.Rounds() && parent.own && w.admit(stage, panel, g, bound, parent.products, len(w.masks)) {
		v.own = false
		return
	}
	if s.Binary() {
		q.bits[panel].Agree(v.products, w.rows[stage].Bits)
	} else {
		q.panels[panel].Mul(v.products, f32.Lanes, w.rows[stage].Rows)
	}
	bound.Slack, v.own = v.slack, true
	w.admit(stage, panel, g, bound, v.products, math.MaxInt)
}

// admit scores each row that could reach a list, unless there are more pairs than
// the limit. One pair costs about as much as a row's product with the whole panel.
func (w *worker) admit(stage, panel int, g *gate, bound f32.Bound, products []float32, limit int) bool {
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
			if products[row*f32.Lanes+lane]+bound.Bias[row]+bound.Slack[row]*bound.Weight[lane] >= floors[lane] {
				floors[lane] = w.offer(stage, first+lane, row)
			}
		}
	}
	return true
}

func (w *worker) score(stage, query, row int) float64 {
	return rounded(w.queries[stage].Score(query, &w.rows[stage], row))
}

// offer adds a row to a query's lists for one stage, and returns their new floor.
func (w *worker) offer(stage, query, row int) float32 {
	state, score := w.folds[w.block.fold], w.score(stage, query, row)
	lists, floor := &state.Lists[query], math.Inf(1)
	if stage == 0 {
		w.offerNeighbour(lists, state.Sizes.Nearest, query, row, score)
		lists.Exact.add(score, state.Sizes.Exact)
		floor = lists.Exact.floor(state.Sizes.Exact)
	}
	for _, c := range w.sieves[stage].codecs {
		lists.Coded[c].add(score, state.Sizes.Coded)
		floor = min(floor, lists.Coded[c].floor(state.Sizes.Coded))
	}
	// The last term covers products that underflow.
	bias := w.queries[stage].Bias[query]
	return float32(floor - bias - (math.Abs(floor)+math.Abs(bias))*epsilon - 0x1p-120)
}

func (w *worker) offerNeighbour(lists *Lists, size, query, row int, score float64) {
	n := Neighbour{Key: w.block.keys[row], Score: score}
	if last := size - 1; len(lists.Nearest) > last {
		if nearer(n, lists.Nearest[last]) >= 0 {
			return
		}
		n.Coded, lists.Nearest = lists.Nearest[last].Coded[:0], lists.Nearest[:last]
	}
	for _, end := range w.plan.Ends {
		n.Coded = append(n.Coded, w.score(end, query, row))
	}
	at, _ := slices.BinarySearchFunc(lists.Nearest, n, nearer)
	lists.Nearest = slices.Insert(lists.Nearest, at, n)
}
