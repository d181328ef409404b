package summary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"example.com/embedverify/internal/dataset/bottomk"
)

// classFloor is the fewest rows with which a class takes part in the checks.
const classFloor = 20

// A candidate is a row that may be drawn. Its key is a seeded hash of its
// values, and the lowest keys win: the sample is uniform, and is the same
// however the rows are ordered or split into shards.
type candidate struct {
	Row
	Hash uint64
	// At is the row's number, and Class that of its class.
	At, Class int

	key    uint64
	repeat bool
}

// A pool keeps the candidates with the lowest keys.
type pool = bottomk.Sample[*candidate]

type class struct {
	name         string
	rows, usable int
	// reserve holds the rows that the class is sure of, however rare it is.
	reserve pool
}

// class returns the number of the class with the given label.
func (c *Builder) class(label string) int {
	if i, ok := c.classOf[label]; ok {
		return i
	}
	label, i := strings.Clone(label), len(c.classes) // it may be part of a long line
	c.classOf[label], c.classes = i, append(c.classes, class{name: label})
	switch {
	case slices.Contains(c.options.Classes, label):
		c.classes[i].reserve.K = max(classFloor, c.options.Sample/10)
	case label != "":
		c.enlist(i)
	}
	return i
}

// enlist gives a class a reserve, if its name is among the first in the order of
// their hashes. The order ignores the seed, so that two runs classify the same
// classes. There are four times as many reserves as fit in the sample, since some classes prove too small.
func (c *Builder) enlist(i int) {
	at, _ := slices.BinarySearchFunc(c.reserved, xxhash.Sum64String(c.classes[i].name), func(other int, hash uint64) int {
		return cmp.Compare(xxhash.Sum64String(c.classes[other].name), hash)
	})
	c.reserved, c.classes[i].reserve.K = slices.Insert(c.reserved, at, i), classFloor
	if most := 4 * (c.options.Sample / classFloor); len(c.reserved) > most {
		c.classes[c.reserved[most]].reserve, c.reserved = pool{}, c.reserved[:most]
	}
}

// passedOver is the floor of a class that gives up its places to others.
const passedOver = -1

// floors returns how many rows each class is sure of. If the sample cannot give
// every class enough rows for the checks, those that are due fewer pool their
// places: some get enough, and the others are passed over.
func (c *Builder) floors() []int {
	floors, places := make([]int, len(c.classes)), 0.0
	crowded := len(c.classes)*classFloor > c.options.Sample
	for i, class := range c.classes {
		due := float64(class.usable) * float64(c.options.Sample) / float64(c.sum.Usable)
		switch {
		case class.usable < classFloor || class.name == "":
		case !crowded || slices.Contains(c.options.Classes, class.name):
			floors[i] = class.reserve.K
		case due < classFloor && c.options.Sample >= 2*classFloor:
			floors[i], places = passedOver, places+due
		}
	}
	places = max(places, 2*classFloor) // a classifier needs two
	for _, i := range c.reserved {
		if floors[i] == passedOver && places > classFloor-0.5 {
			floors[i], places = classFloor, places-classFloor
		}
	}
	return floors
}

// offer lets a row into the pool and its class's reserve, unless it repeats one that is there.
func (c *Builder) offer(row *candidate) {
	row.key = c.key(row.Hash)
	pools := []*pool{&c.pool, &c.classes[row.Class].reserve}
	if pools[0].Has(row.key) || pools[1].Has(row.key) {
		return
	}
	for _, p := range pools {
		if place, _ := p.Offer(row.key); place != nil {
			*place = row
		}
	}
}

// candidates returns every row that is kept, by rising key.
func (c *Builder) candidates() []*candidate {
	items := slices.Clone(c.pool.Sorted())
	for i := range c.classes {
		items = append(items, c.classes[i].reserve.Sorted()...)
	}
	rows := make([]*candidate, len(items))
	for i, item := range items {
		rows[i] = item.Value
	}
	slices.SortFunc(rows, func(a, b *candidate) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.At, b.At)) })
	return slices.DeleteFunc(slices.CompactFunc(rows, func(a, b *candidate) bool { return a.key == b.key }), func(row *candidate) bool { return row.repeat })
}

// draw gives each class its floor, and shares out the other places in
// proportion to the classes' sizes, by Sainte-Laguë's rule. The pool holds twice
// the sample, so a class seldom runs out of candidates; its places then go to others.
func (c *Builder) draw() []*candidate {
	type claim struct {
		row      *candidate
		priority float64
	}
	var claims []claim
	taken, floors := make([]int, len(c.classes)), c.floors()
	for _, row := range c.candidates() {
		i := row.Class
		class := c.classes[i]
		// A class that is due less than a row would never get one by that rule.
		// Its rows wait for their keys' turn, as in a plain random sample.
		priority := (float64(taken[i]) + 0.5) / float64(class.usable)
		switch {
		case taken[i] < floors[i]:
			priority = float64(taken[i] - floors[i])
		case floors[i] == passedOver:
			priority = 1 + float64(row.key)/(1<<64)
		case class.usable*c.options.Sample < c.sum.Usable:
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
	slices.SortFunc(rows, func(a, b *candidate) int { return cmp.Compare(a.At, b.At) })
	return rows
}
