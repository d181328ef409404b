package sketch

import (
	"slices"

	"example.com/embedverify/internal/stats"
)

// A Probe is a vector to be looked for, and the squared distance between directions within which it may be found.
type Probe struct {
	Entry
	Within float64
}

// mostProbes are held at a time, in some 30 MB. More take another pass.
const mostProbes = 1 << 18

// Lookup returns, for each of n probes, an entry of the table that is near it and that accept takes, or None.
// Only the entries that keep accepts are tried. The probes are indexed, and the table streams past them.
func (l *Table) Lookup(n int, probe func(k int) Probe, keep func(i int) bool, accept func(k int, p *Probe, i int) bool) []int {
	found := slices.Repeat([]int{None}, n)
	for from := 0; from < n; from += mostProbes {
		probes := make([]Probe, min(mostProbes, n-from))
		for k := range probes {
			probes[k] = probe(from + k)
		}
		t, left := newTree(probes), len(probes)
		for i := 0; i < l.Len() && left > 0; i++ {
			if e := l.At(i); e.FiniteNonZero() {
				budget := searchBudget
				t.visit(t.root, &e.Sketch, &budget, func(k int) bool {
					if !keep(i) || !accept(from+k, &probes[k], i) {
						return false
					}
					found[from+k], left = i, left-1
					return true
				})
			}
		}
	}
	return found
}

// A tree is a k-d tree of probes, which splits each node at the mean of the next coordinate.
type tree struct {
	probes []Probe
	root   *node
	// reach is how far past a split a probe may lie, in the integers of a sketch.
	reach float64
}

type node struct {
	// A leaf has probes, and any other node two children.
	leaf        []leaf
	axis        int
	split       float64
	under, over *node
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

func newTree(probes []Probe) *tree {
	t, leaves, distances := &tree{probes: probes}, make([]leaf, len(probes)), make([]float64, len(probes))
	for k := range probes {
		distances[k] = probes[k].Within
		leaves[k] = leaf{int32(k), [4]int16(probes[k].Sketch[Width-4:]), float32(leastLimit + probes[k].Within*unit*unit)}
	}
	t.reach = reachDeviations * reachDeviations * stats.Quantile(distances, 0.9) / Width * unit * unit
	t.root = t.grow(leaves, 0)
	return t
}

func (t *tree) grow(leaves []leaf, depth int) *node {
	if len(leaves) <= leafProbes || depth == 2*Width {
		return &node{leaf: leaves}
	}
	n := &node{axis: depth % Width}
	at := func(k int) float64 { return float64(t.probes[leaves[k].probe].Sketch[n.axis]) }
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
	n.under, n.over = t.grow(leaves[:under], depth+1), t.grow(leaves[under:], depth+1)
	return n
}

// visit offers a sketch to the probes near it. One that takes it leaves the tree.
func (t *tree) visit(n *node, s *Sketch, budget *int, take func(probe int) bool) {
	for n.under != nil {
		margin, near, far := float64(s[n.axis])-n.split, n.over, n.under
		if margin < 0 {
			near, far = far, near
		}
		if n = near; margin*margin <= t.reach && *budget > 0 {
			t.visit(near, s, budget, take)
			n = far
		}
	}
	*budget--
	for k := len(n.leaf) - 1; k >= 0 && *budget >= 0; k-- {
		l, apart := &n.leaf[k], float32(0)
		for j, v := range l.tail {
			d := float32(v) - float32(s[Width-4+j])
			apart += d * d
		}
		if apart <= l.limit && take(int(l.probe)) {
			*l, n.leaf = n.leaf[len(n.leaf)-1], n.leaf[:len(n.leaf)-1]
		} else {
			*budget--
		}
	}
}
