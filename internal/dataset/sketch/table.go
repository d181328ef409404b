package sketch

import (
	"encoding/binary"
	"maps"
	"slices"
	"sort"
	"sync"

	"github.com/cespare/xxhash/v2"

	"example.com/embedverify/internal/dataset/spill"
)

// A Table has an entry for each record of a set or, if it was read from a baseline, for some of them.
//
// Entries are numbered by rising key, which is a random order: the first few are a uniform sample, and two tables are
// joined by a merge. Most of a long table lies on disk or with workers, so whatever reads it all should be a [Pass].
// Its zero value is ready for [Table.Add]; it must be sealed before it is read.
type Table struct {
	Traits
	Outline

	// entries begin with entry first, which is not 0 only on a worker. They are unused if the table is away.
	entries spill.Table[Entry]
	first   int
	away    *away
	// matchings are those of this table with earlier ones.
	matchings []*Matching
	matching  sync.Mutex

	building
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

// KeyOf returns the key of the row with an id.
func KeyOf(id string) uint64 { return xxhash.Sum64String(id) }

// appendNote appends the length of an id, the id and the group; or nothing, if both are empty.
func appendNote[S string | []byte](note []byte, id, group S) []byte {
	if len(id)+len(group) == 0 {
		return note
	}
	return append(append(binary.AppendUvarint(note, uint64(len(id))), id...), group...)
}

func split(note []byte) (id, group []byte) {
	size, n := binary.Uvarint(note)
	return note[n:][:size], note[n:][size:]
}

// Len returns the number of entries.
func (l *Table) Len() int { return l.Count }

// Whole reports whether every record of the set has an entry.
func (l *Table) Whole() bool { return l.Len() == l.Records }

// At returns an entry, which the caller must not change.
func (l *Table) At(i int) *Entry {
	if l.away != nil {
		e, _ := l.away.entry(l, i)
		return e
	}
	return l.entries.At(i - l.first)
}

func (l *Table) noteAt(i int) []byte {
	if l.away != nil {
		_, note := l.away.entry(l, i)
		return note
	}
	return l.entries.Note(i - l.first)
}

// FiniteNonZero reports whether an entry's row is finite and not zero.
func (l *Table) FiniteNonZero(i int) bool { return l.At(i).FiniteNonZero() }

// ID returns the id of an entry, or "" if it has none or the table is a baseline's.
func (l *Table) ID(i int) string {
	id, _ := split(l.noteAt(i))
	return string(id)
}

// Group returns the group of an entry, or "".
func (l *Table) Group(i int) string {
	_, group := split(l.noteAt(i))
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

// Entries returns the entry of each of some rows that the input has, by the row's number. It is a pass.
func (l *Table) Entries(rows []int) map[int]int {
	sought, found := make(map[uint32]bool, len(rows)), make(map[int]int, len(rows))
	for _, row := range rows {
		sought[uint32(row)] = true
	}
	for some := range byNumber(l, sought) {
		maps.Copy(found, some)
	}
	return found
}

var byNumber = Pass("rows by number", func(p *Part, sought map[uint32]bool) map[int]int {
	found := map[int]int{}
	for i, e := range p.Entries {
		if sought[e.Row] {
			found[int(e.Row)] = p.Send(i)
		}
	}
	return found
})

// Empties lists the entries that are zero or not finite, and that pass a test.
func (l *Table) Empties(test func(*Entry) bool) []int {
	if l.Empty == 0 {
		return nil
	}
	return slices.DeleteFunc(directed(l, false), func(i int) bool { return !test(l.At(i)) })
}

// Directed lists the entries that are finite and not zero.
func (l *Table) Directed() []int { return directed(l, true) }

var directed = Filter("rows with or without a direction", func(with bool, e *Entry) bool { return e.FiniteNonZero() == with })

// Sample returns the first n entries that keep accepts: a uniform sample which, given ids, is the same from one night to the next.
func (l *Table) Sample(n int, keep func(i int) bool) []int {
	var sample []int
	for i := 0; i < l.Len() && len(sample) < n && l.Err() == nil; i++ {
		if keep(i) {
			sample = append(sample, i)
		}
	}
	return sample
}
