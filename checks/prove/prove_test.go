package prove_test

import (
	"context"
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
)

// numbers claims that every number up to 1,000 is at most limit.
func numbers(limit float64) prove.Claim[int] {
	return prove.Claim[int]{
		Name: "numbers", Cases: rapid.IntRange(0, 1000), Count: 50, Shrinks: 100,
		Try: func(_ context.Context, n int, _ *rand.Rand) ([]prove.Figure, error) {
			return []prove.Figure{prove.Below("the number", float64(n), limit)}, nil
		},
	}
}

// noisy measures n, with noise of 10%, and claims to 2.4% that it is factor·n.
func noisy(factor float64) prove.Claim[int] {
	return prove.Claim[int]{
		Name: "noisy", Cases: rapid.IntRange(3, 1000), Count: 200,
		Try: func(_ context.Context, n int, rng *rand.Rand) ([]prove.Figure, error) {
			x := float64(n)
			return []prove.Figure{prove.Ratio("the mean", x*(1+rng.NormFloat64()/10), factor*x, 0.024).Pooled()}, nil
		},
	}
}

func run(ctx context.Context, s check.Settings, claims ...prove.Provable) ([]check.Result, error) {
	out, err := check.Run(ctx, []check.Check{prove.Theorem("toy/theorem", check.Doc{}, claims...)}, s, check.Input{Theorems: &check.Theorems{}})
	if err != nil {
		return nil, err
	}
	return out.Results, nil
}

func result(t *testing.T, s check.Settings, c prove.Provable) check.Result {
	t.Helper()
	results, err := run(t.Context(), s, c)
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

func control(c prove.Claim[int]) prove.Claim[int] {
	c.Control = true
	return c
}

func TestVerdicts(t *testing.T) {
	given := func(premise func(int) bool) prove.Claim[int] {
		c := numbers(1000)
		try := c.Try
		c.Premise = "the premise"
		c.Try = func(ctx context.Context, n int, rng *rand.Rand) ([]prove.Figure, error) {
			if !premise(n) {
				return nil, nil
			}
			return try(ctx, n, rng)
		}
		return c
	}
	never := func(int) bool { return false }
	fewer := noisy(1)
	fewer.Count = 1
	for _, c := range []struct {
		name    string
		claim   prove.Claim[int]
		cases   int
		verdict check.Verdict
		note    string
	}{
		{"true", numbers(1000), 0, check.Passed, "under the bound on the number"},
		{"fewer cases", numbers(1000), 3, check.Passed, "3 cases"},
		{"false", numbers(36.5), 70, check.Failed, "counterexample 37: the number is 37 against 36.5; 70 cases; repeat with the same settings: the seed is 7"},
		{"control, whatever the cases", control(numbers(36.5)), 1, check.Rejected, "counterexample 37:"},
		{"weak control", control(numbers(1000)), 0, check.NotRejected, "50 cases"},
		{"premise met", given(func(n int) bool { return n%2 == 0 }), 0, check.Passed, "50 of "},
		{"premise never met", given(never), 0, check.Failed, "only 0 of 540 cases met the premise"},
		{"premise seldom met", given(func(n int) bool { return n == 1000 }), 0, check.Failed, "and 50 must"},
		{"vacuous control", control(given(never)), 0, check.NotRejected, "only 0 of"},
		{"pooled", noisy(1), 0, check.Passed, "in the mean (off by"},
		{"pooled, from one case", noisy(1), 1, check.Passed, "in the mean (off by"},
		{"pooled, too high", noisy(1.2), 0, check.Failed, "counterexample 3: the mean is"},
		{"pooled, too low", noisy(0.8), 0, check.Failed, "counterexample 3: the mean is"},
		{"pooled, too noisy", fewer, 0, check.Failed, "not settled by 64 cases: on average, the mean is"},
		{"pooled control", control(noisy(1.1)), 0, check.Rejected, "on average, the mean is"},
		{"weak pooled control", control(noisy(1)), 0, check.NotRejected, "12800 cases"},
	} {
		r := result(t, check.Settings{Seed: 7, Cases: c.cases}, c.claim)
		if r.Verdict != c.verdict || !strings.Contains(r.Note, c.note) {
			t.Errorf("%s: got %s %q; want %s %q", c.name, r.Verdict, r.Note, c.verdict, c.note)
		}
	}
}

// The noise of one case is four times the allowance.
func TestAPassRulesOutThePrintedError(t *testing.T) {
	for seed := range uint64(20) {
		s := check.Settings{Seed: seed + 1}
		r := result(t, s, noisy(1))
		match := regexp.MustCompile(`would detect ([\d.]+)%`).FindStringSubmatch(r.Note)
		if r.Verdict != check.Passed || match == nil || *r.Low == *r.High {
			t.Fatalf("seed %d: %s in [%g, %g]: %s", s.Seed, r.Verdict, *r.Low, *r.High, r.Note)
		}
		printed, _ := strconv.ParseFloat(match[1], 64)
		if math.Abs(100*r.Resolution-printed) > 0.05 {
			t.Errorf("seed %d: the resolution is %g, and the note has %g%%", s.Seed, r.Resolution, printed)
		}
		if printed > 5 {
			t.Errorf("seed %d: an allowance of 2.4%% detects only %g%%", s.Seed, printed)
		}
		for _, factor := range []float64{1 + printed/100, 1 - printed/100} {
			if r := result(t, s, noisy(factor)); r.Verdict != check.Failed {
				t.Errorf("seed %d, a formula %g times the truth: %s", s.Seed, factor, r.Verdict)
			}
		}
	}
}

func TestClimbCancelsABiasAndKeepsAnErrorOfEitherSign(t *testing.T) {
	for factor, want := range map[float64]check.Verdict{1: check.Passed, 1.002: check.Failed} {
		r := result(t, check.Settings{}, prove.Claim[float64]{
			Cases: rapid.Float64Range(10, 20),
			Try: func(_ context.Context, p float64, _ *rand.Rand) ([]prove.Figure, error) {
				at := func(p float64) prove.Figure {
					return prove.Ratio("p", p+math.Copysign(3, p), factor*p, 0.001).Pooled()
				}
				return []prove.Figure{prove.Climb(4, at(p), at(4*p)), prove.Climb(4, at(-p), at(-4*p))}, nil
			},
		})
		if r.Verdict != want {
			t.Errorf("factor %g: %s: %s", factor, r.Verdict, r.Note)
		}
	}
}

func TestWrongFormulasShareTheMeasurements(t *testing.T) {
	c := noisy(1)
	try := c.Try
	c.Try = func(ctx context.Context, n int, rng *rand.Rand) ([]prove.Figure, error) {
		f, err := try(ctx, n, rng)
		return append(f, f[0].Control("nothing", 0), f[0].Control("the truth", float64(n))), err
	}
	results, err := run(t.Context(), check.Settings{}, c)
	var got []string
	for _, r := range results {
		got = append(got, r.Case+": "+string(r.Verdict))
	}
	if want := []string{"noisy: pass", "nothing: rejected", "the truth: not-rejected"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestASliceShrinks(t *testing.T) {
	r := result(t, check.Settings{}, prove.Claim[[]int]{
		Cases: rapid.SliceOfN(rapid.IntRange(0, 100), 1, 20), Count: 50, Shrinks: 500,
		Try: func(_ context.Context, list []int, _ *rand.Rand) ([]prove.Figure, error) {
			return []prove.Figure{prove.Below("the largest", float64(slices.Max(list)), 20.5)}, nil
		},
	})
	if !strings.HasPrefix(r.Note, "counterexample [21]:") {
		t.Error(r.Note)
	}
}

func TestWhatBreaksIsNoCounterexample(t *testing.T) {
	for name, breaks := range map[string]func() ([]prove.Figure, error){
		"error":     func() ([]prove.Figure, error) { return nil, errors.New("no") },
		"panic":     func() ([]prove.Figure, error) { panic("no") },
		"no figure": func() ([]prove.Figure, error) { return nil, nil },
		"NaN":       func() ([]prove.Figure, error) { return []prove.Figure{prove.Below("x", math.NaN(), 1)}, nil },
		"no limit":  func() ([]prove.Figure, error) { return []prove.Figure{prove.Below("x", 1, math.Inf(1))}, nil },
		"negative":  func() ([]prove.Figure, error) { return []prove.Figure{prove.Below("x", 1, -1)}, nil },
	} {
		// The first case is a counterexample, and the later ones break.
		c, calls := control(numbers(1)), 0
		c.Cases = rapid.IntRange(0, 1<<30).Filter(func(n int) bool { return n > 1000 || calls > 0 })
		c.Try = func(context.Context, int, *rand.Rand) ([]prove.Figure, error) {
			if calls++; calls == 1 {
				return []prove.Figure{prove.Below("x", 2, 1)}, nil
			}
			return breaks()
		}
		for _, when := range []string{"shrinking", "searching"} {
			if r, err := run(t.Context(), check.Settings{}, c); err == nil || !strings.Contains(err.Error(), "broke") {
				t.Errorf("%s while %s: got %v, %v", name, when, r, err)
			}
		}
	}
	barren := numbers(1)
	barren.Cases = barren.Cases.Filter(func(int) bool { return false })
	for _, c := range []prove.Claim[int]{barren, {Name: "empty"}} {
		if r, err := run(t.Context(), check.Settings{}, c); err == nil {
			t.Errorf("%s: got %v", c.Name, r)
		}
	}
}

func TestShrinkingIsCapped(t *testing.T) {
	c, calls := control(numbers(0.5)), 0
	try := c.Try
	c.Shrinks, c.Cases = 2, rapid.IntRange(0, 1<<30).Filter(func(n int) bool { return n > 0 })
	c.Try = func(ctx context.Context, n int, rng *rand.Rand) ([]prove.Figure, error) {
		calls++
		return try(ctx, n, rng)
	}
	if r := result(t, check.Settings{}, c); r.Verdict != check.Rejected || calls > 3 {
		t.Errorf("got %s after %d calls", r.Verdict, calls)
	}
}

func TestResultDependsOnTheSeedAlone(t *testing.T) {
	at := func(seed uint64, processors int, checks string) check.Result {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(processors))
		for _, name := range []string{"rapid.checks", "rapid.seed"} {
			setting := flag.Lookup(name).Value
			defer func(before string) { _ = setting.Set(before) }(setting.String())
			_ = setting.Set(checks)
		}
		return result(t, check.Settings{Seed: seed}, noisy(1.2))
	}
	if diff := cmp.Diff(at(1, 1, "1"), at(1, 4, "500")); diff != "" {
		t.Error(diff)
	}
	if *at(1, 1, "1").Error == *at(2, 1, "1").Error {
		t.Error("seeds 1 and 2 gave the same error")
	}
}

func TestAUsersPropertyRunsAllItsCasesMeanwhile(t *testing.T) {
	count := func() (cases int) {
		rapid.Check(t, func(t *rapid.T) {
			rapid.Int().Draw(t, "n")
			cases++
		})
		return cases
	}
	want := count()
	// The property runs inside Try, so that it overlaps both the search and the shrinking.
	var lock sync.Mutex
	c := numbers(36.5)
	try := c.Try
	c.Try = func(ctx context.Context, n int, rng *rand.Rand) ([]prove.Figure, error) {
		lock.Lock()
		defer lock.Unlock()
		if got := count(); got != want {
			t.Errorf("the property ran %d cases, not %d", got, want)
		}
		return try(ctx, n, rng)
	}
	if r := result(t, check.Settings{}, c); r.Verdict != check.Failed {
		t.Error(r.Verdict)
	}
}
