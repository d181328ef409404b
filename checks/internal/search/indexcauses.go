package search

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/retrieval/index/audit"
)

// A loss is a cause, and the share of the true neighbours that it costs.
type loss struct {
	check.Cause
	share float64
	// widthMends marks one that a wider search makes up for.
	widthMends bool
}

// A cause is named if it costs this share of all that is lost, or of all that the minimum allows to be lost.
const shareOfLost, shareOfAllowed = 0.2, 0.5

const untrained = "index-untrained"

// causes puts first what stands in the way of the minimum: the width if one would do, and otherwise the rest.
// Rows that cannot be reached are listed whatever they cost.
func (a audited) causes() (causes []check.Cause) {
	d := a.Diagnosis
	if d == nil {
		d = &audit.Diagnosis{}
	}
	least := min(shareOfLost*(1-a.Recall.Value), shareOfAllowed*(1-a.minimum))
	// Untrained lists are why a search is too narrow, so they come before it whatever they cost.
	matters := func(l loss) bool { return l.share > 0 && (l.share >= least || l.Cause.Cause == untrained) }
	losses := slices.DeleteFunc(a.losses(d), func(l loss) bool { return !matters(l) && l.BadRows == nil })
	weight := func(l loss) float64 {
		if l.Cause.Cause == untrained {
			l.share += d.Lost.Narrow
		}
		if l.widthMends == (d.Least > 0) && matters(l) {
			return 1 + l.share
		}
		return l.share
	}
	slices.SortStableFunc(losses, func(x, y loss) int { return cmp.Compare(weight(y), weight(x)) })
	for _, l := range losses {
		if a.Diagnosis != nil {
			l.Note += fmt.Sprintf("; this costs %.1f points of recall", 100*l.share)
		}
		causes = append(causes, l.Cause)
	}
	return causes
}

func (a audited) losses(d *audit.Diagnosis) []loss {
	lost, stored := d.Lost, a.at(a.Width)
	narrow := check.Cause{Cause: "search-too-narrow", Note: fmt.Sprintf("at %s the search ends before it comes upon the nearest rows", stored), Advice: "raise " + a.Setting}
	if d.Least > 0 {
		narrow.Advice += fmt.Sprintf(" to %d or more", d.Least)
	}
	if d.Filtered > 0 {
		narrow.Note += fmt.Sprintf(", and a filter then throws away %s of its candidates", indexShare(d.Filtered))
		narrow.Advice += ", turn on pgvector's iterative scans, or make a partial index for the filter"
	}
	dead := loss{check.Cause{Cause: "dead-rows", Rows: a.Dead, Note: "the index returns rows that the corpus no longer has, or returns a row twice",
		Advice: "remove deleted and replaced rows from the index, or build it again"}, lost.Dead + lost.Deleted, false}
	if lost.Deleted > lost.Dead {
		dead.widthMends, dead.Advice = true, "VACUUM the table, or REINDEX, and let autovacuum run more often; pgvector's iterative scans also make up for them"
		dead.Note = fmt.Sprintf("%s of the candidates at %s are rows that were deleted or replaced, and are thrown away after the search", indexShare(d.Deleted), stored)
	}
	return []loss{
		{narrow, lost.Narrow, true},
		{check.Cause{Cause: untrained, Advice: "train the index on these rows, and build it again; in PostgreSQL, REINDEX now that the table is filled",
			Note: fmt.Sprintf("the lists do not fit these rows, as when they were trained on an empty table or on other vectors: a query scans %s of the rows, "+
				"and with lists trained on the corpus as many would hold %s of its neighbours", indexShare(d.Scanned), indexShare(d.Retrained))}, lost.Untrained, true},
		{a.unreachable(d), lost.Unreachable + lost.Remote, false},
		dead,
		{check.Cause{Cause: "wrong-metric",
			Note:   fmt.Sprintf("the index ranks by %s, and the norms of its rows differ, so other rows come first than by %s", d.RankedBy, a.truth.Metric),
			Advice: fmt.Sprintf("normalise the rows before they are added, or build the index for %s; if %s is meant, give --metric %[2]s", a.truth.Metric, d.RankedBy)}, lost.Metric, false},
		{check.Cause{Cause: "codes-too-coarse", Note: fmt.Sprintf("the codes (%s) rank true neighbours too low even when the search comes upon them", a.Kind),
			Advice: "use more bytes a row, or rescore more candidates with the exact vectors; verify compress compares codecs"}, lost.Codes, false},
	}
}

func (a audited) unreachable(d *audit.Diagnosis) check.Cause {
	c := check.Cause{Cause: "unreachable", Rows: len(a.Unreachable), Advice: "add the rows to the index again, or build it anew"}
	counts := map[audit.Reason]int{}
	for _, u := range a.Unreachable {
		counts[u.Why]++
	}
	for _, kind := range []struct {
		why  audit.Reason
		note string
	}{
		{audit.Absent, "the index lacks %s of the rows"},
		{audit.Stale, "the index holds other vectors for %s of the rows"},
		{audit.Unlinked, "no path of links leads to %s of the rows"},
	} {
		if n := counts[kind.why]; n > 0 {
			c.Note = display.Join(", and ", c.Note, fmt.Sprintf(kind.note, display.Count(n)))
		}
	}
	if d.Lost.Remote > d.Lost.Unreachable {
		c.Note = display.Join(", and ", c.Note, fmt.Sprintf("the graph leads to some rows so seldom that they are missed even at %s", a.at(d.Widest.Width)))
		c.Advice = "build the index again, with more links a row and a wider search for them"
	}
	if len(a.Unreachable) > 0 {
		c.BadRows = func(yield func(check.BadRow) bool) {
			for _, u := range a.Unreachable {
				if !yield(check.BadRow{Row: u.Row, ID: a.truth.IDs[u.Row], Detail: string(u.Why)}) {
					return
				}
			}
		}
	}
	return c
}
