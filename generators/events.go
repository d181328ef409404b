package generators

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
)

// An Event is something that can happen to a [LivingCorpus].
type Event struct {
	Name string
	// Causes holds the right names for a fault, and is empty for a sound event.
	Causes []string

	happen func(*LivingCorpus) ([]*Night, error)
	// first says that the event can befall a corpus on its first night.
	first bool
}

// Events returns what happens to a living corpus: sound events, and then faults.
func Events() []Event {
	shifted := fault("last-rows-shifted", func(n *corpus, _ day) error { return n.rotate(lastRows(n, 150), 150, 5) }, "wrong-ids")
	shifted.first = true
	return []Event{
		sound("ordinary", (*LivingCorpus).ordinaryDay),
		sound("unchanged", func(*LivingCorpus) {}),
		sound("reordered", func(c *LivingCorpus) {
			c.ordinaryDay()
			c.rng.Shuffle(len(c.rows), func(i, j int) { c.rows[i], c.rows[j] = c.rows[j], c.rows[i] })
		}),
		sound("case-and-spaces-edited", func(c *LivingCorpus) {
			for _, i := range c.rng.Perm(len(c.rows))[:80] {
				c.rows[i].text = strings.Replace(strings.ToUpper(c.rows[i].text), " ", "  ", 1)
			}
		}),
		sound("new-subject", func(c *LivingCorpus) {
			subject := c.model.addSubject(c.rng)
			c.grow(20+c.rng.IntN(100), func() int { return subject })
		}),
		migration("migration", nil),

		shifted,
		fault("new-rows-zero", func(n *corpus, d day) error { return n.among(d.added[30:], (*corpus).zeroRows, 1) }, "zero-rows"),
		fault("new-rows-one-vector", func(n *corpus, d day) error { return n.among(d.added[35:], (*corpus).oneVector, 1) }, "one-vector"),
		fault("new-rows-reordered-in-batches", func(n *corpus, d day) error { return n.rotate(d.added, 10, 3) }, "wrong-ids"),
		fault("new-rows-from-another-model", func(n *corpus, d day) error {
			return n.among(d.added, (*corpus).secondModel, 1)
		}, "other-space", "mixed-models"),
		fault("edits-not-embedded", func(n *corpus, d day) error {
			n.revert(d.edited, d.was)
			return nil
		}, "stale"),
		fault("shift-beside-the-edits", func(n *corpus, d day) error {
			return n.rotate(d.kept[n.rng.IntN(len(d.kept)-20):][:20], 20, 1)
		}, "wrong-ids"),
		fault("two-old-rows-swapped", func(n *corpus, d day) error { return n.among(d.kept, (*corpus).orderLost, 2/float64(len(d.kept))) }, "wrong-ids"),
		fault("two-old-rows-zero", func(n *corpus, d day) error { return n.among(d.kept, (*corpus).zeroRows, 2/float64(len(d.kept))) }, "zero-rows"),
		fault("ingested-twice", func(n *corpus, _ day) error { return n.nearCopies(0.03) }, "near-copies"),
		migration("migration-stopped-half-way", func(n *corpus, d day) error {
			n.revert(d.kept[len(d.kept)/2:], d.was)
			return nil
		}, "mixed-models"),
		migration("migration-lost-the-order", func(n *corpus, _ day) error {
			defer func() { n.damaged = nil }() // it touches every row
			return n.orderLost(1)
		}, "wrong-ids"),
		{Name: "creep", Causes: []string{"rows-changed"}, happen: (*LivingCorpus).creep},
	}
}

// ordinaryDay adds up to 60 rows, edits up to 30 and deletes up to 1%.
func (c *LivingCorpus) ordinaryDay() {
	c.day(c.rng.IntN(61), c.rng.IntN(31), c.rng.IntN(len(c.rows)/100+1))
}

// busyDay gives a fault rows enough to befall.
func (c *LivingCorpus) busyDay() day { return c.day(60, 30, 5) }

func sound(name string, change func(*LivingCorpus)) Event {
	return Event{Name: name, first: true, happen: func(c *LivingCorpus) ([]*Night, error) {
		change(c)
		return []*Night{c.accept(c.tonight(), name)}, nil
	}}
}

func fault(name string, damage func(*corpus, day) error, causes ...string) Event {
	return Event{Name: name, Causes: causes, happen: func(c *LivingCorpus) ([]*Night, error) {
		d, broken := c.busyDay(), c.tonight()
		err := damage(broken, d)
		return []*Night{c.night(broken, name, causes...), c.accept(c.tonight(), "repaired")}, err
	}}
}

// migration is a night with a new model. If it is damaged, it is then done again.
func migration(name string, damage func(*corpus, day) error, causes ...string) Event {
	return Event{Name: name, Causes: causes, happen: func(c *LivingCorpus) (nights []*Night, err error) {
		d := c.busyDay()
		if err := c.migrate(); err != nil {
			return nil, err
		}
		if damage != nil {
			broken := c.tonight()
			err = damage(broken, d)
			nights = append(nights, c.night(broken, name, causes...))
		}
		nights = append(nights, c.accept(c.tonight(), "migration"))
		for _, night := range nights {
			night.NewModel = true
		}
		return nights, err
	}}
}

// creep moves every row a little further each night, by steps that each keep a cosine over 0.9999.
func (c *LivingCorpus) creep() (nights []*Night, err error) {
	const steps, angle = 12, 0.012
	towards := c.tonight()
	towards.each(func(values []float64) { towards.turn(values, 0) })
	for step := 1; step <= steps; step++ {
		crept := c.tonight()
		for i, row := range crept.rows {
			floats.Scale(math.Cos(angle*float64(step)), row.values)
			floats.AddScaled(row.values, math.Sin(angle*float64(step)), towards.rows[i].values)
		}
		night := c.night(crept, fmt.Sprint("creep ", step), "rows-changed")
		night.Undecided = step < steps
		nights = append(nights, night)
	}
	return append(nights, c.accept(c.tonight(), "repaired")), nil
}

// revert gives some rows the vectors that they had.
func (c *corpus) revert(rows []int, was []item) {
	for _, i := range rows {
		c.rows[i].values, c.damaged = slices.Clone(was[i].values), append(c.damaged, was[i].id)
	}
}

func lastRows(c *corpus, count int) (rows []int) {
	for i := len(c.rows) - count; i < len(c.rows); i++ {
		rows = append(rows, i)
	}
	return rows
}
