package sketch

import "slices"

// None stands for an entry that does not exist.
const None = -1

// A Matching pairs the entries of a set with those of an earlier one.
type Matching struct {
	Now, Was *Ledger
	// Pairs counts the rows that are in both.
	Pairs int
	// earlier and later hold each entry's partner, or None.
	earlier, later []int32
}

// Match pairs rows by id if both sets have ids, and otherwise by position.
func Match(now, was *Ledger) *Matching {
	m := &Matching{Now: now, Was: was, earlier: slices.Repeat([]int32{None}, now.count), later: slices.Repeat([]int32{None}, was.count)}
	if !m.ByID() {
		for i := range min(now.count, was.count) {
			m.pair(i, i)
		}
		return m
	}
	for a, b := now.byKey, was.byKey; len(a) > 0 && len(b) > 0; {
		i, j := int(a[0]), int(b[0])
		switch x, y := now.At(i).Key, was.At(j).Key; {
		case x < y:
			a = a[1:]
		case x > y:
			b = b[1:]
		default:
			m.pair(i, j)
			a, b = a[1:], b[1:]
		}
	}
	return m
}

func (m *Matching) pair(i, j int) {
	m.earlier[i], m.later[j] = int32(j), int32(i)
	m.Pairs++
}

// ByID reports whether rows were paired by their ids.
func (m *Matching) ByID() bool { return m.Now.Named && m.Was.Named }

// Earlier returns the entry of Was that is paired with a row of Now, or None.
func (m *Matching) Earlier(i int) int { return int(m.earlier[i]) }

// Later returns the row of Now that is paired with an entry of Was, or None.
func (m *Matching) Later(j int) int { return int(m.later[j]) }

// IsNew reports whether a row of Now has an id that the earlier set is known to
// lack. A stored summary knows only of the keys up to its highest.
func (m *Matching) IsNew(i int) bool {
	known := m.Was.Whole() || m.Now.At(i).Key < m.Was.At(int(m.Was.byKey[m.Was.count-1])).Key
	return m.ByID() && m.Earlier(i) == None && known
}

// Gone counts the entries of Was that have no row in Now.
func (m *Matching) Gone() int { return m.Was.count - m.Pairs }
