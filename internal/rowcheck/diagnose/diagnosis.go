package diagnose

import (
	"slices"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/rowcheck/movement"
)

// A Diagnosis gathers the findings about a set. A row answers to the first that
// names it, so the most telling evidence should be added first.
// Rows go by their entries in the table of sketches; only what is shown has their numbers in the input.
type Diagnosis struct {
	// Tolerating says that the findings now added did not fail the run. Their rows are listed, but they are no cause.
	Tolerating bool

	set      *summary.Summary
	findings []Finding
	// blamed holds the rows that have a finding. It is nil until there is one.
	blamed rowSet
	// goneRows are the earlier entries that gone lacks.
	gone     *sketch.Matching
	goneRows []int
	// moved is nil unless the rows have been compared with earlier ones.
	moved *movement.Comparison
}

// New returns an empty diagnosis for a set, given the comparison of its rows with earlier ones, if there is one.
func New(set *summary.Summary, moved *movement.Comparison) *Diagnosis {
	return &Diagnosis{set: set, moved: moved}
}

// Locate returns the entry of each of n rows, given by its id or, if it has none, by its number. It is None if the set has no such row.
func (d *Diagnosis) Locate(n int, row func(k int) (number int, id string)) []int {
	l, entries, numbers := d.set.Sketches, slices.Repeat([]int{sketch.None}, n), make([]int, n)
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

// Emptied blames some rows that are zero or not finite.
func (d *Diagnosis) Emptied(rows []int) {
	d.Add(NotFinite(filter(rows, func(i int) bool { return !d.set.Sketches.At(i).Finite() })))
	d.Add(Zero(rows))
}

// Count returns the number of bad rows.
func (d *Diagnosis) Count() (rows int) {
	for _, c := range d.findings {
		rows += len(c.Rows)
	}
	// A baseline holds no ids, so it cannot list those that are gone.
	if d.gone != nil && d.gone.Was.ID(0) != "" {
		rows += d.gone.Gone()
	}
	return rows
}

// Add adds a finding about those of its rows that have none yet.
func (d *Diagnosis) Add(c Finding) {
	if c.Rows = d.Open(c.Rows); len(c.Rows) == 0 {
		return
	}
	if d.blamed == nil {
		d.blamed = newRowSet(d.set.Records())
	}
	c.tolerated = d.Tolerating
	d.findings = append(d.findings, c)
	for _, i := range c.Rows {
		d.blamed.add(i)
	}
}

// Open returns those of the rows that have no finding yet.
func (d *Diagnosis) Open(rows []int) []int {
	return filter(rows, func(i int) bool { return !d.blamed.has(i) })
}

// Empty reports whether no row has been blamed.
func (d *Diagnosis) Empty() bool { return len(d.findings) == 0 }

func (d *Diagnosis) still(i int) bool { return d.moved != nil && d.moved.IsStill(i) }

// Copied reports whether, of two rows that are alike, i is the copy: the one that is new or has moved, or else the later.
func (d *Diagnosis) Copied(i, j int) bool {
	if d.still(i) != d.still(j) {
		return d.still(j)
	}
	return d.set.Sketches.At(i).Row > d.set.Sketches.At(j).Row
}

// NewOrMoved leaves out the rows that are where they were; it keeps all of them, if there is nothing to compare with.
func (d *Diagnosis) NewOrMoved(rows []int) []int {
	return filter(rows, func(i int) bool { return !d.still(i) })
}

// Fresh leaves out the rows that are where they were, unless they are most of them.
// A sound corpus has some copies of its own, which are no part of a night's damage.
func (d *Diagnosis) Fresh(rows []int) []int {
	if fresh := d.NewOrMoved(rows); 2*len(fresh) >= len(rows) {
		return fresh
	}
	return rows
}

// Missing records that too many of the earlier ids are gone.
func (d *Diagnosis) Missing(m *sketch.Matching) { d.gone, d.goneRows = m, m.GoneEntries() }

func filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(v T) bool { return !keep(v) })
}
