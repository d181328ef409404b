package movement

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/internal/stats/seed"
)

// leftBehind is how many times less than the median moved row, in squared distance, a row that was not embedded
// again has moved. A new model that moves rows by little moves some within rounding, but none by so much less than the rest.
const leftBehind = 100

// Left lists the rows that still have their earlier vectors, where others have a new model's.
func (c *Comparison) Left() []int {
	var gaps []float64
	for _, i := range c.Moved {
		if now, was := c.Pair(i); now.FiniteNonZero() && was.FiniteNonZero() && len(gaps) < fitRows {
			gaps = append(gaps, c.Gap(now, was))
		}
	}
	if len(gaps) == 0 {
		return nil
	}
	return left(c.Matching, migration{c.Rule, stats.Median(gaps)})
}

type migration struct {
	Rule Rule
	// Usual is the gap of the median moved row.
	Usual float64
}

var left = sketch.List("rows left behind", func(p *sketch.Part, m migration) (rows []int) {
	for i, now := range p.Entries {
		if j := p.Earlier(i); j != sketch.None && p.Was.FiniteNonZero(j) {
			if was := p.Was.At(j); !m.Rule.HasMoved(now, was) && leftBehind*m.Rule.Gap(now, was) < m.Usual {
				rows = append(rows, p.Send(i))
			}
		}
	}
	return rows
})

const (
	// Two models agree on which rows are alike, so their sketches are correlated. Even for isotropic rows, that is
	// eleven deviations clear of chance in a stretch of half as many rows as dimensions; real models need fewestStretch.
	fewestStretch, mostStretches = 500, 64
	// A stretch is related if it is this many deviations clear of chance. One stretch is blamed
	// beside others only if they are plainly related, so that it cannot be the weak end of a weak relation.
	related, plainlyRelated = 4, 20
	// shuffles gives the deviation of the null to within a sixth.
	shuffles = 20
)

// Unordered lists the rows of each long stretch in which the vectors bear no relation to the earlier ones of
// their ids, as after a migration that lost its order. It reports false if there are too few rows to tell.
func Unordered(m *sketch.Matching) (rows []int, judged bool) {
	pairs := m.Now.Sample(m.Now.Len(), func(i int) bool {
		j := m.Earlier(i)
		return j != sketch.None && m.Now.FiniteNonZero(i) && m.Was.FiniteNonZero(j) && !m.Edited(i)
	})
	count := min(mostStretches, len(pairs)/max(fewestStretch, max(m.Now.Dims, m.Was.Dims)/2))
	var sound []float64
	for _, stretch := range stretches(m.Now, pairs, count) {
		if z := relation(m, stretch); z < related {
			rows = append(rows, stretch...)
		} else {
			sound = append(sound, z)
		}
	}
	slices.Sort(rows)
	switch {
	case 2*len(sound) < count && !(relation(m, rows) >= related): // A stretch or two may seem related by chance.
		if len(sound) == 0 || slices.Max(sound) < plainlyRelated {
			rows = pairs
		}
	case len(rows) > 0 && (len(sound) == 0 || stats.Median(sound) < plainlyRelated):
		rows = nil
	}
	return rows, count > 0
}

// stretches divides some entries into about equal parts, by their places in the input.
func stretches(l *sketch.Table, entries []int, count int) [][]int {
	if count == 0 {
		return nil
	}
	parts, marks := make([][]int, count), l.Rows(entries[:min(len(entries), mostStretches*fewestStretch)])
	for _, i := range entries {
		before, _ := slices.BinarySearch(marks, int(l.At(i).Row))
		k := min(count-1, before*count/len(marks))
		parts[k] = append(parts[k], i)
	}
	return parts
}

// relation returns by how many deviations the cross-covariance of some rows' sketches, now and before, exceeds that of shuffled rows.
func relation(m *sketch.Matching, rows []int) float64 {
	n := min(len(rows), max(2*fitRows, m.Now.Dims, m.Was.Dims))
	now, was := make([]*sketch.Entry, n), make([]*sketch.Entry, n)
	for k := range n {
		now[k], was[k] = new(*m.Now.At(rows[k])), new(*m.Was.At(m.Earlier(rows[k])))
	}
	u, _ := sketch.Centred(now)
	v, _ := sketch.Centred(was)
	size := func() float64 { return math.Pow(mat.Norm(linalg.Mul(u.T(), v), 2), 2) }
	seen, null, rng := size(), make([]float64, shuffles), seed.Rand(0, "migration")
	for k := range null {
		rng.Shuffle(n, func(a, b int) {
			for j, x := range v.RawRowView(a) {
				v.RawRowView(a)[j], v.RawRowView(b)[j] = v.RawRowView(b)[j], x
			}
		})
		null[k] = size()
	}
	mean, deviation := stat.MeanStdDev(null, nil)
	if deviation == 0 {
		return math.Inf(1) // Rows that are all one vector have no order to lose.
	}
	return (seen - mean) / deviation
}
