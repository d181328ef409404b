package diagnose

import (
	"slices"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/rowcheck/movement"
)

// A Docket gathers the charges against a set. A row answers to the first that
// names it, so the most telling evidence should be brought first.
// Rows go by their entries in the ledger; only what is shown has their numbers in the input.
type Docket struct {
	// Tolerating says that the charges now brought did not fail the run. Their rows are listed, but they are no cause.
	Tolerating bool

	set     *summary.Summary
	charges []Charge
	// against holds, for each row, one more than the number of its charge, or 0. It is nil until there is one.
	against []uint16
	gone    *sketch.Matching
	// moved is nil unless the rows have been compared with earlier ones.
	moved *movement.Comparison
}

// NewDocket returns an empty docket for a set, given the comparison of its rows with earlier ones, if there is one.
func NewDocket(set *summary.Summary, moved *movement.Comparison) *Docket {
	return &Docket{set: set, moved: moved}
}

// Locate returns the entry of each of n rows, given by its id or, if it has none, by its number. It is None if the set has no such row.
func (d *Docket) Locate(n int, row func(k int) (number int, id string)) []int {
	l, entries, numbers := d.set.Ledger, slices.Repeat([]int{sketch.None}, n), make([]int, n)
	for k := range n {
		numbers[k], _ = row(k)
	}
	byNumber := l.Entries(numbers)
	for k := range n {
		i, ok := byNumber[numbers[k]]
		if _, id := row(k); id != "" && l.Named && (!ok || l.At(i).Key != sketch.KeyOf(id)) {
			entries[k] = l.Find(id)
		} else if ok {
			entries[k] = i
		}
	}
	return entries
}

// Emptied charges some rows that are zero or not finite.
func (d *Docket) Emptied(rows []int) {
	d.Bring(NotFinite(filter(rows, func(i int) bool { return !d.set.Ledger.At(i).Finite() })))
	d.Bring(Zero(rows))
}

// Count returns the number of bad rows.
func (d *Docket) Count() (rows int) {
	for _, c := range d.charges {
		rows += len(c.Rows)
	}
	// A baseline holds no ids, so it cannot list those that are gone.
	if d.gone != nil && d.gone.Was.ID(0) != "" {
		rows += d.gone.Gone()
	}
	return rows
}

// Bring adds a charge against those of its rows that have none yet.
func (d *Docket) Bring(c Charge) {
	if c.Rows = d.Open(c.Rows); len(c.Rows) == 0 {
		return
	}
	if d.against == nil {
		d.against = make([]uint16, d.set.Records())
	}
	c.tolerated = d.Tolerating
	d.charges = append(d.charges, c)
	for _, i := range c.Rows {
		d.against[i] = uint16(len(d.charges))
	}
}

// Open returns those of the rows that have no charge yet.
func (d *Docket) Open(rows []int) []int {
	return filter(rows, func(i int) bool { return d.against == nil || d.against[i] == 0 })
}

// Empty reports whether no row has been charged.
func (d *Docket) Empty() bool { return len(d.charges) == 0 }

func (d *Docket) still(i int) bool { return d.moved != nil && d.moved.IsStill(i) }

// Copied reports whether, of two rows that are alike, i is the copy: the one that is new or has moved, or else the later.
func (d *Docket) Copied(i, j int) bool {
	if d.still(i) != d.still(j) {
		return d.still(j)
	}
	return d.set.Ledger.At(i).Row > d.set.Ledger.At(j).Row
}

// NewOrMoved leaves out the rows that are where they were; it keeps all of them, if there is nothing to compare with.
func (d *Docket) NewOrMoved(rows []int) []int {
	return filter(rows, func(i int) bool { return !d.still(i) })
}

// Fresh leaves out the rows that are where they were, unless they are most of them.
// A sound corpus has some copies of its own, which are no part of a night's damage.
func (d *Docket) Fresh(rows []int) []int {
	if fresh := d.NewOrMoved(rows); 2*len(fresh) >= len(rows) {
		return fresh
	}
	return rows
}

// Missing records that too many of the earlier ids are gone.
func (d *Docket) Missing(m *sketch.Matching) { d.gone = m }

func filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(v T) bool { return !keep(v) })
}
