package summary

import (
	"slices"

	"example.com/embedverify/internal/dataset/spill"
)

// A sighting is a row that was not known to be a repeat when it was counted.
type sighting struct{ Row, Class uint32 }

// recent is a set of the hashes of rows, which forgets them all when it is full.
// A repeat that it misses, as it misses those of other shards, is found by [Builder.Settle].
type recent struct {
	slots []uint64
	count int
}

// recentPerHeld makes the set hold a million and a half hashes, in 16 MB.
const recentPerHeld = 16

// add reports whether the hash was not there.
func (r *recent) add(hash uint64) bool {
	if 4*r.count >= 3*len(r.slots) {
		old := r.slots
		if r.count = 0; len(old) >= recentPerHeld*spill.Held {
			clear(r.slots)
		} else {
			r.slots = make([]uint64, max(64, 2*len(old)))
			for _, hash := range slices.DeleteFunc(old, func(hash uint64) bool { return hash == 0 }) {
				r.add(hash)
			}
		}
	}
	hash = max(1, hash) // 0 marks a free slot.
	for at := hash; ; at++ {
		switch slot := &r.slots[at&uint64(len(r.slots)-1)]; *slot {
		case hash:
			return false
		case 0:
			*slot, r.count = hash, r.count+1
			return true
		}
	}
}

// Settle ends the counting, and finds the rows that repeat one of another shard, or of long before.
//
// Each of those is twice in the variances and the sketch. Settle takes back those whose vectors were kept for the sample, and returns the numbers
// of the others, rising. Once each is given to [Builder.TakeBack], the builder is the same, up to rounding, however the rows were split.
func (c *Builder) Settle() (twice []int) {
	kept := map[uint64]*candidate{}
	for _, row := range c.candidates() {
		kept[row.Hash] = row
	}
	var first spill.Keyed[sighting]
	seen := false
	for r := range c.sightings.All {
		if !seen || r.Key != first.Key {
			first, seen = *r, true
			continue
		}
		c.sum.Repeats.add(int(r.Value.Row))
		c.classes[r.Value.Class].usable--
		c.sum.Usable--
		if row := kept[r.Key]; row == nil {
			twice = append(twice, int(r.Value.Row))
		} else if c.TakeBack(row.Row); row.At != int(first.Value.Row) {
			row.repeat = true // Only its label, which the first lacks, earned it a place.
		}
	}
	c.sightings.Close()
	c.recent = recent{}
	slices.Sort(twice)
	return twice
}

// TakeBack removes from the variances and the sketch a row that [Builder.Settle] found in them twice.
func (c *Builder) TakeBack(r Row) {
	if r.Width() != c.sum.Dims || r.Sparse != c.sparse {
		return // the input has changed, and this is not the row
	}
	hash, _ := c.hash(r)
	c.scatter.add(r, mix(c.key(hash)), -1)
}
