package diagnose

import "slices"

// bySize splits rows in two if their turns fall into two groups, as those of two faults may.
func (m moves) bySize(rows []int) [][]int {
	distances := make([]float64, len(rows))
	for k, i := range rows {
		distances[k] = m.turn(i)
	}
	slices.Sort(distances)
	limit, ok := divide(distances)
	if !ok {
		return [][]int{rows}
	}
	return [][]int{filter(rows, func(i int) bool { return m.turn(i) >= limit }), filter(rows, func(i int) bool { return m.turn(i) < limit })}
}

// divide returns the least of the upper group of some rising distances, if they have two groups.
func divide(distances []float64) (limit float64, ok bool) {
	// A sketch spreads one size of move over a factor of apart, and it takes least rows to make a group.
	const least, apart = 5, 3
	for k := len(distances) - least; k >= least; k-- {
		if distances[k] > apart*distances[k-1] {
			return distances[k], true
		}
	}
	// A few rows can bridge the gap between slight moves and lost directions, whose cosines are near 0.
	const slight, between, lost = 0.2, 1, 1.6
	k, _ := slices.BinarySearch(distances, between)
	return between, min(k, len(distances)-k) >= least && distances[k/2] < slight && distances[(k+len(distances))/2] > lost
}
