package sketch

import (
	"math"

	"github.com/cespare/xxhash/v2"

	"example.com/embedverify/internal/dataset/spill"
)

// Equals yields each set of two or more entries that have one norm and one sketch. The list's memory is used again.
func (l *Table) Equals(yield func([]int) bool) {
	var byVector spill.Sorter[int]
	defer byVector.Close()
	var packed []byte
	for i := range l.Len() {
		if e := l.At(i); e.FiniteNonZero() {
			packed = (&Entry{Sketch: e.Sketch}).Pack(packed[:0])
			byVector.Add(xxhash.Sum64(packed)+mix(math.Float64bits(e.Norm)), i, nil)
		}
	}
	var equal []int
	var key uint64
	for r := range byVector.All {
		if r.Key != key {
			if len(equal) > 1 && !yield(equal) {
				return
			}
			equal, key = equal[:0], r.Key
		}
		equal = append(equal, r.Value)
	}
	if len(equal) > 1 {
		yield(equal)
	}
}
