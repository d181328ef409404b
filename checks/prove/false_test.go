package prove_test

import (
	"context"
	"flag"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg"
)

var seeds = flag.Uint64("prove.seeds", 100, "on how many seeds the false claims must fail, and the true ones pass")

type shape struct{ N, P int }

// marchenkoPastur claims that the eigenvalues of ZZᵀ/p have the second moment 1 + ratio(n, p).
// With p/n for n/p, it is too high for one half of the cases and too low for the other.
func marchenkoPastur(ratio func(n, p float64) float64) prove.Provable {
	sizes := rapid.SampledFrom([]int{40, 56, 80})
	return prove.Claim[shape]{
		Name: "second moment", Count: 16,
		Cases: rapid.Custom(func(t *rapid.T) shape { return shape{sizes.Draw(t, "n"), sizes.Draw(t, "p")} }),
		Try: func(_ context.Context, c shape, rng *rand.Rand) ([]prove.Figure, error) {
			z, n := generators.GaussianVectors(rng, c.N, c.P), float64(c.N)
			moment := math.Pow(mat.Norm(linalg.Mul(z, z.T()), 2), 2) / n
			return []prove.Figure{prove.Near("the second moment", moment, 1+ratio(n, float64(c.P)), 0.2).Pooled()}, nil
		},
	}
}

type projection struct {
	K       int
	Epsilon float64
}

// johnsonLindenstrauss claims that a squared norm grows by more than ε in k
// dimensions with a chance under exp(−k(ε²/4 − cubic·ε³)). Without the cubic term
// that is false on 8% of the range, where k and ε are both large, and rapid seldom draws those.
func johnsonLindenstrauss(cubic float64, count int) prove.Provable {
	return prove.Claim[projection]{
		Name: "tail", Count: count,
		Cases: rapid.Custom(func(t *rapid.T) projection {
			return projection{rapid.IntRange(1, 70).Draw(t, "k"), rapid.Float64Range(0.01, 0.9).Draw(t, "ε")}
		}),
		Try: func(_ context.Context, c projection, _ *rand.Rand) ([]prove.Figure, error) {
			k, e := float64(c.K), c.Epsilon
			return []prove.Figure{prove.Below("the tail", distuv.ChiSquared{K: k}.Survival(k*(1+e)), math.Exp(-k*e*e*(0.25-cubic*e)))}, nil
		},
	}
}

// tilted has an error that grows with n from −tilt to tilt allowances, under noise of one allowance.
func tilted(tilt float64) prove.Provable {
	return prove.Claim[int]{
		Name: "tilted", Cases: rapid.SampledFrom([]int{-1, 1, 0}), Count: 128,
		Try: func(_ context.Context, n int, rng *rand.Rand) ([]prove.Figure, error) {
			return []prove.Figure{prove.Near("x", tilt*float64(n)+rng.NormFloat64(), 0, 1).Pooled()}, nil
		},
	}
}

// coin is far from normal, so that a few tosses often agree.
var coin = prove.Claim[shape]{
	Name: "coin", Count: 128,
	Cases: rapid.Custom(func(t *rapid.T) shape {
		return shape{rapid.IntRange(0, 99).Draw(t, "n"), rapid.IntRange(0, 99).Draw(t, "p")}
	}),
	Try: func(_ context.Context, _ shape, rng *rand.Rand) ([]prove.Figure, error) {
		return []prove.Figure{prove.Near("heads", float64(rng.IntN(2)), 0.5, 0.2).Pooled()}, nil
	},
}

func TestFalseClaimsFailOnEverySeed(t *testing.T) {
	const classic = 4 // the claims after these get a fifth of the seeds
	for i, c := range []struct {
		name    string
		claim   prove.Provable
		verdict check.Verdict
		note    string
	}{
		{"Marchenko–Pastur", marchenkoPastur(func(n, p float64) float64 { return n / p }), check.Passed, "would detect"},
		{"its ratio upside down", marchenkoPastur(func(n, p float64) float64 { return p / n }), check.Failed, `^(counterexample \{N:\d+ P:\d+\}|on average)`},
		{"Johnson–Lindenstrauss", johnsonLindenstrauss(1.0/6, 0), check.Passed, "^1024 cases"},
		{"no cubic term", johnsonLindenstrauss(0, 0), check.Failed, `^counterexample \{K:\d+ Epsilon:[\d.]+\}`},
		{"no cubic term, on few cases", johnsonLindenstrauss(0, 16), check.Failed, "^counterexample"},
		{"errors within the allowance", tilted(0.7), check.Passed, "would detect"},
		{"errors that cancel", tilted(2), check.Failed, `^counterexample -?1:`},
		{"a coin", coin, check.Passed, "would detect"},
	} {
		note, count := regexp.MustCompile(c.note), *seeds
		if i >= classic {
			count /= 5
		}
		for seed := range count {
			if r := result(t, check.Settings{Seed: seed + 1}, c.claim); r.Verdict != c.verdict || !note.MatchString(r.Note) {
				t.Errorf("%s, seed %d: %s: %s", c.name, seed+1, r.Verdict, r.Note)
			}
		}
	}
}

func TestAFailingPartIsNamed(t *testing.T) {
	type kind struct {
		Family string
		Size   int
	}
	r := result(t, check.Settings{}, prove.Claim[kind]{
		Count: 256, Shrinks: 1,
		Cases: rapid.Custom(func(t *rapid.T) kind {
			return kind{rapid.SampledFrom([]string{"a", "b"}).Draw(t, "family"), rapid.IntRange(1, 2).Draw(t, "size")}
		}),
		Try: func(_ context.Context, c kind, rng *rand.Rand) ([]prove.Figure, error) {
			bias := map[kind]float64{{"b", 2}: 2}[c]
			return []prove.Figure{prove.Near("x", bias+rng.NormFloat64()/10, 0, 1).Pooled()}, nil
		},
	})
	if r.Verdict != check.Failed || !strings.Contains(r.Note, "cases with Family") || !strings.Contains(r.Note, "and Size = 2, x is") {
		t.Errorf("%s: %s", r.Verdict, r.Note)
	}
}

func TestCheapClaimsGetMoreCases(t *testing.T) {
	for numbers, want := range map[int]string{0: "1024 cases", 100_000: "128 cases", 1_000_000: "32 cases"} {
		r := result(t, check.Settings{}, prove.Claim[int]{
			Cases: rapid.Just(numbers),
			Try: func(_ context.Context, n int, rng *rand.Rand) ([]prove.Figure, error) {
				for range n {
					rng.Uint64()
				}
				return []prove.Figure{prove.Below("x", 0, 1)}, nil
			},
		})
		if !strings.HasPrefix(r.Note, want) {
			t.Errorf("%d numbers a case: %s", numbers, r.Note)
		}
	}
}

func TestATheoremWithNoControlGetsAWarning(t *testing.T) {
	wrong := control(numbers(1))
	wrong.Name = "wrong"
	for warnings, claims := range [][]prove.Provable{{numbers(1000), wrong}, {numbers(1000)}} {
		out, err := check.Run(t.Context(), []check.Check{prove.Theorem("toy/theorem", check.Doc{}, claims...)}, check.Settings{}, check.Input{Theorems: &check.Theorems{}})
		if err != nil || len(out.Warnings) != warnings {
			t.Errorf("got %v, %v; want %d warnings", out, err, warnings)
		}
	}
}
