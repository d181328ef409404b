package prove

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync/atomic"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/parallel"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/internal/stats/seed"
)

// A proof is a claim, and what has come of its cases so far.
type proof[C any] struct {
	Claim[C]
	pass   *check.Pass
	dealer dealer[C]
	// cases holds the origin of every case tried, and met counts those that met the premise.
	cases []origin
	met   int
	// first is the first case, and varied is set once another differs from it.
	first  C
	varied bool
	// taken counts the cases' random numbers and entries, until they have set the Count.
	taken atomic.Int64
	// tallies holds the claim's own figures, and then each wrong formula's.
	tallies []*tally
}

func (c Claim[C]) prove(ctx context.Context, p *check.Pass) (controlled bool, err error) {
	if c.Cases == nil || c.Try == nil || c.Count < 0 {
		return false, fmt.Errorf("claim %q needs Cases, Try and a Count that is not negative", c.Name)
	}
	pr := &proof[C]{Claim: c, pass: p, tallies: []*tally{{tolerance: p.Tolerance}}}
	pr.dealer = dealer[C]{cases: c.Cases, seed: func(i int) uint64 { return seed.Derive(p.Settings.Seed, pr.stream(), i) }}
	least := cmp.Or(p.Settings.Cases, c.Count, firstCount)
	if c.Control {
		least = 1
	}
	for want := least; want > pr.met; want = pr.wanted(least) {
		if err := pr.gather(ctx, want); err != nil {
			return false, fmt.Errorf("%s: %w", c.Name, err)
		}
		if pr.Count == 0 {
			pr.Count = affordable(len(pr.cases), int(pr.taken.Load()))
		}
		if pr.met < want {
			break
		}
	}
	return slices.ContainsFunc(pr.tallies, pr.isControl), pr.report(ctx, least)
}

// wanted returns how many cases there should be after the next round, which is
// no more than now if every result is settled or has had its share. A pooled
// claim goes on until it passes, or fails beyond what Chance explains.
func (pr *proof[C]) wanted(least int) (want int) {
	if !pr.Control {
		want = cmp.Or(pr.pass.Settings.Cases, pr.Count)
	}
	for _, t := range pr.tallies {
		e, control := t.error(miss), pr.isControl(t)
		switch {
		case !control && t.error(Chance).Low > t.tolerance:
			return 0
		case control && e.Low > t.tolerance && stats.Finite(e.High):
		case !control && e.High <= t.tolerance && !slices.ContainsFunc(t.series, (*series).uneven):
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
	const batch = 256
	for limit := 40 + 10*max(want, cmp.Or(pr.Count, firstCount)); pr.met < want && len(pr.cases) < limit; {
		first := len(pr.cases)
		dealt, err := pr.dealer.deal(min(want-pr.met, limit-first, batch))
		if err != nil {
			return err
		}
		if first == 0 {
			pr.first = dealt[0].value
		}
		values := make([]C, len(dealt))
		for i, c := range dealt {
			values[i], pr.cases = c.value, append(pr.cases, c.origin)
			pr.varied = pr.varied || !reflect.DeepEqual(c.value, pr.first)
			pr.taken.Add(int64(c.entries))
		}
		figures, err := pr.judge(ctx, values, first)
		if err != nil {
			return err
		}
		for i, own := range figures {
			pr.record(own, first+i, dealt[i].profile)
		}
	}
	return nil
}

func (pr *proof[C]) record(figures []Figure, from int, of profile) {
	if len(figures) > 0 {
		pr.met++
	}
	for _, f := range figures {
		at := slices.IndexFunc(pr.tallies, func(t *tally) bool { return t.control == f.control })
		if at < 0 {
			at, pr.tallies = len(pr.tallies), append(pr.tallies, &tally{control: f.control, tolerance: pr.pass.Tolerance})
		}
		pr.tallies[at].add(f, from, of)
	}
}

func (pr *proof[C]) stream() string { return pr.pass.Check().ID + "/" + pr.Name }

// judge returns the figures of each case. Their streams are numbered from first.
func (pr *proof[C]) judge(ctx context.Context, cases []C, first int) ([][]Figure, error) {
	figures := make([][]Figure, len(cases))
	err := parallel.For(ctx, len(cases), func(_, i int) (err error) {
		rng := seed.Rand(pr.pass.Settings.Seed, pr.stream()+"/data", first+i)
		if pr.Count == 0 {
			m := &meter{source: rng}
			rng = rand.New(m)
			defer func() { pr.taken.Add(int64(m.taken)) }()
		}
		figures[i], err = pr.Try(ctx, cases[i], rng)
		if err = cmp.Or(err, pr.validate(figures[i])); err != nil {
			return fmt.Errorf("case %+v: %w", cases[i], err)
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
