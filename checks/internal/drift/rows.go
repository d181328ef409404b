package drift

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/rowcheck/diagnose"
)

var _ = check.Register(check.Check{
	ID:        "drift/rows",
	Needs:     check.NeedsEarlier,
	Unit:      check.Share,
	Tolerance: 0.001,
	Gate:      check.Gate{Topic: check.Soundness, Error: check.Rule{Absolute: true}},
	Doc: check.Doc{
		Claim: "Each row whose text is unchanged is where it was, up to rounding.",
		Method: "Every row is compared with its earlier self, through its norm and a projection on 32 dimensions, after one change of scale for the whole set. " +
			"It has moved if it is further than all of these allow: a cosine of 0.9995; rounding to the grid that the values lie on, as eight-bit codes do; " +
			"and seven times the median row's squared move, if that is itself as small as rounding. With texts, an edited row is left to drift/new-rows. " +
			"Without ids, rows are matched by position, and only those that moved four times as far as the median row count. " +
			"Against a history or a reference the share is exact. A baseline holds 7,000 rows, and gives a binomial interval.\n\n" +
			"With --new-model every row must move. The error is then the share that were left in the old space, that became zero, or that lie in a stretch " +
			"of 500 rows or more whose new vectors are no more related to their old ones than shuffled rows would be.",
		Tolerance: "0.1%: on an ordinary night no row moves, and a fault in one row of each batch of 512 is 0.2%. " +
			"No tolerance allows a row that has become zero or not finite, holds another id's vector, or was left behind by a new model.",
		Failure: "Some ids no longer have their vectors: the report's causes say how, and --bad-rows lists them. If texts were edited, give --texts. " +
			"A PASS says nothing of new ids, which drift/new-rows looks at, or of rows that were zero or not finite and have been repaired.",
	},
	Run: checkRows,
}, check.Detector{Stage: check.Compared, Certain: true, Detect: blameMoved}, check.Detector{Stage: check.Last, Certain: true, Detect: blameChanged})

// judgedMoves is the comparison of the rows, if any row could be judged.
func judgedMoves(ctx context.Context, p *check.Pass) (prepared.Comparison, error) {
	m, err := prepared.Moves.Get(ctx, p)
	if err == nil && m.Judged == 0 {
		err = check.Unmet("no row has both its text and a finite vector in " + m.Name)
	}
	return m, err
}

// certain counts the moved rows that are damaged beyond doubt. It is 0 if the others fail the check anyway, which spares a search for them all.
var certain = &check.Shared[int]{Compute: func(ctx context.Context, p *check.Pass) (int, error) {
	m, err := judgedMoves(ctx, p)
	if err != nil || len(m.Moved) == 0 || m.Share().Low > max(p.Tolerance, mostEdited) {
		return 0, err
	}
	set, err := prepared.Counted.Get(ctx, p)
	if err != nil {
		return 0, err
	}
	d := diagnose.New(set.Summary, m.Comparison)
	d.Certain(m.Comparison)
	return len(m.Moved) - len(d.Open(m.Moved)), nil
}}

// mostEdited is the share of moved rows up to which the certain damage is told from the rest, so that edits which are tolerated are not named as its cause.
const mostEdited = 0.2

func checkRows(ctx context.Context, p *check.Pass) error {
	if p.Settings.NewModel {
		return checkMigration(ctx, p)
	}
	m, err := judgedMoves(ctx, p)
	if err != nil {
		return err
	}
	damaged, err := certain.Get(ctx, p)
	if err != nil {
		return err
	}
	f := finding.Of(m.Share(), m.Judged)
	f.Note = fmt.Sprintf("%d of the %d rows shared with %s have moved", len(m.Moved)-m.Mended, m.Judged, m.Name)
	if f.Certain = damaged > 0 && f.Low <= p.Tolerance; f.Certain {
		f.Note += fmt.Sprintf("; %d are damaged for certain, which no tolerance allows", damaged)
	}
	if m.Mended > 0 {
		f.Note += fmt.Sprintf(", and %d that were all zeros now have a vector", m.Mended)
	}
	if turn := m.UsualDistance(); len(m.Moved) == 0 && turn < 2 {
		f.Note += fmt.Sprintf("; a cosine under about %.4f would count", 1-turn/2)
	}
	if math.Abs(m.Scale-1) > 0.01 && 2*len(m.Moved) < m.Judged {
		f.Note += fmt.Sprintf("; all norms are %.3g times what they were", m.Scale)
	}
	f.Plot = plotMoves(m)
	reportShare(p, f)
	return nil
}

// tolerated reports whether the moves, certain damage aside, are within the tolerance, so that they are listed but are no cause.
func tolerated(ctx context.Context, p *check.Pass, m prepared.Comparison, d *diagnose.Diagnosis) (bool, error) {
	damaged, err := certain.Get(ctx, p)
	return !d.Tolerating && m.ShareOf(max(0, len(m.Moved)-m.Mended-damaged)).Low <= p.Tolerance, err
}

func blameMoved(ctx context.Context, p *check.Pass, d *diagnose.Diagnosis) error {
	if p.Settings.NewModel {
		return blameMigration(ctx, p, d)
	}
	m, err := judgedMoves(ctx, p)
	if err != nil || len(d.Open(m.Moved)) == 0 {
		return err
	}
	only, err := tolerated(ctx, p, m, d)
	if only {
		d.Certain(m.Comparison)
	} else {
		d.Moved(m.Comparison)
	}
	return err
}

func blameChanged(ctx context.Context, p *check.Pass, d *diagnose.Diagnosis) error {
	m, err := judgedMoves(ctx, p)
	if err != nil || p.Settings.NewModel {
		return err
	}
	only, err := tolerated(ctx, p, m, d)
	if !only {
		d.Changed(m.Comparison)
	}
	return err
}

// plotMoves shows how far each row moved, against its place in the input. Of many rows it takes some evenly.
func plotMoves(m prepared.Comparison) *check.Plot {
	const mostMoved, mostStill, highest = 1000, 300, 4
	still := m.Now.Sample(min(mostStill, m.Judged-len(m.Moved)), m.IsStill)
	plot := &check.Plot{Title: "Which rows moved", XLabel: "row", YLabel: "move, in typical distances between rows"}
	for k, rows := range [][]int{still, m.Moved[:min(mostMoved, len(m.Moved))]} {
		s := check.Series{Name: []string{"within rounding", "moved"}[k], Mark: check.Points}
		for _, i := range rows {
			// A row that is huge or not finite is drawn at the top.
			far := math.Sqrt(m.Gap(m.Pair(i)) / cmp.Or(m.Tau, 1))
			if !(far < highest) {
				far = highest
			}
			s.X, s.Y = append(s.X, float64(m.Now.At(i).Row)), append(s.Y, far)
		}
		if len(rows) > 0 {
			plot.Series = append(plot.Series, s)
		}
	}
	return plot
}
