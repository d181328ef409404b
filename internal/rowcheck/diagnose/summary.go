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
		summaries = append(summaries, missing(d.gone))
	}
	slices.SortStableFunc(summaries, func(a, b Summary) int { return cmp.Compare(b.Rows, a.Rows) })
	return summaries
}

// sumUp joins the findings of one cause, in the words of the largest.
func (d *Diagnosis) sumUp(findings []Finding) Summary {
	l := d.set.Sketches
	main := slices.MaxFunc(findings, func(a, b Finding) int { return cmp.Compare(len(a.Rows), len(b.Rows)) })
	var rows []int
	seen := newRowSet(l.Len())
	for _, c := range findings {
		rows = append(rows, l.Rows(c.Rows)...)
	}
	slices.Sort(rows)
	for _, row := range rows {
		seen.add(row)
	}
	for i := range l.Len() {
		if main.Seen == nil || main.Seen(i) {
			seen.add(int(l.At(i).Row))
		}
	}
	f := Summary{Cause: main.Cause, Rows: len(rows), Advice: cmp.Or(main.Advice, main.Cause.Advice())}
	f.Note = display.Join(", ", where(rows, seen, d.set.Files), main.What)
	if looked := seen.len(); main.Partial != "" && looked < l.Len() {
		f.Rows, f.Estimated = int(float64(len(rows))*float64(l.Len())/float64(looked)+0.5), true
		f.Note += sprintf("; %d were found among the %d rows that could be looked at: %s", len(rows), looked, main.Partial)
	}
	return f
}

func missing(m *sketch.Matching) Summary {
	share := float64(m.Gone()) / float64(m.Was.Len())
	f := Summary{Cause: RowsMissing, Rows: int(share*float64(m.Was.Records) + 0.5), Estimated: !m.Was.Whole(), Advice: RowsMissing.Advice()}
	var gone []int
	all := newRowSet(m.Was.Records)
	for j := range m.Was.Len() {
		if all.add(int(m.Was.At(j).Row)); m.Later(j) == sketch.None {
			gone = append(gone, int(m.Was.At(j).Row))
		}
	}
	slices.Sort(gone)
	f.Note = sprintf("%.0f%% of the %d earlier ids are gone", 100*share, m.Was.Records)
	if !m.Was.Whole() {
		f.Note = "about " + f.Note
	}
	if place := where(gone, all, nil); m.Pairs == 0 {
		f.Note += "; the ids may be written another way now"
	} else if place != "" {
		f.Note += ": in the earlier order, " + place
	}
	return f
}
