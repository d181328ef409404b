package summary

import (
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// The fingerprint is a polynomial in digestBase, so that those of shards combine.
const digestBase = 0x9e3779b97f4a7c15

// Merge adds the rows that next has counted, as if they followed those of c.
// Both must have the same options, and next must not be used again.
//
// A row that both have seen is now twice in the variances and the sketch. Merge takes
// back those that next has kept, and returns the numbers in next of the others, rising.
// Once each is given to [Census.TakeBack], the census is the same, up to rounding, however the rows were split.
func (c *Census) Merge(next *Census) (twice []int) {
	s, t, offset := &c.sum, &next.sum, c.sum.Records()
	if offset == 0 {
		*c = *next
		return nil
	}
	if s.Rows == 0 {
		s.Dims, s.Head, c.sparse = t.Dims, t.Head, next.sparse
	}
	for n, power := t.Records(), uint64(digestBase); n > 0; n, power = n/2, power*power {
		if n%2 == 1 {
			c.digest *= power
		}
	}
	c.digest += next.digest
	s.Rows, s.Nulls, s.Sum = s.Rows+t.Rows, s.Nulls+t.Nulls, s.Sum+t.Sum
	s.Norms = Norms{min(s.Norms.Min, t.Norms.Min), s.Norms.Mean + t.Norms.Mean, max(s.Norms.Max, t.Norms.Max)}
	s.NonFinite.merge(t.NonFinite, offset)
	s.Zero.merge(t.Zero, offset)
	s.Repeats.merge(t.Repeats, offset)
	c.startSketch()
	next.startSketch()
	c.scatter.merge(&next.scatter)
	s.Ledger.Merge(t.Ledger)
	c.wanted.merge(next.wanted, offset)

	renumbered := make([]int, len(next.classes))
	for i, class := range next.classes {
		renumbered[i] = c.class(class.name)
		c.classes[renumbered[i]].rows += class.rows
	}
	owed := map[int]bool{}
	for hash, first := range next.seen {
		if _, repeat := c.seen[hash]; repeat {
			s.Repeats.add(offset + first.row)
			owed[first.row] = true
			continue
		}
		c.seen[hash] = sighting{offset + first.row, renumbered[first.class]}
		c.classes[renumbered[first.class]].usable++
	}
	for _, row := range next.candidates() {
		if c.seen[row.hash].row >= offset {
			c.offer(row)
		} else {
			c.TakeBack(row.Row)
			delete(owed, next.seen[row.hash].row)
		}
	}
	return slices.Sorted(maps.Keys(owed))
}

// TakeBack removes from the variances and the sketch a row that [Census.Merge] found in them twice.
func (c *Census) TakeBack(r Row) {
	if r.Width() != c.sum.Dims || r.Sparse != c.sparse {
		return // the input has changed, and this is not the row
	}
	hash, _ := c.hash(r)
	c.scatter.add(r, mix(c.key(hash)), -1)
}

func (o *Offenders) merge(next Offenders, offset int) {
	o.Count += next.Count
	for _, row := range next.First {
		o.name(offset + row)
	}
}

// A Sample is a summary, with the rows drawn, in the input's order.
type Sample struct {
	*Summary
	Drawn []Row
	// Classes has a label for each row drawn, or is nil if the input has none.
	Classes []string
	// Wanted holds the rows that the options asked for by id, and WantedIndex their numbers.
	Wanted      []Row
	WantedIndex []int
}

// Finish draws the sample. The census must not be used again.
func (c *Census) Finish() Sample {
	s := c.sum
	s.Usable, s.Drawing = len(c.seen), Options{Seed: c.options.Seed, Sample: c.options.Sample}
	s.Fingerprint = fmt.Sprintf("%016x", c.digest)
	if finite := s.Records() - s.NonFinite.Count; finite > 0 {
		s.Norms.Mean /= float64(finite)
	} else {
		s.Norms = Norms{}
	}
	for _, class := range c.classes {
		if class.name == "" {
			s.Unlabelled = class.rows
			continue
		}
		if s.Labels == nil {
			s.Labels = map[string]int{}
		}
		s.Labels[class.name] = class.rows
	}
	out := Sample{Summary: &s, Wanted: c.wanted.Rows, WantedIndex: c.wanted.Index}
	for _, row := range c.draw() {
		first := c.seen[row.hash]
		out.Drawn, s.Index = append(out.Drawn, row.Row), append(s.Index, first.row)
		if s.Labels != nil {
			out.Classes = append(out.Classes, c.classes[first.class].name)
		}
	}
	c.pool, c.classes = pool{}, nil // the rows that were not drawn make room for the sketch
	s.Variance = c.scatter.variance()
	if s.Usable > len(out.Drawn) && !c.sparse {
		s.Sketch = c.scatter.sketch()
	}
	s.Ledger.Seal(c.traits(&s, out.Drawn))
	return out
}

// X returns the rows drawn, as a matrix.
func (s Sample) X() mat.Matrix { return Stack(s.Drawn) }

// Texts returns those of some rows of the set, or nil if it has none.
func (s Sample) Texts(rows []Row) []string {
	if !s.Ledger.Texts {
		return nil
	}
	texts := make([]string, len(rows))
	for i, r := range rows {
		texts[i] = r.Text
	}
	return texts
}
