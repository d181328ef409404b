package diagnose

import (
	"cmp"
	"slices"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/display"
)

// A Summary is a cause, with all the rows that it explains.
type Summary struct {
	Cause Cause
	// Rows counts those that it explains or, if Estimated, those that it would if all had been looked at.
	Rows         int
	Estimated    bool
	Note, Advice string
}

// Summaries returns the causes, the one that explains most first.
func (d *Diagnosis) Summaries() []Summary {
	var summaries []Summary
	findings := filter(d.findings, func(c Finding) bool { return !c.tolerated })
	for k, c := range findings {
		same := func(o Finding) bool { return o.Cause == c.Cause }
		if slices.IndexFunc(findings, same) == k {
			summaries = append(summaries, d.sumUp(filter(findings, same)))
		}
	}
	if d.gone != nil {
		summaries = append(summaries, missing(d.gone, d.goneRows))
	}
	slices.SortStableFunc(summaries, func(a, b Summary) int { return cmp.Compare(b.Rows, a.Rows) })
	return summaries
}

// sumUp joins the findings of one cause, in the words of the largest.
func (d *Diagnosis) sumUp(findings []Finding) Summary {
	l := d.set.Sketches
	main := slices.MaxFunc(findings, func(a, b Finding) int { return cmp.Compare(len(a.Rows), len(b.Rows)) })
	var rows []int
	for _, c := range findings {
		rows = append(rows, l.Rows(c.Rows)...)
	}
	slices.Sort(rows)
	seen := main.seen(l)
	for _, row := range rows {
		seen.add(row)
	}
	f := Summary{Cause: main.Cause, Rows: len(rows), Advice: cmp.Or(main.Advice, main.Cause.Advice())}
	f.Note = display.Join(", ", where(rows, seen, d.set.Files), main.What)
	if looked := seen.len(); main.Partial != "" && looked < l.Len() {
		f.Rows, f.Estimated = int(float64(len(rows))*float64(l.Len())/float64(looked)+0.5), true
		f.Note += sprintf("; %d were found among the %d rows that could be looked at: %s", len(rows), looked, main.Partial)
	}
	return f
}

// seen returns the numbers in the input of the rows that were looked at.
func (c Finding) seen(l *sketch.Table) rowSet {
	if c.Partial != "" {
		seen := newRowSet(l.Len())
		for _, row := range l.Rows(c.Seen) {
			seen.add(row)
		}
		return seen
	}
	seen := allRows(l.Len())
	for _, row := range l.Rows(c.Unseen) {
		seen.remove(row)
	}
	return seen
}

func missing(m *sketch.Matching, goneRows []int) Summary {
	share := float64(m.Gone()) / float64(m.Was.Len())
	f := Summary{Cause: RowsMissing, Rows: int(share*float64(m.Was.Records) + 0.5), Estimated: !m.Was.Whole(), Advice: RowsMissing.Advice()}
	gone, all := m.Was.Rows(goneRows), allRows(m.Was.Records)
	f.Note = sprintf("%.0f%% of the %d earlier ids are gone", 100*share, m.Was.Records)
	if !m.Was.Whole() {
		f.Note, all = "about "+f.Note, newRowSet(m.Was.Records)
		for j := range m.Was.Len() {
			all.add(int(m.Was.At(j).Row))
		}
	}
	if place := where(gone, all, nil); m.Pairs == 0 {
		f.Note += "; the ids may be written another way now"
	} else if place != "" {
		f.Note += ": in the earlier order, " + place
	}
	return f
}
