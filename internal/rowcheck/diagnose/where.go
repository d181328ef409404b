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
	// fewNamed rows or shards are named one by one.
	fewNamed = 3
	// A stretch reaches an end of the input if it misses it by slackShare of itself: the last few rows of a shift have the vectors of ids that are gone.
	slackShare = 0.02
	// Bad rows come in runs if they start a fewRuns share of those that chance would.
	fewRuns = 0.25
)

// where describes the place of the bad rows among those that were seen, or
// returns "" if they follow no pattern. The bad rows are rising, and are among those seen.
func where(bad []int, seen rowSet, files []summary.File) string {
	switch {
	case len(bad) == 0:
		return ""
	case len(bad) == seen.len() && len(bad) > fewNamed:
		return "in every row"
	case len(bad) <= fewNamed:
		return "in " + plural("row", bad)
	}
	shards, within := inShards(bad, seen, files)
	if shards != "" && float64(len(bad)) >= pure*float64(within.len()) {
		return "throughout " + shards
	}
	place := ""
	for _, pattern := range []func(bad []int, seen rowSet) string{stretch, period, runs} {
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
func inShards(bad []int, seen rowSet, files []summary.File) (names string, within rowSet) {
	var hit []string
	first, within := 0, newRowSet(seen.end())
	for k, f := range files {
		if len(between(bad, first, first+f.Rows)) > 0 {
			hit = append(hit, sprintf("shard %d (%s)", k, f.Name))
			for row := first; row < first+f.Rows; row++ {
				if seen.has(row) {
					within.add(row)
				}
			}
		}
		first += f.Rows
	}
	if len(hit) == 0 || len(hit) > fewNamed || !unlikely(len(bad), within.len(), seen.len(), 1) {
		return "", seen
	}
	return strings.Join(hit, " and "), within
}

// stretch describes bad rows that fill one stretch.
func stretch(bad []int, seen rowSet) string {
	first, last := bad[0], bad[len(bad)-1]
	span := seen.count(first, last+1)
	slack := int(slackShare * float64(span))
	fromStart, toEnd := seen.count(0, first) <= slack, seen.count(last+1, seen.end()) <= slack
	switch full := float64(len(bad)) >= pure*float64(span); {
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
func runs(bad []int, seen rowSet) string {
	var starts, ends []int
	for k, i := range bad {
		if k == 0 || seen.count(bad[k-1]+1, i) > 0 {
			starts, ends = append(starts, i), append(ends, i)
		}
		ends[len(ends)-1] = i
	}
	// At random, a bad row starts a run as often as the row before it is sound.
	if expected := float64(len(bad)) * (1 - float64(len(bad))/float64(seen.len())); float64(len(starts)) <= fewRuns*expected {
		return sprintf("in %d runs of about %d rows, the first from row %d to %d", len(starts), meanLength(starts, ends), starts[0], ends[0])
	}
	first, last := bad[0], bad[len(bad)-1]
	if part := seen.count(first, last+1); float64(part) < pure*float64(seen.len()) && unlikely(len(bad)-1, part, seen.len(), float64(len(bad))) {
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
