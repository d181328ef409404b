package drift

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/embedverify/checks/internal/causes"
	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/internal/rowcheck/diagnose"
	"example.com/embedverify/internal/rowcheck/movement"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID:        "drift/rows",
	Needs:     check.NeedsEarlier,
	Unit:      check.Share,
	Tolerance: 0.001,
	Gate:      check.Gate{Topic: check.Soundness, SameModel: true, Error: check.Rule{Absolute: true}},
	Doc: check.Doc{
		Claim: "Each row is where it was, up to rounding.",
		Method: "Every row is compared with its earlier self, through its length and a projection on 32 dimensions, after one change of scale for the whole set. " +
			"It has moved if it is further than all of these allow: a cosine of 0.9995; rounding to the grid that the values lie on, as eight-bit codes do; " +
			"and seven times the median row's squared move, if that is itself as small as rounding. Without ids, rows are matched by position, and " +
			"only those that moved four times as far as the median row count. Against a reference the share is exact. A baseline holds 7,000 rows, and gives a binomial interval.",
		Tolerance: "0.1%: on an ordinary night no row moves, and a fault in one row of each batch of 512 is 0.2%. Raise it if texts are edited under their ids.",
		Failure: "Some ids no longer have their vectors: the report's causes say how, and --bad-rows lists them. " +
			"A PASS says nothing of new ids, which drift/new-rows looks at, or of rows that were zero or not finite and have been repaired.",
	},
	Run: checkRows,
})

var _ = causes.Register(causes.Background, blameMoves(moves, (*diagnose.Docket).Compared))
var _ = causes.Register(causes.Compared, blameMoves(moves, (*diagnose.Docket).Moved), "drift/rows")
var _ = causes.Register(causes.Last, blameMoves(moves, (*diagnose.Docket).Changed), "drift/rows")

// A moved is a comparison, with the name of what the rows were compared with.
type moved struct {
	*movement.Comparison
	name string
}

func (m moved) share() stats.Estimate {
	population := m.Judged
	if !m.Was.Whole() {
		population = math.MaxInt
	}
	return stats.SampledShare(len(m.Moved)-m.Mended, m.Judged, population)
}

// moves is the comparison that finds most: an id keeps its vector, but without ids the whole space may turn.
var moves = &check.Shared[moved]{Compute: func(ctx context.Context, p *check.Pass) (moved, error) {
	return compare(ctx, p, p.Input.Set.IDs == nil)
}}

func compare(ctx context.Context, p *check.Pass, outliers bool) (moved, error) {
	list, err := matchings.Get(ctx, p)
	if err != nil {
		return moved{}, err
	}
	var compared []moved
	for _, e := range list {
		if e.Now.Dims == e.Was.Dims {
			compared = append(compared, moved{movement.Compare(e.Matching, movement.Options{Directions: p.Settings.Normalize, Outliers: outliers}), e.name})
		}
	}
	m, ok := worst(compared, func(m moved) float64 { return m.share().Low })
	switch {
	case !ok:
		return m, check.Inapplicable("the dimension has changed, so no row can be where it was")
	case m.Judged == 0:
		return m, check.Unmet("no row has a finite earlier vector in " + m.name)
	}
	return m, nil
}

func checkRows(ctx context.Context, p *check.Pass) error {
	m, err := moves.Get(ctx, p)
	if err != nil {
		return err
	}
	f := finding.Of(m.share(), m.Judged)
	f.Note = fmt.Sprintf("%d of the %d rows shared with %s have moved", len(m.Moved)-m.Mended, m.Judged, m.name)
	if m.Mended > 0 {
		f.Note += fmt.Sprintf(", and %d that were all zeros now have a vector", m.Mended)
	}
	if turn := m.UsualTurn(); len(m.Moved) == 0 && turn < 2 {
		f.Note += fmt.Sprintf("; a cosine under about %.4f would count", 1-turn/2)
	}
	if math.Abs(m.Scale-1) > 0.01 && 2*len(m.Moved) < m.Judged {
		f.Note += fmt.Sprintf("; all are %.3g times as long", m.Scale)
	}
	f.Plot = m.plot()
	reportShare(p, f)
	return nil
}

// plot shows how far each row moved, against its place in the input. Of many rows it takes some evenly.
func (m moved) plot() *check.Plot {
	const mostMoved, mostStill, highest = 1000, 300, 4
	isMoved := func(i int) bool { _, found := slices.BinarySearch(m.Moved, i); return found }
	still := m.Now.Sample(mostStill, m.IsStill)
	plot := &check.Plot{Title: "Which rows moved", XLabel: "row", YLabel: "move, in typical distances between rows"}
	for k, rows := range [][]int{still, m.Now.Sample(min(mostMoved, len(m.Moved)), isMoved)} {
		s := check.Series{Name: []string{"within rounding", "moved"}[k], Mark: check.Points}
		for _, i := range rows {
			// A row that is huge or not finite is drawn at the top.
			far := math.Sqrt(m.Gap(m.Pair(i)) / cmp.Or(m.Tau, 1))
			if !(far < highest) {
				far = highest
			}
			s.X, s.Y = append(s.X, float64(i)), append(s.Y, far)
		}
		if len(rows) > 0 {
			plot.Series = append(plot.Series, s)
		}
	}
	return plot
}

func blameMoves(of *check.Shared[moved], bring func(*diagnose.Docket, *movement.Comparison)) causes.Witness {
	return func(ctx context.Context, p *check.Pass, d *diagnose.Docket) error {
		if !p.Input.Has(check.NeedsEarlier) {
			return nil
		}
		m, err := of.Get(ctx, p)
		if err == nil {
			bring(d, m.Comparison)
		}
		return err
	}
}
