package sketch

import (
	"slices"
	"strings"
)

// None stands for an entry that does not exist.
const None = -1

// A Matching pairs the entries of a set with those of an earlier one.
type Matching struct {
	Now, Was *Ledger
	// Pairs counts the rows that are in both, and Edits those of them whose words have changed.
	Pairs, Edits int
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
	// Release 0.2.0, whose summaries count no zero rows, hashed an id such as 3.0 as 3 from some formats and not from others.
	for i := 0; i < now.count && was.Zeros == nil; i++ {
		if m.earlier[i] == None {
			if j := was.Find(otherNumeral(now.ID(i))); j != None && m.later[j] == None {
				m.pair(i, j)
			}
		}
	}
	return m
}

// otherNumeral returns 3 for 3.0, and 3.0 for 3.
func otherNumeral(id string) string {
	if whole, zeros, ok := strings.Cut(id, "."); ok && strings.Trim(zeros, "0") == "" {
		return whole
	}
	return id + ".0"
}

func (m *Matching) pair(i, j int) {
	m.earlier[i], m.later[j] = int32(j), int32(i)
	if m.Pairs++; m.Edited(i) {
		m.Edits++
	}
}

// ByID reports whether rows were paired by their ids.
func (m *Matching) ByID() bool { return m.Now.Named && m.Was.Named }

// Earlier returns the entry of Was that is paired with a row of Now, or None.
func (m *Matching) Earlier(i int) int { return int(m.earlier[i]) }

// Later returns the row of Now that is paired with an entry of Was, or None.
func (m *Matching) Later(j int) int { return int(m.later[j]) }

// IsNew reports whether a row of Now has an id that the earlier set is known to
// lack.
func (m *Matching) IsNew(i int) bool {
	return m.ByID() && m.Earlier(i) == None && m.Covers(i)
}

// Covers reports whether the earlier rows would hold a row of Now, had the set had it. A stored summary knows only of the keys up to its highest.
func (m *Matching) Covers(i int) bool {
	return m.Was.Whole() || m.Now.At(i).Key <= m.Was.At(int(m.Was.byKey[m.Was.count-1])).Key
}

// Gone counts the entries of Was that have no row in Now.
func (m *Matching) Gone() int { return m.Was.count - m.Pairs }

// ByText reports whether both sets have texts, so that an edit can be told from damage.
func (m *Matching) ByText() bool { return m.Now.Texts && m.Was.Texts }

// Edited reports whether a row of Now has other words than its partner.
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
	for i := range m.Now.count {
		delete(sought, m.Now.At(i).Text.Unsettled())
	}
	return float64(all-len(sought)) <= stockPhrases*float64(all)
}
