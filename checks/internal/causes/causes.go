// Package causes gathers what the checks of a session can say of the causes of a failure, and of the bad rows.
package causes

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/rowcheck/diagnose"
)

// Diagnose names the causes that the failed checks find. It also lists the rows that any check knows to be bad.
func Diagnose(ctx context.Context, s *check.Session, failed []string) (check.Diagnosis, error) {
	var faults, known []step
	var apart []check.Cause
	for _, c := range s.Checks {
		fails := slices.Contains(failed, c.ID)
		for _, d := range check.DetectorsOf(c) {
			if fails {
				faults = append(faults, step{c, d})
			}
			if d.Certain {
				known = append(known, step{c, d})
			}
		}
		for _, cause := range s.Causes(c.ID) {
			switch {
			case !fails:
			case c.Needs.OfSet() && cause.BadRows != nil:
				faults = append(faults, step{c, reported(cause)})
			default:
				apart = append(apart, cause)
			}
		}
	}
	d, err := detect(ctx, s, faults, known)
	if err != nil {
		return check.Diagnosis{}, err
	}
	return join(d, apart), nil
}

// A step is a detector, and the check that brought it.
type step struct {
	check check.Check
	check.Detector
}

// detect runs the detectors of the faults, the most telling first, and then those of the rows that are known to be bad. It is nil if there are none.
func detect(ctx context.Context, s *check.Session, faults, known []step) (d *diagnose.Diagnosis, err error) {
	for phase, steps := range [][]step{faults, known} {
		slices.SortStableFunc(steps, func(a, b step) int { return cmp.Or(cmp.Compare(a.Stage, b.Stage), cmp.Compare(a.check.ID, b.check.ID)) })
		for _, step := range steps {
			p := s.Pass(step.check)
			if d == nil {
				if d, err = begin(ctx, p); err != nil {
					return nil, err
				}
			}
			d.Tolerating = phase == 1
			if err := cmp.Or(ctx.Err(), step.Detect(ctx, p, d)); !skipped(err) {
				return nil, err
			}
		}
	}
	return d, nil
}

// skipped reports whether an error, if there is one, only says that a check has nothing to say.
func skipped(err error) bool {
	return err == nil || errors.As(err, new(check.Inapplicable)) || errors.As(err, new(check.Unmet))
}

func begin(ctx context.Context, p *check.Pass) (*diagnose.Diagnosis, error) {
	set, err := prepared.Counted.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	moves, err := prepared.Moves.Get(ctx, p)
	if !skipped(err) {
		return nil, err
	}
	if p.Settings.NewModel {
		moves.Comparison = nil // Every row is meant to have moved.
	}
	return diagnose.New(set.Summary, moves.Comparison), nil
}

// reported returns the detector of a cause that a check of a set gave with its finding.
func reported(c check.Cause) check.Detector {
	return check.Detector{Stage: check.Reported, Detect: func(_ context.Context, _ *check.Pass, d *diagnose.Diagnosis) error {
		listed, details := slices.Collect(c.BadRows), map[int]string{}
		for k, i := range d.Locate(len(listed), func(k int) (int, string) { return listed[k].Row, listed[k].ID }) {
			details[i] = cmp.Or(listed[k].Detail, c.Note)
		}
		if _, unknown := details[-1]; unknown || len(details) == 0 {
			return errors.New("the cause " + c.Cause + " lists no row, or one that the set does not have")
		}
		d.Add(diagnose.Finding{
			Cause: diagnose.Cause(c.Cause), Rows: slices.Sorted(maps.Keys(details)), What: c.Note, Advice: c.Advice,
			Detail: func(row int) string { return details[row] },
		})
		return nil
	}}
}

// join puts together the diagnosis of a set, which may be nil, and the causes that are not of its rows.
func join(d *diagnose.Diagnosis, apart []check.Cause) check.Diagnosis {
	out := check.Diagnosis{Causes: []check.Cause{}}
	if d != nil {
		for _, f := range d.Summaries() {
			out.Causes = append(out.Causes, check.Cause{Cause: string(f.Cause), Rows: f.Rows, Estimated: f.Estimated, Note: f.Note, Advice: f.Advice})
		}
		out.BadRowCount = d.Count()
	}
	var others []check.BadRow
	for _, c := range apart {
		// A cause without rows adds nothing to the same cause with them.
		if c.BadRows == nil && slices.ContainsFunc(out.Causes, func(o check.Cause) bool { return o.Cause == c.Cause }) {
			continue
		}
		if out.Causes = append(out.Causes, c); c.BadRows != nil {
			for row := range c.BadRows {
				row.Cause = cmp.Or(row.Cause, c.Cause)
				others = append(others, row)
			}
		}
	}
	out.BadRowCount += len(others)
	out.BadRows = func(yield func(check.BadRow) bool) {
		more := true
		if d != nil {
			d.BadRows(func(r diagnose.BadRow) bool {
				more = yield(check.BadRow{Row: r.Row, ID: r.ID, Cause: string(r.Cause), Detail: r.Detail})
				return more
			})
		}
		for k := 0; more && k < len(others); k++ {
			more = yield(others[k])
		}
	}
	return out
}
