package diagnose

import (
	"fmt"
	"slices"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/rowcheck/movement"
)

// A Docket gathers the charges against a set. A row answers to the first that
// names it, so the most telling evidence should be brought first.
type Docket struct {
	// Tolerating says that the charges now brought did not fail the run. Their rows are listed, but they are no cause.
	Tolerating bool

	set     *summary.Summary
	charges []Charge
	// against holds, for each row, one more than the number of its charge, or 0.
	against []uint16
	gone    *sketch.Matching
	// moved is nil unless the rows have been compared with earlier ones.
	moved *movement.Comparison
}

// NewDocket returns an empty docket for a set, given the comparison of its rows with earlier ones, if there is one.
func NewDocket(set *summary.Summary, moved *movement.Comparison) *Docket {
	return &Docket{set: set, moved: moved, against: make([]uint16, set.Records())}
}

// Locate returns the number of a row that is given by its id or, if it has none, by that number. It is None if the set has no such row.
func (d *Docket) Locate(row int, id string) int {
	switch {
	case id != "" && d.set.Ledger.Named:
		return d.set.Ledger.Find(id)
	case row < 0 || row >= len(d.against):
		return sketch.None
	}
	return row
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
	c.tolerated = d.Tolerating
	d.charges = append(d.charges, c)
	for _, i := range c.Rows {
		d.against[i] = uint16(len(d.charges))
	}
}

// Open returns those of the rows that have no charge yet.
func (d *Docket) Open(rows []int) []int {
	return filter(rows, func(i int) bool { return d.against[i] == 0 })
}

// Empty reports whether no row has been charged.
func (d *Docket) Empty() bool { return len(d.charges) == 0 }

func (d *Docket) still(i int) bool { return d.moved != nil && d.moved.IsStill(i) }

// Copied reports whether, of two rows that are alike, i is the copy: the one that is new or has moved, or else the later.
func (d *Docket) Copied(i, j int) bool {
	if d.still(i) != d.still(j) {
		return d.still(j)
	}
	return i > j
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

// A BadRow is a row with its cause. Row is [ledger.None] for an id that is gone.
type BadRow struct {
	Row    int
	ID     string
	Cause  Cause
	Detail string
}

// BadRows yields every row that was charged, rising, and then the ids that are gone, where they are known.
func (d *Docket) BadRows(yield func(BadRow) bool) {
	for i, k := range d.against {
		if k == 0 {
			continue
		}
		c := d.charges[k-1]
		row := BadRow{i, d.set.Ledger.ID(i), c.Cause, c.What}
		if c.Detail != nil {
			row.Detail = c.Detail(i)
		}
		if !yield(row) {
			return
		}
	}
	for j := 0; d.gone != nil && j < d.gone.Was.Len(); j++ {
		if d.gone.Later(j) != sketch.None || d.gone.Was.ID(j) == "" {
			continue
		}
		if !yield(BadRow{sketch.None, d.gone.Was.ID(j), RowsMissing, fmt.Sprintf("was row %d", d.gone.Was.At(j).Row)}) {
			return
		}
	}
}

func filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(v T) bool { return !keep(v) })
}
