package census

import (
	"cmp"
	"container/heap"
	"slices"
	"strings"
)

// classFloor is the fewest rows with which a class takes part in the checks.
const classFloor = 20

// A candidate is a row that may be drawn. Its key is a seeded hash of its
// values, and the lowest keys win: the sample is uniform, and is the same
// however the rows are ordered or split into shards.
type candidate struct {
	Row
	hash, key uint64
}

// A pool keeps the candidates with the lowest keys. It is a heap, highest first.
type pool struct {
	rows  []*candidate
	limit int
}

func (p *pool) Len() int           { return len(p.rows) }
func (p *pool) Less(i, j int) bool { return p.rows[i].key > p.rows[j].key }
func (p *pool) Swap(i, j int)      { p.rows[i], p.rows[j] = p.rows[j], p.rows[i] }
func (p *pool) Push(x any)         { p.rows = append(p.rows, x.(*candidate)) }
func (p *pool) Pop() any {
	last := p.rows[len(p.rows)-1]
	p.rows[len(p.rows)-1], p.rows = nil, p.rows[:len(p.rows)-1]
	return last
}

func (p *pool) wants(key uint64) bool {
	return len(p.rows) < p.limit || p.limit > 0 && key < p.rows[0].key
}

func (p *pool) offer(row *candidate) {
	if !p.wants(row.key) {
		return
	}
	if heap.Push(p, row); len(p.rows) > p.limit {
		heap.Pop(p)
	}
}

type class struct {
	name         string
	rows, usable int
	// reserve holds the rows that the class is sure of, however rare it is.
	reserve pool
}

// class returns the number of the class with the given label.
func (c *Census) class(label string) int {
	if i, ok := c.classOf[label]; ok {
		return i
	}
	label = strings.Clone(label) // it may be part of a long line
	c.classOf[label] = len(c.classes)
	c.classes = append(c.classes, class{name: label})
	// Once the floors no longer fit in the sample, every class loses its own.
	changed := c.classes[len(c.classes)-1:]
	if len(c.classes) == c.options.Sample/classFloor+1 {
		changed = c.classes
	}
	for i := range changed {
		if changed[i].reserve.limit = c.floor(changed[i].name); changed[i].reserve.limit == 0 {
			changed[i].reserve.rows = nil
		}
	}
	return len(c.classes) - 1
}

// floor returns how many rows a class is sure of.
func (c *Census) floor(label string) int {
	switch {
	case slices.Contains(c.options.Classes, label):
		return max(classFloor, c.options.Sample/10)
	case label == "" || len(c.classes)*classFloor > c.options.Sample:
		return 0
	}
	return classFloor
}

func (c *Census) offer(row *candidate) {
	c.pool.offer(row)
	c.classes[c.seen[row.hash].class].reserve.offer(row)
}

// candidates returns every row that is kept, by rising key.
func (c *Census) candidates() []*candidate {
	rows := slices.Clone(c.pool.rows)
	for _, class := range c.classes {
		rows = append(rows, class.reserve.rows...)
	}
	slices.SortFunc(rows, func(a, b *candidate) int { return cmp.Compare(a.key, b.key) })
	return slices.Compact(rows)
}

// draw gives each class its floor, and shares out the other places in
// proportion to the classes' sizes, by Sainte-Laguë's rule. The pool holds twice
// the sample, so a class seldom runs out of candidates; its places then go to others.
func (c *Census) draw() []*candidate {
	type claim struct {
		row      *candidate
		priority float64
	}
	var claims []claim
	taken := make([]int, len(c.classes))
	for _, row := range c.candidates() {
		i := c.seen[row.hash].class
		class := c.classes[i]
		// A class that is due less than a row would never get one by that rule.
		// Its rows wait for their keys' turn, as in a plain random sample.
		priority := (float64(taken[i]) + 0.5) / float64(class.usable)
		switch {
		case taken[i] < class.reserve.limit && class.usable >= classFloor:
			priority = float64(taken[i] - class.reserve.limit)
		case class.usable*c.options.Sample < len(c.seen):
			priority = float64(row.key) / (1 << 64)
		}
		claims = append(claims, claim{row, priority})
		taken[i]++
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(a.priority, b.priority) })
	rows := make([]*candidate, min(len(claims), c.options.Sample))
	for i := range rows {
		rows[i] = claims[i].row
	}
	slices.SortFunc(rows, func(a, b *candidate) int { return cmp.Compare(c.seen[a.hash].row, c.seen[b.hash].row) })
	return rows
}
