package summary

import (
	"fmt"

	"gonum.org/v1/gonum/mat"
)

// The fingerprint is a polynomial in digestBase, so that those of shards combine.
const digestBase = 0x9e3779b97f4a7c15

// Merge adds the rows that next has counted, as if they followed those of c.
// Both must have the same options, and next must not be used again.
func (c *Builder) Merge(next *Builder) {
	s, t, offset := &c.sum, &next.sum, c.sum.Records()
	if offset == 0 {
		*c = *next
		return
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
	s.Usable += t.Usable
	s.Rows, s.Nulls, s.Sum = s.Rows+t.Rows, s.Nulls+t.Nulls, s.Sum+t.Sum
	s.Norms = Norms{min(s.Norms.Min, t.Norms.Min), s.Norms.Mean + t.Norms.Mean, max(s.Norms.Max, t.Norms.Max)}
	s.NonFinite.merge(t.NonFinite, offset)
	s.Zero.merge(t.Zero, offset)
	s.Repeats.merge(t.Repeats, offset)
	c.startSketch()
	next.startSketch()
	c.scatter.merge(&next.scatter)
	s.Sketches.Merge(t.Sketches)
	c.wanted.merge(next.wanted, offset)

	renumbered := make([]int, len(next.classes))
	for i, class := range next.classes {
		renumbered[i] = c.class(class.name)
		c.classes[renumbered[i]].rows += class.rows
		c.classes[renumbered[i]].usable += class.usable
	}
	for r := range next.sightings.All {
		r.Value.Row += uint32(offset)
		c.sightings.Add(r.Key, r.Value, nil)
	}
	next.sightings.Close()
	for _, row := range next.candidates() {
		row.At, row.Class = offset+row.At, renumbered[row.Class]
		c.offer(row)
	}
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

// Finish follows [Builder.Settle], and draws the sample. The builder must not be used again.
func (c *Builder) Finish() Sample {
	s := c.sum
	s.copies, s.Drawing = c.copies, Options{Seed: c.options.Seed, Sample: c.options.Sample}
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
		out.Drawn, s.Index = append(out.Drawn, row.Row), append(s.Index, row.At)
		if s.Labels != nil {
			out.Classes = append(out.Classes, c.classes[row.Class].name)
		}
	}
	c.pool, c.classes = pool{}, nil // the rows that were not drawn make room for the sketch
	s.Variance = c.scatter.variance()
	if s.Usable > len(out.Drawn) && !c.sparse {
		s.Sketch = c.scatter.sketch()
	}
	s.Sketches.Seal()
	c.describe(&s, out.Drawn)
	return out
}

// X returns the rows drawn, as a matrix.
func (s Sample) X() mat.Matrix { return Stack(s.Drawn) }

// Tags returns the ids, groups and texts of some rows of the set. Each list is nil if the set has none.
func (s Sample) Tags(rows []Row) (ids, groups, texts []string) {
	column := func(has bool, of func(Row) string) []string {
		if !has {
			return nil
		}
		list := make([]string, len(rows))
		for i, r := range rows {
			list[i] = of(r)
		}
		return list
	}
	l := s.Sketches
	return column(l.Named, func(r Row) string { return r.ID }), column(l.Grouped, func(r Row) string { return r.Group }), column(l.Texts, func(r Row) string { return r.Text })
}
