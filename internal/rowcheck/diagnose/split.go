package diagnose

import "slices"

// bySize splits rows in two if their turns fall into two groups, as those of two faults may.
func (m moves) bySize(rows []int) [][]int {
	turns := make([]float64, len(rows))
	for k, i := range rows {
		turns[k] = m.turn(i)
	}
	slices.Sort(turns)
	limit, ok := divide(turns)
	if !ok {
		return [][]int{rows}
	}
	return [][]int{filter(rows, func(i int) bool { return m.turn(i) >= limit }), filter(rows, func(i int) bool { return m.turn(i) < limit })}
}

// divide returns the least of the upper group of some rising turns, if they have two groups.
func divide(turns []float64) (limit float64, ok bool) {
	// A sketch spreads one size of move over a factor of apart, and it takes least rows to make a group.
	const least, apart = 5, 3
	for k := len(turns) - least; k >= least; k-- {
		if turns[k] > apart*turns[k-1] {
			return turns[k], true
		}
	}
	// A few rows can bridge the gap between slight moves and lost directions, whose cosines are near 0.
	const slight, between, lost = 0.2, 1, 1.6
	k, _ := slices.BinarySearch(turns, between)
	return between, min(k, len(turns)-k) >= least && turns[k/2] < slight && turns[(k+len(turns))/2] > lost
}
