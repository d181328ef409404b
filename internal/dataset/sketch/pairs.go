package sketch

import "maps"

// ByID reports whether rows were paired by their ids.
func (m *Matching) ByID() bool { return m.Now.Named && m.Was.Named }

// Earlier returns the entry of Was that is paired with an entry of Now, or None.
func (m *Matching) Earlier(i int) int {
	switch {
	case m.Was.Len() == 0:
		return None
	case m.known != nil:
		return m.partner(0, m.Now, i)
	}
	return *m.earlier.At(i - m.Now.first)
}

// Later returns the entry of Now that is paired with an entry of Was, or None.
func (m *Matching) Later(j int) int {
	if m.known != nil {
		return m.partner(1, m.Was, j)
	}
	return *m.later.At(j - m.Was.first)
}

// IsNew reports whether an entry of Now has an id that the earlier set is known to lack.
func (m *Matching) IsNew(i int) bool {
	return m.ByID() && m.Earlier(i) == None && m.covers(i)
}

// covers reports whether the earlier rows would hold an entry of Now, had the set had it. A stored summary knows only of the keys up to its highest.
func (m *Matching) covers(i int) bool { return m.Was.Whole() || m.Now.At(i).Key <= m.Was.Last }

// Covered lists the entries of Now that a stored summary would hold, had its set had them.
func (m *Matching) Covered() (rows []int) {
	for i := 0; i < m.Now.Len() && m.covers(i) && m.Now.Err() == nil; i++ {
		rows = append(rows, i)
	}
	return rows
}

// Gone counts the entries of Was that have no row in Now.
func (m *Matching) Gone() int { return m.Was.Len() - m.Pairs }

// GoneEntries lists them. It is a pass.
func (m *Matching) GoneEntries() []int { return gone(m, struct{}{}) }

var gone = List("rows that are gone", func(p *Part, _ struct{}) []int { return p.sendGone() })

func (p *Part) sendGone() []int {
	for j := p.earlierFrom; j < p.earlierTo; j++ {
		if p.Later(j) == None {
			p.sentEarlier = append(p.sentEarlier, j)
		}
	}
	return p.sentEarlier
}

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
	if m.Pairs > 0 && float64(m.Pairs-m.Edits) > stockPhrases*float64(m.Pairs) {
		return false
	}
	sought, found := map[Text]bool{}, map[Text]bool{}
	for j := range min(sampled, m.Was.Len()) {
		sought[m.Was.At(j).Text.Unsettled()] = true
	}
	for some := range textsAmong(m.Now, sought) {
		maps.Copy(found, some)
	}
	return float64(len(found)) <= stockPhrases*float64(len(sought))
}

var textsAmong = Pass("texts among some", func(p *Part, sought map[Text]bool) map[Text]bool {
	found := map[Text]bool{}
	for _, e := range p.Entries {
		if words := e.Text.Unsettled(); sought[words] {
			found[words] = true
		}
	}
	return found
})
