package diagnose

import (
	"math"
	"slices"
	"strings"

	"example.com/embedverify/internal/dataset/summary"
)

const (
	// pure is the share of its rows that must be bad for a pattern to be named.
	// Some bad rows moved too little to be found, or are put down to another cause.
	pure = 0.9
	// chance is the most likely that a pattern may be, in rows that were damaged at random.
	chance = 1e-6
)

// where describes the place of the bad rows among those that were seen, or
// returns "" if they follow no pattern. Both lists are rising, and the second holds the first.
func where(bad, seen []int, files []summary.File) string {
	switch {
	case len(bad) == 0:
		return ""
	case len(bad) == len(seen) && len(bad) > 3:
		return "in every row"
	case len(bad) <= 3:
		return "in " + plural("row", bad)
	}
	shards, within := inShards(bad, seen, files)
	if shards != "" && float64(len(bad)) >= pure*float64(len(within)) {
		return "throughout " + shards
	}
	place := ""
	for _, pattern := range []func(bad, seen []int) string{stretch, period, runs} {
		if place = pattern(bad, within); place != "" {
			break
		}
	}
	if shards != "" {
		return strings.TrimSuffix("only in "+shards+", "+place, ", ")
	}
	return place
}

// unlikely reports whether count bad rows, strewn at random, would hardly all fall in a part of the rows, given that many ways to choose it.
func unlikely(count, part, whole int, ways float64) bool {
	return ways*math.Pow(float64(part)/float64(whole), float64(count)) < chance
}

// between returns the rows from first up to end.
func between(rows []int, first, end int) []int {
	from, _ := slices.BinarySearch(rows, first)
	to, _ := slices.BinarySearch(rows, end)
	return rows[from:to]
}

// inShards names the few shards that hold all the bad rows, and returns their seen rows. If there are none such, it returns all.
func inShards(bad, seen []int, files []summary.File) (names string, within []int) {
	var hit []string
	first := 0
	for k, f := range files {
		if len(between(bad, first, first+f.Rows)) > 0 {
			hit = append(hit, sprintf("shard %d (%s)", k, f.Name))
			within = append(within, between(seen, first, first+f.Rows)...)
		}
		first += f.Rows
	}
	if len(hit) == 0 || len(hit) > 3 || !unlikely(len(bad), len(within), len(seen), 1) {
		return "", seen
	}
	return strings.Join(hit, " and "), within
}

// stretch describes bad rows that fill one stretch.
func stretch(bad, seen []int) string {
	first, last := bad[0], bad[len(bad)-1]
	span := between(seen, first, last+1)
	// The last few rows of a shift have the vectors of ids that are gone.
	slack := len(span) / 50
	fromStart, toEnd := len(between(seen, 0, first)) <= slack, len(between(seen, last+1, math.MaxInt)) <= slack
	switch full := float64(len(bad)) >= pure*float64(len(span)); {
	case !full:
		return ""
	case fromStart && toEnd:
		return "in nearly every row"
	case toEnd:
		return sprintf("from row %d on", first)
	}
	return sprintf("in rows %d to %d", first, last)
}

// runs describes bad rows that come in runs, as whole batches do, or that keep to one part.
func runs(bad, seen []int) string {
	var starts, ends []int
	previous := -2
	for _, i := range bad {
		at, _ := slices.BinarySearch(seen, i)
		if at != previous+1 {
			starts, ends = append(starts, i), append(ends, i)
		}
		ends[len(ends)-1], previous = i, at
	}
	// At random, a bad row starts a run as often as the row before it is sound.
	if expected := float64(len(bad)) * (1 - float64(len(bad))/float64(len(seen))); 4*float64(len(starts)) <= expected {
		return sprintf("in %d runs of about %d rows, the first from row %d to %d", len(starts), meanLength(starts, ends), starts[0], ends[0])
	}
	first, last := bad[0], bad[len(bad)-1]
	if part := len(between(seen, first, last+1)); 10*part < 9*len(seen) && unlikely(len(bad)-1, part, len(seen), float64(len(bad))) {
		return sprintf("only among rows %d to %d", first, last)
	}
	return ""
}

func meanLength(starts, ends []int) int {
	total := 0
	for k := range starts {
		total += ends[k] - starts[k] + 1
	}
	return (total + len(starts)/2) / len(starts)
}
