package sketch

import (
	"slices"

	"example.com/embedverify/internal/stats"
)

// A tree is a k-d tree of probes, which splits each node at the mean of the next coordinate.
type tree struct {
	// nodes has the root first, and the lower child of a node straight after it.
	nodes  []node
	leaves []leaf
	// reach is how far past a split a probe may lie, in the integers of a sketch.
	reach float64
}

type node struct {
	split float64
	axis  int32
	// over is the upper child, or 0 for a node that holds leaves: those from first up to end.
	over, first, end int32
}

// A leaf has the last few coordinates of its probe, on which few nodes split. They tell most rows from it at once.
type leaf struct {
	probe int32
	tail  [4]int16
	// limit is the largest squared distance in those coordinates at which a row may be the probe.
	limit float32
}

const (
	leafProbes = 8
	// searchBudget is the most probes that may turn down one row. Only a crowd of rows that are all but equal reaches it.
	searchBudget = 512
	// Noise that turns a row so far has a deviation of √(turn/Width) in each coordinate. A search goes this many past a split.
	reachDeviations = 2
	// The rounding of two sketches, as a squared distance in four coordinates.
	leastLimit = 16
)

func newTree(n int, probe func(k int) (s *Sketch, within float64)) *tree {
	t, sketches, distances := &tree{leaves: make([]leaf, n)}, make([]*Sketch, n), make([]float64, n)
	for k := range n {
		sketches[k], distances[k] = probe(k)
		t.leaves[k] = leaf{int32(k), [4]int16(sketches[k][Width-4:]), float32(leastLimit + distances[k]*unit*unit)}
	}
	t.reach = reachDeviations * reachDeviations * stats.Quantile(distances, 0.9) / Width * unit * unit
	t.grow(sketches, 0, n, 0)
	return t
}

func (t *tree) grow(sketches []*Sketch, first, end, depth int) {
	n, leaves := node{axis: int32(depth % Width), first: int32(first), end: int32(end)}, t.leaves[first:end]
	if len(leaves) <= leafProbes || depth == 2*Width {
		t.nodes = append(t.nodes, n)
		return
	}
	at := func(k int) float64 { return float64(sketches[leaves[k].probe][n.axis]) }
	// The mean of a few probes splits nearly as evenly as that of all.
	for k := range leafProbes {
		n.split += at(k*len(leaves)/leafProbes) / leafProbes
	}
	under := 0
	for k := range leaves {
		if at(k) < n.split {
			leaves[under], leaves[k] = leaves[k], leaves[under]
			under++
		}
	}
	own := len(t.nodes)
	t.nodes = append(t.nodes, n)
	t.grow(sketches, first, first+under, depth+1)
	t.nodes[own].over = int32(len(t.nodes))
	t.grow(sketches, first+under, end, depth+1)
}

// A search is a copy of a tree, which loses its probes as they are found.
type search struct {
	tree
	budget int
}

func (t *tree) newSearch() *search {
	return &search{tree: tree{slices.Clone(t.nodes), slices.Clone(t.leaves), t.reach}}
}

// offer offers a sketch to the probes near it. One that takes it leaves the tree.
func (t *search) offer(s *Sketch, take func(probe int) bool) {
	t.budget = searchBudget
	t.visit(0, s, take)
}

func (t *search) visit(at int32, s *Sketch, take func(probe int) bool) {
	n := &t.nodes[at]
	for ; n.over != 0; n = &t.nodes[at] {
		margin, near, far := float64(s[n.axis])-n.split, n.over, at+1
		if margin < 0 {
			near, far = far, near
		}
		if at = near; margin*margin <= t.reach && t.budget > 0 {
			t.visit(near, s, take)
			at = far
		}
	}
	t.budget--
	for k := n.end - 1; k >= n.first && t.budget >= 0; k-- {
		l, apart := &t.leaves[k], float32(0)
		for j, v := range l.tail {
			d := float32(v) - float32(s[Width-4+j])
			apart += d * d
		}
		if apart <= l.limit && take(int(l.probe)) {
			n.end--
			*l = t.leaves[n.end]
		} else {
			t.budget--
		}
	}
}
