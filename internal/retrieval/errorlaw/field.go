package errorlaw

import (
	"math"
	"slices"
	"sort"
)

// A field is the exact scores that a corpus gives one query: the best row by row,
// and the rest in bands.
type field struct {
	points []point // the highest first
	rows   float64
}

// A point is some rows of about one score, of which each error moves so many together.
type point struct{ score, rows, together float64 }

// bandRatio is the last rank of a band over its first.
const bandRatio = 1.25

// newField returns the field of a corpus of so many rows. Best holds its highest
// scores in falling order, and sample those of a random sample in rising order.
func newField(best, sample []float64, rows int) *field {
	f := &field{rows: float64(rows)}
	for i, score := range best {
		if i == 0 || score != best[i-1] {
			f.points = append(f.points, point{score: score})
		}
		last := &f.points[len(f.points)-1]
		last.rows++
		last.together++
	}
	last, listed := best[len(best)-1], float64(len(best))
	rest := append(slices.Clone(sample[:sort.SearchFloat64s(sample, last)]), last)
	slices.Reverse(rest)

	// The i-th of the rest has about the rank listed + i·each, and between two of
	// them the score falls evenly with the logarithm of the rank.
	each := (f.rows - listed) / float64(len(rest))
	for first := listed; first < f.rows; first *= bandRatio {
		end := min(first*bandRatio, f.rows)
		rank := math.Sqrt(first * end)
		i := min(int((rank-listed)/each), len(rest)-1)
		before := listed + float64(i)*each
		along := math.Log(rank/before) / math.Log(1+each/before)
		f.points = append(f.points, point{rest[i] + along*(rest[min(i+1, len(rest)-1)]-rest[i]), end - first, 1})
	}
	return f
}
