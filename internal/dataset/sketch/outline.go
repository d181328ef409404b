package sketch

// An Outline is what a table knows of its entries without a pass over them.
type Outline struct {
	// Count is the number of entries, and Last the highest key.
	Count int
	Last  uint64
	// Named says that some row has an id, and Grouped that some has a group.
	Named, Grouped bool
	// Empty counts the rows that are zero or not finite. The rest of the outline is of the others.
	Empty             int
	Shortest, Longest float64
	LeastFilled       uint16
}

func outlineOf(e *Entry, note []byte) Outline {
	id, group := split(note)
	o := Outline{Count: 1, Last: e.Key, Named: len(id) > 0, Grouped: len(group) > 0, Shortest: e.Norm, Longest: e.Norm, LeastFilled: e.Filled}
	if !e.FiniteNonZero() {
		o.Empty = 1
	}
	return o
}

// extend adds the outline of some more entries.
func (o *Outline) extend(more Outline) {
	switch {
	case more.Count == more.Empty:
	case o.Count == o.Empty:
		o.Shortest, o.Longest, o.LeastFilled = more.Shortest, more.Longest, more.LeastFilled
	default:
		o.Shortest, o.Longest, o.LeastFilled = min(o.Shortest, more.Shortest), max(o.Longest, more.Longest), min(o.LeastFilled, more.LeastFilled)
	}
	o.Count, o.Empty, o.Last = o.Count+more.Count, o.Empty+more.Empty, max(o.Last, more.Last)
	o.Named, o.Grouped = o.Named || more.Named, o.Grouped || more.Grouped
}

// Reaches reports whether a row with the least or the greatest norm, and the fewest
// values, would pass a test. If not, no pass need look for rows that are out of some range.
func (o *Outline) Reaches(test func(*Entry) bool) bool {
	return test(&Entry{Norm: o.Shortest, Filled: o.LeastFilled}) || test(&Entry{Norm: o.Longest, Filled: o.LeastFilled})
}
