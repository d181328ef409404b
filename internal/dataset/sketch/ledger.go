package sketch

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// Entries are kept in pages, so that a growing ledger is never copied.
const pageRows = 1 << 12

// A Ledger has an entry for each record of a set or, if it was read from a
// stored summary, for some of them in another order. Its zero value is ready for [Ledger.Add];
// it must be sealed before it is read.
type Ledger struct {
	Traits
	// Named says that rows have ids.
	Named bool

	pages       [][]Entry
	count       int
	ids, groups packedStrings
	// byKey lists the entries by rising key, which is a random order.
	byKey   []uint32
	weights []float64
}

// Traits are what a ledger knows of the set as a whole.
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

// Add records the next row, given its length, which is NaN if it is null or not
// finite. Index is nil for a dense row. An empty id or group means that there is none.
func (l *Ledger) Add(values []float64, index []int, length float64, text Text, id, group string) {
	e := Entry{Length: length, Text: text}
	if e.Directed() {
		for j := len(l.weights); index == nil && j < len(values); j++ {
			l.weights = append(l.weights, weight(j))
		}
		e.describe(values, index, l.weights)
	}
	l.append(e, id, group)
}

func (l *Ledger) append(e Entry, id, group string) {
	l.ids.set(l.count, id)
	l.groups.set(l.count, group)
	e.Row = uint32(l.count)
	l.push(e)
}

func (l *Ledger) push(e Entry) {
	if l.count%pageRows == 0 {
		// A small set does not pay for a whole page.
		l.pages = append(l.pages, make([]Entry, 0, min(l.count, pageRows)))
	}
	last := &l.pages[len(l.pages)-1]
	*last = append(*last, e)
	l.count++
}

// Merge adds the rows of next, as if they followed those of l. Next must not be used again.
func (l *Ledger) Merge(next *Ledger) {
	for k, page := range next.pages {
		for _, e := range page {
			l.append(e, next.ID(int(e.Row)), next.Group(int(e.Row)))
		}
		next.pages[k] = nil
	}
}

// Seal ends the adding of rows, and gives each its key.
func (l *Ledger) Seal(t Traits) {
	l.Traits, l.Named, l.weights = t, len(l.ids.ends) > 0, nil
	l.byKey = l.order(func(i int) uint64 {
		e := l.At(i)
		if e.Key = mix(uint64(i) + 1); l.Named {
			e.Key = xxhash.Sum64(l.ids.span(i))
		}
		l.Texts = l.Texts || e.Text != 0
		return e.Key
	})
}

// order returns the entries' numbers, by rising key and then by number.
func (l *Ledger) order(key func(i int) uint64) []uint32 {
	type keyed struct {
		key uint64
		at  uint32
	}
	list := make([]keyed, l.count)
	for i := range list {
		list[i] = keyed{key(i), uint32(i)}
	}
	slices.SortFunc(list, func(a, b keyed) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return cmp.Compare(a.at, b.at)
	})
	order := make([]uint32, len(list))
	for i, k := range list {
		order[i] = k.at
	}
	return order
}

// KeyOf returns the key of the row with an id.
func KeyOf(id string) uint64 { return xxhash.Sum64String(id) }

// Find returns the entry with an id, or None.
func (l *Ledger) Find(id string) int {
	at, found := slices.BinarySearchFunc(l.byKey, KeyOf(id), func(i uint32, key uint64) int { return cmp.Compare(l.At(int(i)).Key, key) })
	if !found {
		return None
	}
	return int(l.byKey[at])
}

// ByKey lists the entries by rising key. The caller must not change it.
func (l *Ledger) ByKey() []uint32 { return l.byKey }

// Len returns the number of entries.
func (l *Ledger) Len() int { return l.count }

// Whole reports whether every record of the set has an entry.
func (l *Ledger) Whole() bool { return l.count == l.Records }

// At returns an entry, which the caller must not change.
func (l *Ledger) At(i int) *Entry { return &l.pages[i/pageRows][i%pageRows] }

// ID returns the id of an entry, or "" if it has none or the ledger was stored.
func (l *Ledger) ID(i int) string { return l.ids.at(i) }

// Group returns the group of an entry, or "".
func (l *Ledger) Group(i int) string { return l.groups.at(i) }

// IDs returns the ids of some entries, or nil if no row has one.
func (l *Ledger) IDs(entries []int) []string { return l.ids.pick(entries) }

// Groups returns the groups of some entries, or nil if no row has one.
func (l *Ledger) Groups(entries []int) []string { return l.groups.pick(entries) }

// Sample returns the n entries with the lowest keys among those that keep accepts:
// a uniform sample which, given ids, is the same from one night to the next.
func (l *Ledger) Sample(n int, keep func(i int) bool) []int {
	var sample []int
	for _, i := range l.byKey {
		if len(sample) == n {
			break
		}
		if keep(int(i)) {
			sample = append(sample, int(i))
		}
	}
	return sample
}

// Directed reports whether an entry's row is finite and not zero.
func (l *Ledger) Directed(i int) bool { return l.At(i).Directed() }

// CheckIDs returns an error if only some rows have an id, or if two have the same.
// Locate names a row for a person.
func (l *Ledger) CheckIDs(locate func(row int) string) error {
	if !l.Named {
		return nil
	}
	var blank, repeats int
	firstBlank, first, again := l.count, 0, l.count
	for k, at := range l.byKey {
		switch i := int(at); {
		case l.ids.empty(i):
			blank, firstBlank = blank+1, min(firstBlank, i)
		case k > 0 && l.At(i).Key == l.At(int(l.byKey[k-1])).Key:
			if repeats++; i < again {
				first, again = int(l.byKey[k-1]), i
			}
		}
	}
	switch {
	case blank > 0:
		return fmt.Errorf("row %s (counting from 0) has no id; every row needs one, and %d of %d have none", locate(firstBlank), blank, l.count)
	case repeats > 0:
		return fmt.Errorf("the id %.100q is repeated, on rows %s and %s (counting from 0); ids must be unique, and %d of %d repeat an earlier one",
			l.ID(first), locate(first), locate(again), repeats, l.count)
	}
	return nil
}
