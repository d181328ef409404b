package sketch

import (
	"slices"
	"strings"

	"example.com/embedverify/internal/dataset/spill"
)

// None stands for an entry that does not exist.
const None = -1

// A Matching pairs the entries of a set with those of an earlier one.
type Matching struct {
	Now, Was *Table
	Counts
	// earlier and later hold each entry's partner, or None. If the pairs are made by workers, known stands in for them.
	earlier, later spill.Table[int]
	known          *known
}

// Counts are those of the rows that are in both sets, of those of them whose words have changed, and of those that are known to be new.
type Counts struct{ Pairs, Edits, Added int }

// Match pairs rows by id if both sets have ids, and otherwise by position. Two tables are matched only once.
func Match(now, was *Table) *Matching {
	now.matching.Lock()
	at := slices.IndexFunc(now.matchings, func(m *Matching) bool { return m.Was == was })
	matchings := now.matchings
	if now.matching.Unlock(); at >= 0 {
		return matchings[at]
	}
	m := &Matching{Now: now, Was: was}
	if pairedByKey := now.Named == was.Named && !m.hasOldNumerals(); pairedByKey && now.away != nil {
		m.known = &known{partners: [2]map[int]int{{}, {}}}
		for c := range counting(m, struct{}{}) {
			m.Counts = Counts{m.Pairs + c.Pairs, m.Edits + c.Edits, m.Added + c.Added}
		}
	} else {
		forwards, backwards := m.apartFromKeys()
		m.merge(now.Len(), was.Len(), forwards, backwards)
	}
	now.matching.Lock()
	defer now.matching.Unlock()
	now.matchings = append(now.matchings, m)
	return m
}

// Unmatched returns the matching of a table that has no earlier one.
func Unmatched(now *Table) *Matching {
	m := &Matching{Now: now, Was: &Table{Outline: Outline{Named: now.Named}}, Counts: Counts{Added: now.Len()}}
	if now.away != nil {
		m.known = &known{partners: [2]map[int]int{{}, {}}}
	}
	return m
}

var counting = Pass("match rows", func(p *Part, _ struct{}) Counts { return p.Counts })

// isAway reports whether a pass over the matching is made by workers.
func (m *Matching) isAway() bool { return m.Now.away != nil && (m.Was == nil || m.known != nil) }

// matchedAway returns the matchings whose pairs are made by workers.
func (l *Table) matchedAway() []*Matching {
	l.matching.Lock()
	defer l.matching.Unlock()
	return slices.DeleteFunc(slices.Clone(l.matchings), func(m *Matching) bool { return m.known == nil })
}

// merge pairs the entries that the two tables hold, up to the given ones. The maps hold the pairs whose keys differ.
func (m *Matching) merge(end, earlierEnd int, forwards, backwards map[int]int) {
	for i, j := m.Now.first, m.Was.first; i < end || j < earlierEnd; {
		switch {
		case j == earlierEnd || i < end && m.Now.At(i).Key < m.Was.At(j).Key:
			m.follow(i, forwards[i]-1)
			i++
		case i == end || m.Now.At(i).Key > m.Was.At(j).Key:
			m.later.Append(backwards[j]-1, nil)
			j++
		default:
			m.follow(i, j)
			m.later.Append(i, nil)
			i, j = i+1, j+1
		}
	}
}

// follow gives the next entry of Now its partner.
func (m *Matching) follow(i, j int) {
	if m.earlier.Append(j, nil); j != None {
		if m.Pairs++; m.Edited(i) {
			m.Edits++
		}
	} else if m.IsNew(i) {
		m.Added++
	}
}

// hasOldNumerals reports whether Was is a baseline of release 0.2.0, whose summaries count
// no zero rows. That release hashed an id such as 3.0 as 3 from some formats and not from others.
func (m *Matching) hasOldNumerals() bool { return m.ByID() && m.Was.Zeros == nil && m.Was.Len() > 0 }

// apartFromKeys returns the pairs whose keys differ, each way, with 1 added to the partner.
func (m *Matching) apartFromKeys() (forwards, backwards map[int]int) {
	forwards, backwards = map[int]int{}, map[int]int{}
	pair := func(i, j int) { forwards[i], backwards[j] = j+1, i+1 }
	switch {
	case m.Now.Named != m.Was.Named: // Only one has ids, so positions count.
		earlier := m.Was.Entries(m.Now.Rows(m.Now.Sample(m.Now.Len(), func(int) bool { return true })))
		for i := range m.Now.Len() {
			if j, ok := earlier[int(m.Now.At(i).Row)]; ok {
				pair(i, j)
			}
		}
	case m.hasOldNumerals():
		for i := range m.Now.Len() {
			if j := m.Was.Find(otherNumeral(m.Now.ID(i))); j != None && m.Was.Find(m.Now.ID(i)) == None && m.Now.Find(otherNumeral(m.Now.ID(i))) == None && backwards[j] == 0 {
				pair(i, j)
			}
		}
	}
	return forwards, backwards
}

// otherNumeral returns 3 for 3.0, and 3.0 for 3.
func otherNumeral(id string) string {
	if whole, zeros, ok := strings.Cut(id, "."); ok && strings.Trim(zeros, "0") == "" {
		return whole
	}
	return id + ".0"
}
