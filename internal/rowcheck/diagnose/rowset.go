package diagnose

import (
	"math"
	"math/bits"
	"slices"
)

// A rowSet holds numbers of rows, in a bit for each row of the input.
type rowSet []uint64

func newRowSet(rows int) rowSet { return make(rowSet, rows/64+1) }

// add passes over a number that the input cannot have, which only a damaged baseline gives.
func (s rowSet) add(row int) {
	if row/64 < len(s) {
		s[row/64] |= 1 << (row % 64)
	}
}

func (s rowSet) remove(row int) { s[row/64] &^= 1 << (row % 64) }

// allRows returns the set of every row of an input.
func allRows(rows int) rowSet {
	s := rowSet(slices.Repeat([]uint64{math.MaxUint64}, rows/64+1))
	s[rows/64] = 1<<(rows%64) - 1
	return s
}

func (s rowSet) has(row int) bool { return row/64 < len(s) && s[row/64]>>(row%64)&1 == 1 }

func (s rowSet) len() int { return s.count(0, s.end()) }

// end returns a number past every row.
func (s rowSet) end() int { return 64 * len(s) }

// count returns how many of the rows from first up to end are in the set.
func (s rowSet) count(first, end int) (n int) {
	end = min(end, s.end())
	for first < end {
		width := min(64-first%64, end-first)
		n += bits.OnesCount64(s[first/64] >> (first % 64) << (64 - width))
		first += width
	}
	return n
}
