package diagnose

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/rowcheck/movement"
)

// A swap is the evidence that a row has the wrong id.
type swap struct {
	// other is the earlier entry whose vector the row has now or, if held, the row that has its own.
	other int
	held  bool
}

const (
	// A vector is another id's if it is closer times closer to that id's, in squared distance, than to its own. A slight move towards a near-copy is not.
	closer = 10
	// A shift is steady if steadyShare of the rows have it; the others repeat a text, or lie at its ends.
	steadyShare = 0.8
	// It takes fewestNear rows to show that vectors stay near their ids, within nearShare of the input.
	fewestNear, nearShare = 10, 0.25
)

// wrongIDs blames the rows that have another id's earlier vector, or whose own is under another id.
func (m moves) wrongIDs() {
	open := filter(m.open(), m.Now.FiniteNonZero)
	swaps := map[int]swap{}
	for k, j := range m.seek(open, false) {
		if j != sketch.None {
			swaps[open[k]] = swap{other: j}
		}
	}
	// The second search finds what the first cannot: swaps with ids that are new, or that a baseline lacks.
	rest := filter(open, func(i int) bool { _, found := swaps[i]; _, own := m.Pair(i); return !found && own.FiniteNonZero() })
	held := map[int]swap{}
	for k, i := range m.seek(rest, true) {
		if i != sketch.None {
			held[rest[k]] = swap{i, true}
		}
	}
	// A few are found in any corpus that repeats some of its texts.
	if 2*len(held) >= len(rest) {
		maps.Copy(swaps, held)
	}
	rows := slices.Sorted(maps.Keys(swaps))
	m.add(WrongIDs, rows, m.shift(rows, swaps), func(i int) string {
		if s := swaps[i]; s.held {
			return "its earlier vector is now that of " + name(m.Now, s.other)
		}
		return "has the earlier vector of " + name(m.Was, swaps[i].other)
	})
}

// seek looks for each of some moved rows among the earlier ones or, if own is set, for its earlier vector among the rows that are not still.
func (m moves) seek(rows []int, own bool) []int {
	// The tag of a probe is the squared distance between the row and its earlier self.
	probe := func(k int) sketch.Probe[float64] {
		now, was := m.Pair(rows[k])
		p := sketch.Probe[float64]{Entry: *now, Within: m.FreeDistance(), Tag: math.Inf(1)}
		if was.FiniteNonZero() {
			p.Tag = now.Sketch.SquaredDistance(&was.Sketch)
			p.Within = min(m.AllowedDistance(now, was), p.Tag)
		}
		if own {
			p.Entry = *was
		}
		return p
	}
	if own {
		return amongPresent(m.Matching, &m.Rule, len(rows), probe)
	}
	return amongEarlier(m.Was, &m.Rule, len(rows), probe)
}

func isSameVector(r *movement.Rule, now, was *sketch.Entry, apart float64) bool {
	return closer*now.Sketch.SquaredDistance(&was.Sketch) < apart && !r.HasMoved(now, was)
}

var (
	amongEarlier = sketch.Lookup("earlier owners", func(p *sketch.Part, r *movement.Rule, probe *sketch.Probe[float64], j int) bool {
		return isSameVector(r, &probe.Entry, p.Now.At(j), probe.Tag)
	})
	amongPresent = sketch.Lookup("present owners", func(p *sketch.Part, r *movement.Rule, probe *sketch.Probe[float64], i int) bool {
		j := movement.Judge{Matching: p.Matching, Rule: *r}
		return !j.IsStill(i) && isSameVector(r, p.Now.At(i), &probe.Entry, probe.Tag)
	})
)

// shift describes how far the vectors are from their ids, going by a sample of the rows.
func (m moves) shift(rows []int, swaps map[int]swap) string {
	const sampled = 10_000
	rows = rows[:min(len(rows), sampled)]
	counts, farthest, commonest := map[int]int{}, 0, 0
	for _, i := range rows {
		var later int
		if now, own := m.Pair(i); swaps[i].held {
			later = int(now.Row) - int(m.Now.At(swaps[i].other).Row)
		} else {
			later = int(m.Was.At(swaps[i].other).Row) - int(own.Row)
		}
		if counts[later]++; counts[later] > counts[commonest] {
			commonest = later
		}
		farthest = max(farthest, later, -later)
	}
	switch steady := len(rows) > 2 && float64(counts[commonest]) >= steadyShare*float64(len(rows)); {
	case steady && commonest > 0:
		return "each id has the vector of the id " + spelt(commonest) + " later"
	case steady:
		return "each id has the vector of the id " + spelt(-commonest) + " earlier"
	case len(rows) > fewestNear && farthest == 1:
		return "the ids have the vectors of the ids next to them"
	case len(rows) > fewestNear && float64(farthest) < nearShare*float64(m.Now.Len()):
		return sprintf("the ids have the vectors of other ids up to %d rows away, as if batches were reordered", farthest)
	}
	return "the ids have the vectors of other ids"
}

// name names an entry by its id if that is known, and otherwise by its row.
func name(l *sketch.Table, i int) string {
	if id := l.ID(i); id != "" {
		return "id " + id
	}
	return fmt.Sprint("row ", l.At(i).Row)
}
