package sketch

// A Tree finds a row by its sketch, give or take some noise. It is a k-d tree
// that splits each node at the mean of the next coordinate.
type Tree struct {
	ledger *Ledger
	root   *node
}

type node struct {
	// A leaf has entries, and any other node two children.
	entries     []int32
	axis        int
	split       float64
	under, over *node
}

const (
	leafEntries = 16
	// searchBudget is the most entries that one search looks at. Rounding moves a
	// row across one split in twenty, so the right leaf is nearly always among the first few.
	searchBudget = 512
)

// NewTree returns the tree of the entries that have a direction and that keep accepts.
func NewTree(l *Ledger, keep func(i int) bool) Tree {
	var entries []int32
	for i := range l.Len() {
		if l.Directed(i) && keep(i) {
			entries = append(entries, int32(i))
		}
	}
	t := Tree{ledger: l}
	t.root = t.grow(entries, 0)
	return t
}

func (t Tree) grow(entries []int32, depth int) *node {
	if len(entries) <= leafEntries || depth == 2*Width {
		return &node{entries: entries}
	}
	n := &node{axis: depth % Width}
	at := func(k int) float64 { return t.ledger.At(int(entries[k])).Sketch.At(n.axis) }
	// The mean of a few entries splits nearly as evenly as that of all.
	for k := range leafEntries {
		n.split += at(k*len(entries)/leafEntries) / leafEntries
	}
	under := 0
	for k := range entries {
		if at(k) < n.split {
			entries[under], entries[k] = entries[k], entries[under]
			under++
		}
	}
	n.under, n.over = t.grow(entries[:under], depth+1), t.grow(entries[under:], depth+1)
	return n
}

// Find returns an entry that accept takes, among those within about the given turn of a sketch, or None.
func (t Tree) Find(s *Sketch, turn float64, accept func(i int) bool) int {
	// Noise that turns a row so far has a deviation of √(turn/Width) in each coordinate.
	reach, budget := 4*turn/Width, searchBudget
	var visit func(n *node) int
	visit = func(n *node) int {
		if n.under == nil {
			for _, i := range n.entries {
				if budget--; budget >= 0 && accept(int(i)) {
					return int(i)
				} else if budget < 0 {
					break
				}
			}
			return None
		}
		margin, near, far := s.At(n.axis)-n.split, n.over, n.under
		if margin < 0 {
			near, far = far, near
		}
		if found := visit(near); found != None || margin*margin > reach || budget <= 0 {
			return found
		}
		return visit(far)
	}
	return visit(t.root)
}
