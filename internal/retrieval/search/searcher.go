package search

import (
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
)

// A searcher keeps the lists of every query up to date as blocks of rows arrive.
//
// The fast product, in fixed point, only sifts. A row whose score could reach a list,
// given a bound on every error, is scored again by [codec.View.Score], and only that
// score is kept. Once the lists have settled, few rows come near them, and a looser bound serves:
// the product of bytes or, for a stage that rounds, its parent's product.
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
		if stage.Rounds() {
			s.packed = append(s.packed, s.packed[stage.Parent])
		} else {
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
			v.allocate(rows, &s.packed[i])
			w.stages = append(w.stages, i)
		}
	}
	return w
}

func (w *worker) search(b *block) {
	w.block, w.rows[0].Rows, w.masks = b, b.rows, w.masks[:b.rows.Rows]
	for stage, s := range w.plan.Stages { // a view is loaded while it is still in the cache
		if w.plan.EncodeStage(w.rows, stage); slices.Contains(w.stages, stage) {
			w.sieves[stage].load(&w.rows[stage], &w.rows[s.Parent], w.packed[stage].centre, w.queries[stage].Short)
		}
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

// loosePairs is how many pairs for each row a loose bound may let through. So many products of one pair cost about as much as one with a panel.
const loosePairs = 3

// sift updates a stage's lists for one panel of queries, by the cheapest product that leaves few rows to score.
func (w *worker) sift(stage, panel int) {
	v, q := &w.sieves[stage], &w.packed[stage]
	v.own = false
	if v.parent != nil && v.parent.own && w.admit(stage, panel, v.parent.products, v.borrowed, true) {
		return
	}
	v.own = true
	if v.bound(q, panel) {
		if w.admit(stage, panel, v.products, v.slack, true) {
			return
		}
		v.rest[panel] = restingBlocks
	}
	if v.binary {
		q.bits[panel].Agree(v.products, w.rows[stage].Bits)
	} else {
		q.panels[panel].Mul(v.products, v.fixed)
	}
	w.admit(stage, panel, v.products, v.slack, false)
}

// admit scores each row that could reach a list. If the products are loose, it first takes the stage's own
// for each such pair, and does nothing if there are too many.
func (w *worker) admit(stage, panel int, products, slack []float32, loose bool) bool {
	v, q, g := &w.sieves[stage], &w.packed[stage], &w.gates[w.block.fold][panel]
	g.Lock()
	defer g.Unlock()
	floors, norms, first := &g.floors[stage], &q.norms[panel], panel*f32.Lanes
	used := uint32(1<<min(f32.Lanes, len(w.folds[0].Lists)-first) - 1)
	f32.Bound{Bias: v.bias, Slack: slack, Weight: norms}.Reach(w.masks, products, floors)
	pairs := 0
	for _, mask := range w.masks {
		pairs += bits.OnesCount32(mask & used)
	}
	if pairs == 0 || loose && pairs > loosePairs*len(w.masks) {
		return pairs == 0
	}
	for row, mask := range w.masks {
		for mask &= used; mask != 0; mask &= mask - 1 {
			lane := bits.TrailingZeros32(mask)
			product := &v.products[row*f32.Lanes+lane]
			if loose {
				*product = v.fixed.Dot(row, &q.fixed, first+lane)
			}
			// The floor, too, may have risen since the mask was made.
			if *product+v.bias[row]+v.slack[row]*norms[lane] < floors[lane] {
				continue
			}
			floors[lane] = threshold(w.offer(stage, first+lane, row), q.bias[first+lane])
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
		if lists.Exact.Offer(key, score) != nil && lists.Named.K > 0 {
			*lists.Named.Offer(key, score) = strings.Clone(w.block.ids[row])
		}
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
