package agreement

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// listChains lists the members of the chains that are proven, and strong enough in themselves.
func (j *judge) listChains(ctx context.Context) error {
	chains, err := j.chains(ctx, j.suspects, upTo(len(j.suspects)))
	count := len(proven(chains))
	if count == 0 {
		return err
	}
	for i, c := range chains {
		sure := i == 0 || i < count && c.evidence+math.Log(float64(count)) > listing
		for at, member := range c.members {
			row := j.suspects[member].row
			j.linked[row], j.listed[row] = true, sure
			if sure && (at > 0 || c.closed) {
				j.owners[row] = j.suspects[c.members[(at+len(c.members)-1)%len(c.members)]].row
			}
		}
	}
	return err
}

// listStretch lists the rows of a damaged stretch, but for those that fit nearly as well as is typical.
func (j *judge) listStretch(stretch []int) {
	const nearly = 0.7
	for _, row := range stretch {
		if k := j.marks[row]; k.kind == unknown || k.kind >= judged && k.fit() < max(j.limit, nearly*j.typical) {
			j.listed[row], j.explained[row] = true, true
		}
	}
}

// listScattered completes the list where most of the worst rows are in chains. Half of the damaged rows that are left
// have a fit below 0, which gives their number, and so the share of them among the rows of each band of fits.
func (j *judge) listScattered(rows []int) {
	const band, fewest, precision, leastLinked = 0.5, 5, 0.75, 0.1
	var below, pooled, linked float64
	counts := map[float64]float64{}
	floor := func(k mark) float64 { return band * math.Floor(max(k.fit(), -band)/band) }
	for _, row := range rows {
		if k := j.marks[row]; j.poor(k) && !j.listed[row] {
			counts[floor(k)]++
		}
	}
	for _, s := range j.suspects {
		if _, ok := slices.BinarySearch(rows, s.row); ok && s.fit < 0 && !j.explained[s.row] {
			if pooled++; j.linked[s.row] {
				linked++
			}
		}
	}
	// A suspect can be linked only if its partner is in the pool too.
	below = counts[-band]
	if min(linked, below) < fewest || linked < pooled*max(leastLinked, 0.5*min(1, poolSize/(2*below))) {
		return
	}
	for _, row := range rows {
		if k := j.marks[row]; j.poor(k) {
			from := floor(k)
			damaged := 2 * below * (distuv.UnitNormal.CDF(from+band) - distuv.UnitNormal.CDF(from))
			j.listed[row] = j.listed[row] || from < 0 || damaged >= precision*counts[from]
		}
	}
}
