package search

import (
	"fmt"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/queryfit"
	"example.com/embedverify/internal/retrieval/search"
	"example.com/embedverify/internal/rowcheck/diagnose"
)

const (
	// mostZero is the share of the queries that may have no known word, as in health/zero-rows.
	mostZero = 0.01
	// mostDead is the share of the dimensions that the queries may leave unused, of those that the corpus always uses.
	mostDead = 0.05
)

// faultsOf returns what is broken in the queries, whichever model they are from. The rows are a sample of the corpus.
func faultsOf(q *search.Named, rows [][]float32) (causes []check.Cause) {
	add := func(cause diagnose.Cause, count int, what string) {
		note := fmt.Sprintf("%s of the %s queries %s", display.Count(count), display.Count(q.Records), what)
		causes = append(causes, check.Cause{Cause: string(cause), Rows: count, Note: note, Advice: cause.Advice()})
	}
	units := slices.DeleteFunc(directionsOf(q.Vectors), func(x []float32) bool { return x == nil })
	example := ""
	if len(q.Unusable) > 0 {
		example = fmt.Sprintf("; the first that cannot be used is %q", q.Unusable[0])
	}
	if bad := q.NonFinite + q.Empty; bad > 0 {
		add(diagnose.NonFinite, bad, "are missing or not finite"+example)
	}
	if zero := q.Zero + len(q.Rows) - len(units); float64(zero) > mostZero*float64(q.Records) {
		add(diagnose.ZeroRows, zero, "are all zeros"+example)
	}
	if len(units) < queryfit.MinQueries {
		return causes
	}
	// A log of real queries repeats the popular ones, so only a majority is a fault.
	if copies := commonest(units); 2*copies > len(units) && 2*commonest(rows) <= len(rows) {
		add(diagnose.OneVector, copies, "are one vector")
	} else if dead := deadDims(units, rows); float64(dead) > mostDead*float64(q.Dims) {
		add(diagnose.DeadDims, len(units), fmt.Sprintf("are zero in %d dimensions that every row of the corpus uses", dead))
	}
	return causes
}

// commonest counts the copies of the vector that most of the rows hold, if there is one. It is Boyer and Moore's vote.
func commonest(units [][]float32) (copies int) {
	var leader []float32
	same := func(x []float32) bool {
		return f32.FastSquaredDistance(x, leader) < queryfit.Rounding*queryfit.Rounding
	}
	lead := 0
	for _, x := range units {
		switch {
		case lead == 0:
			leader, lead = x, 1
		case same(x):
			lead++
		default:
			lead--
		}
	}
	for _, x := range units {
		if same(x) {
			copies++
		}
	}
	return copies
}

func deadDims(queries, rows [][]float32) (dead int) {
	for j := range queries[0] {
		if len(rows) < queryfit.MinRows || slices.ContainsFunc(queries, func(x []float32) bool { return x[j] != 0 }) {
			continue
		}
		zeros := 0
		for _, x := range rows {
			if x[j] == 0 {
				zeros++
			}
		}
		// Values that are rounded to eight bits are zero about once in 50.
		if 10*zeros < len(rows) {
			dead++
		}
	}
	return dead
}
