// Package causes asks the checks that failed what they can say of the cause.
package causes

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/rowcheck/diagnose"
)

// A Stage says how telling a check's evidence is. A row keeps the first cause that it is given.
type Stage int

const (
	// Background brings no charge, and is heard before any other stage that is.
	Background Stage = iota
	// Certain evidence needs no judgement, as that a row is all zeros.
	Certain
	// Compared evidence comes from a row's earlier vector.
	Compared
	// Repeated evidence is that many rows are one vector.
	Repeated
	// Alone evidence sets a row against the others.
	Alone
	// WholeSet evidence names no row in particular.
	WholeSet
	// Last is for the rows that are bad for no known reason.
	Last
)

// A Witness brings the charges that a failed check supports.
type Witness func(context.Context, *check.Pass, *diagnose.Docket) error

type summons struct {
	ids     []string
	stage   Stage
	witness Witness
}

// witnesses is filled while the families are initialised, and never changes after.
var witnesses []summons

// Register has a witness heard whenever one of the checks fails. A check's file calls it in a declaration.
func Register(stage Stage, w Witness, ids ...string) struct{} {
	witnesses = append(witnesses, summons{ids, stage, w})
	return struct{}{}
}

// Diagnose hears the witnesses of the failed checks, the most telling first.
func Diagnose(ctx context.Context, in check.Input, s check.Settings, failed []string) (check.Diagnosis, error) {
	out := check.Diagnosis{Causes: []check.Cause{}, BadRows: slices.Values([]check.BadRow{})}
	heard := slices.DeleteFunc(slices.Clone(witnesses), func(w summons) bool {
		return w.stage != Background && !slices.ContainsFunc(w.ids, func(id string) bool { return slices.Contains(failed, id) })
	})
	if in.Set == nil || !slices.ContainsFunc(heard, func(w summons) bool { return w.stage != Background }) {
		return out, nil
	}
	slices.SortStableFunc(heard, func(a, b summons) int { return cmp.Or(cmp.Compare(a.stage, b.stage), slices.Compare(a.ids, b.ids)) })
	var docket *diagnose.Docket
	_, err := check.Do(ctx, "diagnose", s, in, func(p *check.Pass) (err error) {
		docket, err = hear(ctx, p, heard)
		return err
	})
	if err != nil {
		return out, err
	}
	for _, f := range docket.Findings() {
		out.Causes = append(out.Causes, check.Cause{Cause: string(f.Cause), Rows: f.Rows, Note: f.Note, Advice: f.Cause.Advice()})
	}
	out.BadRows = func(yield func(check.BadRow) bool) {
		docket.BadRows(func(r diagnose.BadRow) bool {
			return yield(check.BadRow{Row: r.Row, ID: r.ID, Cause: string(r.Cause), Detail: r.Detail})
		})
	}
	return out, nil
}

func hear(ctx context.Context, p *check.Pass, heard []summons) (*diagnose.Docket, error) {
	set, err := prepared.Counted.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	docket := diagnose.NewDocket(set.Census)
	for _, w := range heard {
		err := cmp.Or(w.witness(ctx, p, docket), ctx.Err())
		// A check can fail a run by not running, and then has nothing to say.
		if err != nil && !errors.As(err, new(check.Inapplicable)) && !errors.As(err, new(check.Unmet)) {
			return nil, err
		}
	}
	return docket, nil
}
