package sketch

import (
	"example.com/embedverify/internal/dataset/spill"
)

// building is what a table holds until it is sealed.
type building struct {
	unsorted spill.Sorter[Entry]
	added    int
	note     []byte
}

// Add records the next row, as [Describe] gave it. An empty id or group means that there is none.
func (l *Table) Add(e Entry, id, group string) {
	e.Key, e.Row = KeyOf(id), uint32(l.added)
	l.note = appendNote(l.note[:0], id, group)
	l.add(e, l.note)
}

func (l *Table) add(e Entry, note []byte) {
	if id, _ := split(note); len(id) == 0 {
		e.Key = mix(uint64(e.Row) + 1)
	}
	l.unsorted.Add(e.Key, e, note)
	l.added++
}

// Skip leaves out the numbers of some rows, which another table has.
func (l *Table) Skip(rows int) { l.added += rows }

// Merge adds the rows of next, as if they followed those of l. Next must not be used again.
func (l *Table) Merge(next *Table) {
	offset := uint32(l.added)
	for r, note := range next.unsorted.All {
		r.Value.Row += offset
		l.add(r.Value, note)
	}
	next.unsorted.Close()
}

// Seal ends the adding of rows. It may be called again.
func (l *Table) Seal() {
	l.drain(func(e *Entry, note []byte) { l.entries.Append(*e, note) })
	l.Records = l.Len()
}

// drain gives take the entries that were added, by rising key, and notes what is known of them all.
func (l *Table) drain(take func(e *Entry, note []byte)) {
	var previous *Entry
	held := new(Entry)
	for r, note := range l.unsorted.All {
		e := &r.Value
		id, _ := split(note)
		l.extend(outlineOf(e, note))
		l.badIDs.see(e, previous, id)
		l.Texts = l.Texts || e.Text != 0
		take(e, note)
		held.Key, held.Row, previous = e.Key, e.Row, held
	}
	l.unsorted.Close()
	l.building = building{}
}
