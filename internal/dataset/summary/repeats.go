package summary

import (
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"

	"example.com/embedverify/internal/dataset/spill"
)

// A sighting is a usable row or a repeat. It is sorted by the hash of its values.
type sighting struct {
	// Label is the hash of the row's label.
	Label uint64
	Row   uint32
	// Known marks a row that was known to be a repeat when it was counted.
	Known bool
}

// A copied row repeats the first with its vector.
type copied struct{ row, first uint32 }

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

// repeated yields each sighting of a vector that was seen before, with the first.
func repeated(all *spill.Sorter[sighting]) iter.Seq2[*spill.Keyed[sighting], sighting] {
	return func(yield func(*spill.Keyed[sighting], sighting) bool) {
		var first spill.Keyed[sighting]
		seen := false
		for r := range all.All {
			if !seen || r.Key != first.Key {
				first, seen = *r, true
			} else if !yield(r, first.Value) {
				return
			}
		}
	}
}

// Settle ends the counting, and finds the rows that repeat one of another shard, or of long before.
//
// Each of those is twice in the variances and the sketch. Settle takes back those whose vectors were kept for the sample, and returns the numbers
// of the others, rising. Once they have been through a [Withdrawal], the builder is the same, up to rounding, however the rows were split.
func (c *Builder) Settle() (twice []int) {
	kept, classes := map[uint64]*candidate{}, map[uint64]*class{}
	for _, row := range c.candidates() {
		kept[row.Hash] = row
	}
	for i := range c.classes {
		classes[xxhash.Sum64String(c.classes[i].name)] = &c.classes[i]
	}
	c.copies = &spill.Table[copied]{}
	for r, first := range repeated(&c.sightings) {
		if c.copies.Append(copied{r.Value.Row, first.Row}, nil); r.Value.Known {
			continue
		}
		c.sum.Repeats.add(int(r.Value.Row))
		classes[r.Value.Label].usable--
		c.sum.Usable--
		if row := kept[r.Key]; row == nil {
			twice = append(twice, int(r.Value.Row))
		} else if c.scatter.add(row.Row, mix(row.key), -1); row.At != int(first.Row) {
			row.repeat = true // Only its label, which the first lacks, earned it a place.
		}
	}
	c.sightings.Close()
	c.recent = recent{}
	slices.Sort(twice)
	return twice
}

// Equals returns the entries of each vector that several rows hold, in the input's order.
func (s *Summary) Equals() (groups [][]int) {
	var rows []int
	for k := range s.copies.Len() {
		c := s.copies.At(k)
		if k == 0 || c.first != s.copies.At(k-1).first {
			groups, rows = append(groups, []int{int(c.first)}), append(rows, int(c.first))
		}
		groups[len(groups)-1], rows = append(groups[len(groups)-1], int(c.row)), append(rows, int(c.row))
	}
	entries := s.Sketches.Entries(rows)
	for _, group := range groups {
		for k, row := range group {
			group[k] = entries[row]
		}
	}
	return groups
}

// A Withdrawal gathers rows that are to be taken out of a builder's variances and sketch.
type Withdrawal struct {
	Salt    uint64
	Dims    int
	Sparse  bool
	Scatter scatter
}

// Withdrawal returns an empty one, for the rows that [Builder.Settle] found twice.
func (c *Builder) Withdrawal() *Withdrawal {
	return &Withdrawal{c.salt, c.sum.Dims, c.sparse, scatter{Buckets: make([]bucket, len(c.scatter.Buckets))}}
}

// Add keeps no reference to the row.
func (w *Withdrawal) Add(r Row) {
	if r.Width() == w.Dims && r.Sparse == w.Sparse { // or the input has changed, and this is not the row
		hash := r.Gauge().hash
		w.Scatter.add(r, mix(mix(hash^w.Salt)), -1)
	}
}

// TakeBack takes out the rows of a withdrawal.
func (c *Builder) TakeBack(w *Withdrawal) {
	if w.Scatter.N != 0 {
		c.scatter.merge(&w.Scatter)
	}
}
