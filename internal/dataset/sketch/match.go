package sketch

import (
	"strings"

	"example.com/embedverify/internal/dataset/spill"
)

// None stands for an entry that does not exist.
const None = -1

// A Matching pairs the entries of a set with those of an earlier one.
type Matching struct {
	Now, Was *Table
	// Pairs counts the rows that are in both, and Edits those of them whose words have changed.
	Pairs, Edits int
	// earlier and later hold each entry's partner, or None.
	earlier, later spill.Table[int]
}

// Match pairs rows by id if both sets have ids, and otherwise by position.
func Match(now, was *Table) *Matching {
	m := &Matching{Now: now, Was: was}
	forwards, backwards := m.apartFromKeys()
	for i, j := 0, 0; i < now.Len() || j < was.Len(); {
		switch {
		case j == was.Len() || i < now.Len() && now.At(i).Key < was.At(j).Key:
			m.follow(i, forwards[i]-1)
			i++
		case i == now.Len() || now.At(i).Key > was.At(j).Key:
			m.later.Append(backwards[j]-1, nil)
			j++
		default:
			m.follow(i, j)
			m.later.Append(i, nil)
			i, j = i+1, j+1
		}
	}
	return m
}

// follow gives the next entry of Now its partner.
func (m *Matching) follow(i, j int) {
	if m.earlier.Append(j, nil); j != None {
		if m.Pairs++; m.Edited(i) {
			m.Edits++
		}
	}
}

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
	case m.Now.Named && m.Was.Zeros == nil && m.Was.Len() > 0:
		// Release 0.2.0, whose summaries count no zero rows, hashed an id such as 3.0 as 3 from some formats and not from others.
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

// ByID reports whether rows were paired by their ids.
func (m *Matching) ByID() bool { return m.Now.Named && m.Was.Named }

// Earlier returns the entry of Was that is paired with an entry of Now, or None.
func (m *Matching) Earlier(i int) int { return *m.earlier.At(i) }

// Later returns the entry of Now that is paired with an entry of Was, or None.
func (m *Matching) Later(j int) int { return *m.later.At(j) }

// IsNew reports whether an entry of Now has an id that the earlier set is known to
// lack.
func (m *Matching) IsNew(i int) bool {
	return m.ByID() && m.Earlier(i) == None && m.Covers(i)
}

// Covers reports whether the earlier rows would hold an entry of Now, had the set had it. A stored summary knows only of the keys up to its highest.
func (m *Matching) Covers(i int) bool {
	return m.Was.Whole() || m.Now.At(i).Key <= m.Was.At(m.Was.Len()-1).Key
}

// Gone counts the entries of Was that have no row in Now.
func (m *Matching) Gone() int { return m.Was.Len() - m.Pairs }

// ByText reports whether both sets have texts, so that an edit can be told from damage.
func (m *Matching) ByText() bool { return m.Now.Texts && m.Was.Texts }

// Edited reports whether an entry of Now has other words than its partner.
func (m *Matching) Edited(i int) bool {
	return m.Respelt(i) && !m.Now.At(i).Text.SameWords(m.Was.At(m.Earlier(i)).Text)
}

// Respelt reports whether a row's text differs from its partner's at all, if only in case or spacing.
func (m *Matching) Respelt(i int) bool {
	return m.ByText() && m.Earlier(i) != None && m.Now.At(i).Text != m.Was.At(m.Earlier(i)).Text
}

// Unrelated reports whether the two sets seem to be different corpora: they share no id or, if they
// have texts, hardly any text. Two corpora may well both number their rows, and both hold a few stock phrases.
func (m *Matching) Unrelated() bool {
	const sampled, stockPhrases = 2000, 0.01
	if !m.ByText() {
		return m.Pairs == 0
	}
	sought := map[Text]bool{}
	for _, j := range m.Was.Sample(sampled, func(int) bool { return true }) {
		sought[m.Was.At(j).Text.Unsettled()] = true
	}
	all := len(sought)
	if m.Pairs > 0 && float64(m.Pairs-m.Edits) > stockPhrases*float64(m.Pairs) {
		return false
	}
	for i := range m.Now.Len() {
		delete(sought, m.Now.At(i).Text.Unsettled())
	}
	return float64(all-len(sought)) <= stockPhrases*float64(all)
}
