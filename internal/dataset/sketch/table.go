package sketch

import (
	"encoding/binary"
	"slices"
	"sort"

	"github.com/cespare/xxhash/v2"

	"example.com/embedverify/internal/dataset/spill"
)

// A Table has an entry for each record of a set or, if it was read from a baseline, for some of them.
//
// Entries are numbered by rising key, which is a random order: the first few are a uniform sample, and two
// tables are joined by a merge. Most of a long table lies on disk, so it is best read in that order.
// Its zero value is ready for [Table.Add]; it must be sealed before it is read.
type Table struct {
	Traits
	// Named says that some row has an id, and Grouped that some has a group.
	Named, Grouped bool

	entries spill.Table[Entry]
	// unsorted holds the rows that were added, until the table is sealed.
	unsorted spill.Sorter[Entry]
	added    int
	weights  []float64
	note     []byte
	// badIDs is what Seal found.
	badIDs badIDs
}

// Traits are what a table knows of the set as a whole.
type Traits struct {
	// Records counts the rows of the set, null ones included.
	Records int  `json:"records"`
	Dims    int  `json:"dims"`
	Sparse  bool `json:"sparse"`
	// Step is the spacing of the grid that the values were rounded to, or 0.
	Step float64 `json:"step"`
	// Dead counts the columns that hold one value in every row.
	Dead int `json:"dead_dims"`
	// Zeros counts the rows that are all zeros. Older summaries lack it.
	Zeros *int `json:"zero_rows,omitempty"`
	// Texts says that rows have texts.
	Texts bool `json:"texts,omitempty"`
}

// Add records the next row, given its norm, which is NaN if it is null or not
// finite. Index is nil for a dense row. An empty id or group means that there is none.
func (l *Table) Add(values []float64, index []int, norm float64, text Text, id, group string) {
	e := Entry{Key: KeyOf(id), Norm: norm, Text: text, Row: uint32(l.added)}
	if e.FiniteNonZero() {
		for j := len(l.weights); index == nil && j < len(values); j++ {
			l.weights = append(l.weights, weight(j))
		}
		e.describe(values, index, l.weights)
	}
	l.add(e, l.noteOf(id, group))
}

// noteOf returns the length of an id, the id and the group; or nothing, if both are empty.
func (l *Table) noteOf(id, group string) []byte {
	if l.note = l.note[:0]; id != "" || group != "" {
		l.note = append(append(binary.AppendUvarint(l.note, uint64(len(id))), id...), group...)
	}
	return l.note
}

func split(note []byte) (id, group []byte) {
	size, n := binary.Uvarint(note)
	return note[n:][:size], note[n:][size:]
}

func (l *Table) add(e Entry, note []byte) {
	if id, _ := split(note); len(id) == 0 {
		e.Key = mix(uint64(e.Row) + 1)
	}
	l.unsorted.Add(e.Key, e, note)
	l.added++
}

// Merge adds the rows of next, as if they followed those of l. Next must not be used again.
func (l *Table) Merge(next *Table) {
	offset := uint32(l.added)
	for r, note := range next.unsorted.All {
		r.Value.Row += offset
		l.add(r.Value, note)
	}
	next.unsorted.Close()
}

// Seal ends the adding of rows.
func (l *Table) Seal() {
	var previous Entry
	for r, note := range l.unsorted.All {
		id, group := split(note)
		l.Named, l.Grouped, l.Texts = l.Named || len(id) > 0, l.Grouped || len(group) > 0, l.Texts || r.Value.Text != 0
		l.badIDs.see(&r.Value, &previous, id, l.Len() > 0)
		l.entries.Append(r.Value, note)
		previous = r.Value
	}
	l.unsorted.Close()
	l.Records, l.weights = l.Len(), nil
}

// KeyOf returns the key of the row with an id.
func KeyOf(id string) uint64 { return xxhash.Sum64String(id) }

// Len returns the number of entries.
func (l *Table) Len() int { return l.entries.Len() }

// Whole reports whether every record of the set has an entry.
func (l *Table) Whole() bool { return l.Len() == l.Records }

// At returns an entry, which the caller must not change.
func (l *Table) At(i int) *Entry { return l.entries.At(i) }

// FiniteNonZero reports whether an entry's row is finite and not zero.
func (l *Table) FiniteNonZero(i int) bool { return l.At(i).FiniteNonZero() }

// ID returns the id of an entry, or "" if it has none or the table is a baseline's.
func (l *Table) ID(i int) string {
	id, _ := split(l.entries.Note(i))
	return string(id)
}

// Group returns the group of an entry, or "".
func (l *Table) Group(i int) string {
	if !l.Grouped {
		return ""
	}
	_, group := split(l.entries.Note(i))
	return string(group)
}

// Find returns the entry with an id, or None.
func (l *Table) Find(id string) int {
	key := KeyOf(id)
	if i := sort.Search(l.Len(), func(i int) bool { return l.At(i).Key >= key }); i < l.Len() && l.At(i).Key == key {
		return i
	}
	return None
}

// Rows returns, rising, the numbers in the input of some entries.
func (l *Table) Rows(entries []int) []int {
	rows := make([]int, len(entries))
	for k, i := range entries {
		rows[k] = int(l.At(i).Row)
	}
	slices.Sort(rows)
	return rows
}

// Entries returns the entry of each of some rows that the input has, by the row's number. It reads the whole table.
func (l *Table) Entries(rows []int) map[int]int {
	sought, found := make(map[uint32]bool, len(rows)), make(map[int]int, len(rows))
	for _, row := range rows {
		sought[uint32(row)] = true
	}
	for i := 0; i < l.Len() && len(found) < len(sought); i++ {
		if row := l.At(i).Row; sought[row] {
			found[int(row)] = i
		}
	}
	return found
}

// Sample returns the first n entries that keep accepts: a uniform sample which, given ids, is the same from one night to the next.
func (l *Table) Sample(n int, keep func(i int) bool) []int {
	var sample []int
	for i := 0; i < l.Len() && len(sample) < n; i++ {
		if keep(i) {
			sample = append(sample, i)
		}
	}
	return sample
}
