package generators

import (
	"math"
	"slices"
)

// orderLost passes the vectors of some rows round a ring, so that none stays.
func (c *corpus) orderLost(share float64) error {
	ring := c.some(share)
	for _, i := range ring {
		c.damaged = append(c.damaged, c.rows[i].id)
	}
	c.rng.Shuffle(len(ring), func(a, b int) { ring[a], ring[b] = ring[b], ring[a] })
	for k := 1; k < len(ring); k++ {
		a, b := &c.rows[ring[k-1]], &c.rows[ring[k]]
		a.values, b.values = b.values, a.values
	}
	return nil
}

// rowsDropped loses the vectors of five failed requests, and zips the rest with the ids.
func (c *corpus) rowsDropped(share float64) error {
	kept := max(1, len(c.rows)-5)
	for i := kept - count(share, kept); i < kept; i++ {
		c.rows[i].values, c.damaged = c.rows[i+len(c.rows)-kept].values, append(c.damaged, c.rows[i].id)
	}
	c.rows = c.rows[:kept]
	return nil
}

// batchesSorted sorts each batch, as by length to save padding, and never puts it back in order.
func (c *corpus) batchesSorted(share float64) error {
	for batch := range slices.Chunk(c.rows, batchOf(share)) {
		c.rng.Shuffle(len(batch), func(a, b int) { batch[a].values, batch[b].values = batch[b].values, batch[a].values })
	}
	return nil
}

// rotate passes the vectors in each batch of some rows on by some places, and those at its end to its start.
func (c *corpus) rotate(rows []int, batch, places int) error {
	was := slices.Clone(c.rows)
	for part := range slices.Chunk(rows[:len(rows)/batch*batch], batch) {
		for k, i := range part {
			c.rows[part[(k+places)%batch]].values, c.damaged = was[i].values, append(c.damaged, was[i].id)
		}
	}
	return nil
}

func batchOf(share float64) int { return int(min(math.Round(1/share), math.MaxInt32)) }

func (c *corpus) nearCopies(share float64) error {
	for _, i := range c.some(share) {
		again := c.rows[i]
		again.id, again.values = again.id+" again", slices.Clone(again.values)
		c.turn(again.values, 0.9999)
		c.rows, c.damaged = append(c.rows, again), append(c.damaged, again.id)
	}
	return nil
}

func (c *corpus) stoppedEarly(share float64) error {
	c.rows = c.rows[:max(1, count(1-share, len(c.rows)))]
	return nil
}
