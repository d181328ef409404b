package sparse

import "math"

// A candidate is a column, with the sign that gives it the higher correlation
// with some vector, and that correlation.
type candidate struct {
	index       int
	sign, score float64
}

func newCandidate(index int, product float64, nonNegative bool) candidate {
	if nonNegative {
		return candidate{index, 1, product}
	}
	return candidate{index, math.Copysign(1, product), math.Abs(product)}
}

func (c candidate) beats(other candidate) bool {
	return c.score > other.score || c.score == other.score && c.index < other.index
}

// highest returns the highest score, or 0 if none is above that.
func highest(list []candidate) (top float64) {
	for _, c := range list {
		top = max(top, c.score)
	}
	return top
}

// best cuts the list to its n best, by Hoare's selection. If it was longer, the
// last of them is the worst.
func best(list []candidate, n int) []candidate {
	if len(list) <= n {
		return list
	}
	for low, high := 0, len(list)-1; low < high; {
		pivot, i, j := list[(low+high)/2], low, high
		for i <= j {
			for list[i].beats(pivot) {
				i++
			}
			for pivot.beats(list[j]) {
				j--
			}
			if i <= j {
				list[i], list[j] = list[j], list[i]
				i, j = i+1, j-1
			}
		}
		if j < n-1 {
			low = i
		}
		if n-1 < i {
			high = j
		}
	}
	return list[:n]
}
