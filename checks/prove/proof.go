package prove

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/parallel"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/internal/stats/seed"
)

// A proof is a claim, and what has come of its cases so far.
type proof[C any] struct {
	Claim[C]
	pass *check.Pass
	// cases holds every case drawn, and met counts those that met the premise.
	cases []C
	met   int
	// tallies holds the claim's own figures, and then each wrong formula's.
	tallies []*tally
}

func (c Claim[C]) prove(ctx context.Context, p *check.Pass) error {
	if c.Cases == nil || c.Try == nil || c.Count < 0 {
		return fmt.Errorf("claim %q needs Cases, Try and a Count that is not negative", c.Name)
	}
	c.Count = cmp.Or(c.Count, defaultCount)
	pr := &proof[C]{Claim: c, pass: p, tallies: []*tally{{}}}
	least := cmp.Or(p.Settings.Cases, c.Count)
	if c.Control {
		least = 1
	}
	for want := least; want > pr.met; want = pr.wanted(least) {
		if err := pr.gather(ctx, want); err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
		if pr.met < want {
			break
		}
	}
	return pr.report(ctx, least)
}

// wanted returns how many cases there should be after the next round, which is
// no more than now if every result is settled or has had its share. A pooled
// claim goes on until it passes, or fails beyond what Chance explains.
func (pr *proof[C]) wanted(least int) int {
	want, tolerance := 0, pr.pass.Tolerance
	for _, t := range pr.tallies {
		e, control := t.error(miss), pr.isControl(t)
		switch {
		case !control && t.error(Chance).Low > tolerance:
			return 0
		case control && e.Low > tolerance && stats.Finite(e.High), !control && e.High <= tolerance:
		case t.pooled():
			want = max(want, min(max(2*pr.met, pr.Count, leastPool), growth*max(least, pr.Count)))
		default:
			want = max(want, min(2*pr.met, pr.Count))
		}
	}
	return want
}

func (pr *proof[C]) isControl(t *tally) bool { return pr.Control || t.control != "" }

// gather judges cases until want have met the premise, or too many have missed it.
func (pr *proof[C]) gather(ctx context.Context, want int) error {
	for limit := 40 + 10*max(want, pr.Count); pr.met < want && len(pr.cases) < limit; {
		first := len(pr.cases)
		size := min(want-pr.met, limit-first, 1024)
		for i := range size {
			value, _, err := drawSeeded(pr.Cases, pr.caseSeed(first+i))
			if err != nil {
				return err
			}
			pr.cases = append(pr.cases, value)
		}
		figures, err := pr.judge(ctx, pr.cases[first:], first)
		if err != nil {
			return err
		}
		for i, own := range figures {
			pr.record(own, first+i)
		}
	}
	return nil
}

func (pr *proof[C]) record(figures []Figure, from int) {
	if len(figures) > 0 {
		pr.met++
	}
	for _, f := range figures {
		at := slices.IndexFunc(pr.tallies, func(t *tally) bool { return t.control == f.control })
		if at < 0 {
			at, pr.tallies = len(pr.tallies), append(pr.tallies, &tally{control: f.control})
		}
		pr.tallies[at].add(f, from)
	}
}

func (pr *proof[C]) stream() string { return pr.pass.Check().ID + "/" + pr.Name }

func (pr *proof[C]) caseSeed(i int) uint64 { return seed.Derive(pr.pass.Settings.Seed, pr.stream(), i) }

// judge returns the figures of each case. Their streams are numbered from first.
func (pr *proof[C]) judge(ctx context.Context, cases []C, first int) ([][]Figure, error) {
	figures := make([][]Figure, len(cases))
	err := parallel.For(ctx, len(cases), func(_, i int) (err error) {
		figures[i], err = pr.Try(ctx, cases[i], seed.Rand(pr.pass.Settings.Seed, pr.stream()+"/data", first+i))
		if err = cmp.Or(err, pr.validate(figures[i])); err != nil {
			return fmt.Errorf("case %v: %w", cases[i], err)
		}
		return nil
	})
	return figures, err
}

func (pr *proof[C]) validate(figures []Figure) error {
	if len(figures) == 0 && pr.Premise == "" {
		return errors.New("it gave no figure, and the claim has no premise")
	}
	for _, f := range figures {
		if !stats.Finite(f.used()) || !stats.Finite(f.allowance) || f.allowance < 0 {
			return fmt.Errorf("%s is %g against %g with an allowance of %g, which cannot be judged", f.name, f.measured, f.expected, f.allowance)
		}
	}
	return nil
}
