package diagnose

import (
	"cmp"
	"slices"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/display"
)

// A Finding is a cause, with all the rows that it explains.
type Finding struct {
	Cause Cause
	Rows  int
	Note  string
	// likely is how many rows it would explain if all had been looked at.
	likely float64
}

// Findings returns the causes, the one that explains most first.
func (d *Docket) Findings() []Finding {
	var findings []Finding
	for k, c := range d.charges {
		same := func(o Charge) bool { return o.Cause == c.Cause }
		if slices.IndexFunc(d.charges, same) == k {
			findings = append(findings, d.sumUp(filter(d.charges, same)))
		}
	}
	if d.gone != nil {
		findings = append(findings, missing(d.gone))
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.likely, a.likely) })
	return findings
}

// sumUp joins the charges of one cause, in the words of the largest.
func (d *Docket) sumUp(charges []Charge) Finding {
	var rows []int
	for _, c := range charges {
		rows = append(rows, c.Rows...)
	}
	slices.Sort(rows)
	main := slices.MaxFunc(charges, func(a, b Charge) int { return cmp.Compare(len(a.Rows), len(b.Rows)) })
	var seen []int
	for i := range d.against {
		if _, charged := slices.BinarySearch(rows, i); charged || main.Seen == nil || main.Seen(i) {
			seen = append(seen, i)
		}
	}
	f := Finding{Cause: main.Cause, Rows: len(rows), likely: float64(len(rows))}
	f.Note = display.Join(", ", where(rows, seen, d.set.Files), main.What)
	if main.Partial != "" && len(seen) < len(d.against) {
		f.likely *= float64(len(d.against)) / float64(len(seen))
		f.Note += sprintf("; these are among %d rows that were looked at, so about %.0f in all: %s", len(seen), f.likely, main.Partial)
	}
	return f
}

func missing(m *sketch.Matching) Finding {
	share := float64(m.Gone()) / float64(m.Was.Len())
	f := Finding{Cause: RowsMissing, likely: share * float64(m.Was.Records)}
	f.Rows = int(f.likely + 0.5)
	var gone, all []int
	for j := range m.Was.Len() {
		if all = append(all, int(m.Was.At(j).Row)); m.Later(j) == sketch.None {
			gone = append(gone, int(m.Was.At(j).Row))
		}
	}
	slices.Sort(gone)
	slices.Sort(all)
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
