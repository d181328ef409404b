package prove

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/focus"
	"example.com/embedverify/internal/stats"
)

// report gives each tally its result. A claim must have met its premise in least cases.
func (pr *proof[C]) report(ctx context.Context, least int) error {
	p := pr.pass
	for _, t := range pr.tallies {
		name, control, e := cmp.Or(t.control, pr.Name), pr.isControl(t), t.error(miss)
		refuted := e.Low > p.Tolerance
		switch {
		case refuted && !stats.Finite(e.High): // another figure has too few cases for an interval
			e.High = e.Value
		case !refuted && pr.met < least:
			p.Fail(name, control, fmt.Sprintf("only %s, and %d must; %s", pr.count(), least, pr.repeat()))
			continue
		case !stats.Finite(e.High):
			p.Fail(name, control, fmt.Sprintf("%s, and a figure came from too few of them to be judged; %s", pr.count(), pr.repeat()))
			continue
		case !control && !refuted && e.High > p.Tolerance:
			p.Fail(name, control, fmt.Sprintf("not settled by %s: %s; reduce its noise, or raise Count; %s", pr.count(), t.unsettled(), pr.repeat()))
			continue
		}
		worst := t.worst()
		note := display.Join("; ", pr.count(), t.describe())
		if _, verdictOnly := focus.Claim(ctx); refuted && !verdictOnly {
			why, err := pr.counterexample(ctx, t, worst)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			note = display.Join("; ", why, pr.count())
		}
		if v := check.Decide(e.Low, e.High, p.Tolerance, control); v != check.Passed && v != check.Rejected {
			note = display.Join("; ", note, pr.repeat())
		}
		measured, expected := worst.shown()
		p.Report(check.Finding{
			Case: name, Control: control, Measured: &measured, Expected: &expected,
			Error: e.Value, Low: e.Low, High: e.High, Resolution: t.resolution(), Note: note,
		})
	}
	return nil
}

func (pr *proof[C]) count() string {
	switch {
	case pr.Premise != "":
		return fmt.Sprintf("%d of %d cases met %s", pr.met, len(pr.cases), pr.Premise)
	case pr.met == 1:
		return "1 case"
	}
	return fmt.Sprintf("%d cases", pr.met)
}

// repeat says how to get the same result again. The command knows only the built-in theorems.
func (pr *proof[C]) repeat() string {
	c, s := pr.pass.Check(), pr.pass.Settings
	if !slices.ContainsFunc(check.All(), func(o check.Check) bool { return o.ID == c.ID }) {
		return fmt.Sprintf("repeat with the same settings: the seed is %d", s.Seed)
	}
	repeat := fmt.Sprintf("repeat with: verify theory --only %s --seed %d", c.ID, s.Seed)
	if s.Cases != 0 {
		repeat += fmt.Sprintf(" --cases %d", s.Cases)
	}
	if pr.pass.Tolerance != c.Tolerance {
		repeat += fmt.Sprintf(" --tolerance %s=%g", c.ID, pr.pass.Tolerance)
	}
	return repeat
}
