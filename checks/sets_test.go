package checks_test

import (
	"math/rand/v2"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/generators/vecfile"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/internal/testenv"
)

// A setMaker returns a set, which is a new sample for each seed if it is generated.
type setMaker func(t testing.TB, seed uint64) *generators.Set

// mixtureSet samples a mixture, and then lets each edit change each row.
func mixtureSet(m generators.Mixture, edits ...func(rng *rand.Rand, i int, row []float64)) setMaker {
	return func(t testing.TB, s uint64) *generators.Set {
		rng := seed.Rand(s, "test set")
		set, err := m.Sample(rng)
		if err != nil {
			t.Fatal(err)
		}
		x := mat.DenseCopyOf(set.X)
		for i := range set.Labels {
			for _, edit := range edits {
				edit(rng, i, x.RawRowView(i))
			}
		}
		set.X = x
		return set
	}
}

func everyTwentiethShifted(column int, by float64) func(*rand.Rand, int, []float64) {
	return func(_ *rand.Rand, i int, row []float64) {
		if i%20 == 0 {
			row[column] += by
		}
	}
}

// publicSet loads one of the real sets, with the labels beside it.
func publicSet(name string) setMaker {
	return func(t testing.TB, s uint64) *generators.Set {
		path := testenv.Data(t, "sets", name)
		set, err := vecfile.Load(t.Context(), vecfile.Options{Seed: s, Labels: []string{filepath.Join(filepath.Dir(path), "labels.npy")}}, path)
		if err != nil {
			t.Fatal(err)
		}
		return set
	}
}

// A setOutcome holds what the checks found in one set, by id and case.
type setOutcome struct {
	results  map[string]checks.Result
	measures map[string]checks.Measure
}

func checkSet(t testing.TB, set *generators.Set, s checks.Settings, only ...string) setOutcome {
	t.Helper()
	list, err := checks.Select(checks.All(), only, nil)
	if err != nil {
		t.Fatal(err)
	}
	out, err := checks.Run(t.Context(), list, s, checks.Input{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	o := setOutcome{map[string]checks.Result{}, map[string]checks.Measure{}}
	for _, r := range out.Results {
		o.results[display.Join(" ", r.ID, r.Case)] = r
	}
	for _, m := range out.Measures {
		o.measures[m.ID] = m
	}
	return o
}
