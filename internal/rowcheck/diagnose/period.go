package diagnose

import (
	"slices"
)

// period describes bad rows that keep to a few places in each batch of some size.
func period(bad []int, seen rowSet) string {
	// Batches have at most longest rows. Their pattern shows in enough rows, if those hold fewestBad that are bad.
	const longest, enough, fewestBad = 4096, 20000, 200
	first := bad[0]
	var span []int
	for row := first; row <= bad[len(bad)-1] && (len(span) < enough || row <= bad[min(len(bad), fewestBad)-1]); row++ {
		if seen.has(row) {
			span = append(span, row)
		}
	}
	if len(span) == 0 {
		return ""
	}
	bad = between(bad, first, span[len(span)-1]+1)
	const fewestBatches = 3 // Any two rows lie one batch apart.
	partly := ""
	for size := 2; size <= longest && fewestBatches*size <= bad[len(bad)-1]-first; size++ {
		places := placesOf(bad, size)
		if places == nil {
			continue
		}
		there := len(filter(span, func(i int) bool { return slices.Contains(places, i%size) }))
		if !unlikely(len(bad)-len(places), there, len(span), 1) {
			continue
		}
		text := sprintf("in %s of every %d (counting from 0)", plural("row", places), size)
		if len(places) == 1 {
			text = sprintf("in every %s row (%d, %d, …)", ordinal(size), first, first+size)
		}
		if float64(len(bad)) >= pure*float64(there) {
			return text
		}
		if len(places) == 1 {
			partly = "only " + text
		}
	}
	return partly
}

// mostPlaces in each batch are still a pattern that a reader can take in.
const mostPlaces = 8

// placesOf returns the remainders of the rows, rising, or nil if they are more than mostPlaces or than half.
func placesOf(rows []int, size int) (places []int) {
	for _, i := range rows {
		if !slices.Contains(places, i%size) {
			if places = append(places, i%size); len(places) > min(mostPlaces, size/2) {
				return nil
			}
		}
	}
	slices.Sort(places)
	return places
}
