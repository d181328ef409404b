package checks

import (
	"context"
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// toyTheorem claims that every number up to 1,000 is at most limit.
func toyTheorem(limit float64) theorem[int] {
	return theorem[int]{
		name: "numbers", cases: rapid.IntRange(0, 1000), count: 50, shrinks: 100,
		try: func(_ context.Context, n int, _ *rand.Rand) (trial, error) {
			return trialBelow("the number", float64(n), limit), nil
		},
	}
}

func proveToy(ctx context.Context, s Settings, th theorem[int]) (Result, error) {
	c := Check{ID: "toy/theorem", Needs: NeedsNothing, Unit: Allowance, Tolerance: 1, Run: proveAll(th)}
	out, err := Run(ctx, []Check{c}, s, Input{Theorems: &Theorems{}})
	if err != nil {
		return Result{}, err
	}
	return out.Results[0], nil
}

func TestTheoremVerdicts(t *testing.T) {
	control := func(th theorem[int]) theorem[int] {
		th.control = true
		return th
	}
	given := func(premise func(int) bool) theorem[int] {
		th := toyTheorem(1)
		th.premise = "the premise"
		th.try = func(_ context.Context, n int, _ *rand.Rand) (trial, error) {
			return trial{vacuous: !premise(n)}, nil
		}
		return th
	}
	never := func(int) bool { return false }
	for _, c := range []struct {
		name    string
		theorem theorem[int]
		cases   int
		verdict Verdict
		note    string
	}{
		{"true", toyTheorem(1000), 0, Passed, "50 cases; closest: the number"},
		{"fewer cases", toyTheorem(1000), 3, Passed, "3 cases"},
		{"false", toyTheorem(36.5), 70, Failed, "counterexample 37: the number is 37 against 36.5; 70 cases; " +
			"repeat with: verify theory --only toy/theorem --seed 7 --cases 70"},
		{"control, whatever the cases", control(toyTheorem(36.5)), 1, Rejected, "counterexample 37:"},
		{"weak control", control(toyTheorem(1000)), 0, NotRejected, "repeat with"},
		{"premise met", given(func(n int) bool { return n%2 == 0 }), 0, Passed, "50 of "},
		{"premise never met", given(never), 0, Failed, "only 0 of 540 cases met the premise"},
		{"premise seldom met", given(func(n int) bool { return n == 1000 }), 0, Failed, "and 50 must"},
		{"vacuous control", control(given(never)), 0, NotRejected, "only 0 of"},
	} {
		r, err := proveToy(t.Context(), Settings{Seed: 7, Cases: c.cases}, c.theorem)
		if err != nil || r.Verdict != c.verdict || !strings.Contains(r.Note, c.note) {
			t.Errorf("%s: got %s %q, %v; want %s %q", c.name, r.Verdict, r.Note, err, c.verdict, c.note)
		}
	}
}

func TestTheoremThatBreaksIsNoCounterexample(t *testing.T) {
	for name, breaks := range map[string]func() (trial, error){
		"error": func() (trial, error) { return trial{}, errors.New("no") },
		"panic": func() (trial, error) { panic("no") },
		"NaN":   func() (trial, error) { return worstTrial(trial{used: 0.5}, trial{used: math.NaN()}), nil },
	} {
		// The first case is a counterexample, and the smaller ones break.
		th, calls := toyTheorem(1), 0
		th.control, th.cases = true, rapid.IntRange(0, 1<<30)
		th.try = func(context.Context, int, *rand.Rand) (trial, error) {
			if calls++; calls == 1 {
				return trial{used: 2}, nil
			}
			return breaks()
		}
		for _, when := range []string{"shrinking", "searching"} {
			if r, err := proveToy(t.Context(), Settings{}, th); err == nil || !strings.Contains(err.Error(), "broke") {
				t.Errorf("%s while %s: got %v, %v", name, when, r, err)
			}
		}
	}
}

func TestTheoremShrinkingIsCappedAndRestoresFlags(t *testing.T) {
	th, calls := toyTheorem(0.5), 0
	try := th.try
	th.control, th.shrinks, th.cases = true, 2, rapid.IntRange(1, 1<<30)
	th.try = func(ctx context.Context, n int, rng *rand.Rand) (trial, error) {
		calls++
		return try(ctx, n%1000*(n%7), rng)
	}
	before := flag.Lookup("rapid.seed").Value.String()
	r, err := proveToy(t.Context(), Settings{}, th)
	if err != nil || r.Verdict != Rejected || calls > 5 {
		t.Errorf("got %s, %v after %d calls", r.Verdict, err, calls)
	}
	if after := flag.Lookup("rapid.seed").Value.String(); after != before {
		t.Errorf("rapid.seed was %s, and is now %s", before, after)
	}
}

func TestTheoremDependsOnTheSeedAlone(t *testing.T) {
	th := toyTheorem(1)
	th.try = func(_ context.Context, n int, rng *rand.Rand) (trial, error) {
		return trialBelow("noise", float64(n)*rng.Float64(), 20), nil
	}
	run := func(seed uint64, processors int) Result {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(processors))
		r, err := proveToy(t.Context(), Settings{Seed: seed}, th)
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	if diff := cmp.Diff(run(1, 1), run(1, 4)); diff != "" {
		t.Error(diff)
	}
	if *run(1, 1).Error == *run(2, 1).Error {
		t.Error("seeds 1 and 2 gave the same worst case")
	}
}
