package diagnose

import (
	"fmt"
	"maps"
	"slices"

	"example.com/embedverify/internal/dataset/sketch"
)

// A swap is the evidence that a row has the wrong id. One of its fields may be None.
type swap struct {
	// holds is the earlier entry whose vector the row has now, and heldBy the row that has its own.
	holds, heldBy int32
}

// wrongIDs charges the rows that have another id's earlier vector, or whose own is under another id.
func (m moves) wrongIDs() {
	open := filter(m.open(), m.Now.Directed)
	if len(open) == 0 {
		return
	}
	swaps := map[int]swap{}
	earlier := sketch.NewTree(m.Was, m.Was.Directed)
	for _, i := range open {
		now, own := m.Pair(i)
		if j := m.seek(earlier, now, own, func(j int) (*sketch.Entry, *sketch.Entry) { return now, m.Was.At(j) }); j != sketch.None {
			swaps[i] = swap{int32(j), sketch.None}
		}
	}
	m.seekOwn(filter(open, func(i int) bool { _, found := swaps[i]; return !found }), swaps)
	rows := slices.Sorted(maps.Keys(swaps))
	m.bring(WrongIDs, rows, m.shift(rows, swaps), func(i int) string {
		if s := swaps[i]; s.holds == sketch.None {
			return "its earlier vector is now that of " + name(m.Now, int(s.heldBy))
		}
		return "has the earlier vector of " + name(m.Was, int(swaps[i].holds))
	})
}

// seek returns an entry of a tree that makes, through pair, a pair that has not
// moved and is far closer than the row is to its own earlier vector.
func (m moves) seek(t sketch.Tree, sought, other *sketch.Entry, pair func(int) (now, was *sketch.Entry)) int {
	apart := sought.Sketch.Turn(&other.Sketch)
	if !other.Directed() {
		return t.Find(&sought.Sketch, 0, func(i int) bool { return !m.HasMoved(pair(i)) })
	}
	return t.Find(&sought.Sketch, min(m.AllowedTurn(sought, other), apart), func(i int) bool {
		now, was := pair(i)
		return 10*now.Sketch.Turn(&was.Sketch) < apart && !m.HasMoved(now, was)
	})
}

// seekOwn looks for the rows' earlier vectors among the present rows. It finds
// what the first search cannot: swaps with ids that are new, or that a stored summary lacks.
func (m moves) seekOwn(rows []int, swaps map[int]swap) {
	if len(rows) == 0 {
		return
	}
	found := map[int]swap{}
	present := sketch.NewTree(m.Now, func(i int) bool { return !m.IsJudged(i) || m.IsMoved(i) })
	for _, i := range rows {
		now, own := m.Pair(i)
		if !own.Directed() {
			continue
		}
		if k := m.seek(present, own, now, func(k int) (*sketch.Entry, *sketch.Entry) { return m.Now.At(k), own }); k != sketch.None {
			found[i] = swap{sketch.None, int32(k)}
		}
	}
	// A few are found in any corpus that repeats some of its texts.
	if 2*len(found) >= len(rows) {
		maps.Copy(swaps, found)
	}
}

// shift describes how far the vectors are from their ids.
func (m moves) shift(rows []int, swaps map[int]swap) string {
	counts, farthest, commonest := map[int]int{}, 0, 0
	for _, i := range rows {
		_, own := m.Pair(i)
		later := i - int(swaps[i].heldBy)
		if j := int(swaps[i].holds); j != sketch.None {
			later = int(m.Was.At(j).Row) - int(own.Row)
		}
		if counts[later]++; counts[later] > counts[commonest] {
			commonest = later
		}
		farthest = max(farthest, later, -later)
	}
	switch steady := len(rows) > 2 && 5*counts[commonest] >= 4*len(rows); {
	case steady && commonest > 0:
		return "each id has the vector of the id " + spelt(commonest) + " later"
	case steady:
		return "each id has the vector of the id " + spelt(-commonest) + " earlier"
	case len(rows) > 10 && farthest == 1:
		return "the ids have the vectors of the ids next to them"
	case len(rows) > 10 && 4*farthest < m.Now.Len():
		return sprintf("the ids have the vectors of other ids up to %d rows away, as if batches were reordered", farthest)
	}
	return "the ids have the vectors of other ids"
}

// name names an entry by its id if that is known, and otherwise by its row.
func name(l *sketch.Ledger, i int) string {
	if id := l.ID(i); id != "" {
		return "id " + id
	}
	return fmt.Sprint("row ", l.At(i).Row)
}
