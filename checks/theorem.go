package checks

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"pgregory.net/rapid"

	"example.com/embedverify/internal/parallel"
	"example.com/embedverify/internal/seed"
)

const (
	// theoremChance is how often noise alone may take one comparison past its
	// allowance. A default run makes about 1,000 comparisons, most of them against
	// bounds that are not tight, so it fails by chance less than once in 1,000.
	theoremChance = 1e-6
	// theoremSigmas is the number of standard errors that a normal figure exceeds that often.
	theoremSigmas = 4.9
)

// A theorem is a claim about cases that rapid draws, or a control for one. It
// yields one result, whose error is that of its worst case.
//
// A case C is a small value of sizes and parameters, which %v prints well.
// The data come from the stream that try is given, which stays the same while a
// counterexample shrinks.
type theorem[C comparable] struct {
	// name is the result's case: the generator, or the control.
	name string
	// control marks a wrong formula or a bad input. It stops at its first counterexample.
	control bool
	// cases draws the cases. A fixed input is rapid.Just, with a count of 1.
	cases *rapid.Generator[C]
	// count is how many cases are judged, unless the settings give another
	// number. For a control it is the most that are tried, whatever the settings.
	count int
	// premise, if the theorem has one, completes "12 of 20 cases met …". Cases
	// that miss it are replaced, and the theorem fails if too few meet it.
	premise string
	// shrinks is the most cases that are tried to shrink a counterexample (default 24).
	shrinks int
	// try judges one case. It is called from several goroutines.
	try func(context.Context, C, *rand.Rand) (trial, error)
}

// asControl makes a control of a theorem, with a short search for a smaller counterexample.
func asControl[C comparable](t theorem[C]) theorem[C] {
	t.control, t.shrinks = true, 6
	return t
}

// A trial is one comparison.
type trial struct {
	// what names the figure that was compared.
	what               string
	measured, expected float64
	// used is the share of its allowance that the figure took: over 1 fails.
	used float64
	// vacuous marks a case that missed the premise.
	vacuous bool
}

// trialNear is the claim that measured is within allowance of expected.
func trialNear(what string, measured, expected, allowance float64) trial {
	return trial{what: what, measured: measured, expected: expected, used: math.Abs(measured-expected) / allowance}
}

// trialBelow is the claim that measured does not exceed a positive bound.
func trialBelow(what string, measured, bound float64) trial {
	return trial{what: what, measured: measured, expected: bound, used: max(0, measured/bound)}
}

// worstTrial returns the comparison that used most of its allowance. One that
// is not a number counts as the worst, so that it cannot hide.
func worstTrial(trials ...trial) trial {
	return slices.MinFunc(trials, func(a, b trial) int { return cmp.Compare(-a.used, -b.used) })
}

// A provable is a theorem of any type of case.
type provable interface {
	prove(context.Context, *Pass) error
}

// proveAll returns the Run of a check that consists of theorems and their controls.
func proveAll(theorems ...provable) func(context.Context, *Pass) error {
	return func(ctx context.Context, p *Pass) error {
		for i, t := range theorems {
			p.progress(p.check.ID, i, len(theorems))
			if err := t.prove(ctx, p); err != nil {
				return err
			}
		}
		p.progress(p.check.ID, len(theorems), len(theorems))
		return nil
	}
}

// An attempt is a case and what came of it.
type attempt[C comparable] struct {
	seed  int // from which rapid drew the case
	value C
	trial
}

func (t theorem[C]) prove(ctx context.Context, p *Pass) error {
	want := t.count
	if !t.control {
		want = cmp.Or(p.Settings.Cases, t.count)
	}
	met, drawn, err := t.search(ctx, p, want)
	if err != nil {
		return err
	}
	note := fmt.Sprintf("%d cases", drawn)
	switch {
	case t.premise != "":
		note = fmt.Sprintf("%d of %d cases met %s", len(met), drawn, t.premise)
	case drawn == 1:
		note = "1 case"
	}
	repeat := fmt.Sprintf("repeat with: verify theory --only %s --seed %d", p.check.ID, p.Settings.Seed)
	if p.Settings.Cases != 0 {
		repeat += fmt.Sprintf(" --cases %d", p.Settings.Cases)
	}
	if p.Tolerance != p.check.Tolerance {
		repeat += fmt.Sprintf(" --tolerance %s=%g", p.check.ID, p.Tolerance)
	}

	var worst attempt[C]
	for i, a := range met {
		if i == 0 || a.used > worst.used {
			worst = a
		}
	}
	switch {
	case worst.used > p.Tolerance:
		small, err := t.shrink(ctx, p, worst)
		if err != nil {
			return err
		}
		counterexample := fmt.Sprintf("counterexample %v: %s is %.3g against %.3g", small.value, small.what, small.measured, small.expected)
		if t.control {
			note = counterexample
		} else {
			note = join("; ", counterexample, note)
		}
	case len(met) == 0 || len(met) < want && !t.control:
		r := p.result(t.name, decide(math.Inf(1), math.Inf(1), p.Tolerance, false))
		if t.control || p.Input.Control {
			r.Verdict = NotRejected
		}
		r.Note = fmt.Sprintf("only %s, and %d must; %s", note, want, repeat)
		p.add(r)
		return nil
	default:
		note += "; closest: " + worst.what
	}
	if (worst.used > p.Tolerance) != t.control {
		note = join("; ", note, repeat)
	}
	p.Report(Finding{
		Case: t.name, Control: t.control, Measured: &worst.measured, Expected: &worst.expected,
		Error: worst.used, Low: worst.used, High: worst.used, Note: note,
	})
	return nil
}

// search judges cases until want of them have met the premise, a control has
// been rejected, or 40 + 10·want have been drawn.
func (t theorem[C]) search(ctx context.Context, p *Pass, want int) (met []attempt[C], drawn int, err error) {
	for limit := 40 + 10*want; len(met) < want && drawn < limit; {
		size := min(want-len(met), limit-drawn, 1024)
		if t.control {
			size = 1
		}
		batch := make([]attempt[C], size)
		for i := range batch {
			// Odd and positive: to rapid, 0 asks for a seed from the clock.
			batch[i].seed = int(seed.Derive(p.Settings.Seed, p.check.ID+"/"+t.name, drawn+i)>>33) | 1
			batch[i].value = t.cases.Example(batch[i].seed)
		}
		if err := parallel.For(ctx, size, func(_, i int) error { return t.judge(ctx, p, &batch[i]) }); err != nil {
			return nil, 0, err
		}
		drawn += size
		met = append(met, slices.DeleteFunc(batch, func(a attempt[C]) bool { return a.vacuous })...)
		if t.control && len(met) > 0 && met[len(met)-1].used > p.Tolerance {
			break
		}
	}
	return met, drawn, nil
}

// judge fills in the trial of a.
func (t theorem[C]) judge(ctx context.Context, p *Pass, a *attempt[C]) (err error) {
	a.trial, err = t.try(ctx, a.value, seed.Rand(p.Settings.Seed, p.check.ID+"/"+t.name+"/data", a.seed))
	if err == nil && !a.vacuous && !finite(a.used) {
		err = fmt.Errorf("%s is %g against %g, which cannot be judged", a.what, a.measured, a.expected)
	}
	if err != nil {
		return fmt.Errorf("%s, case %v: %w", t.name, a.value, err)
	}
	return nil
}
