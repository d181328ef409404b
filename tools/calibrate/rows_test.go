package main

import (
	"testing"

	"pgregory.net/rapid"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// holds asks that the row gate make no mistake about any night of a generator, on any sound corpus.
func holds(t *testing.T, fewestRows int, nights func(*generators.Set) *rapid.Generator[*generators.Night]) {
	t.Helper()
	rapid.Check(t, func(rt *rapid.T) {
		corpora := soundCorpora(rapid.IntRange(fewestRows, 600).Draw(rt, "rows"), rapid.IntRange(nightDims, 100).Draw(rt, "dims"))
		rng := seed.Rand(rapid.Uint64().Draw(rt, "seed"), "corpus")
		from := corpora[rng.IntN(len(corpora))]
		in, err := from.draw(rng)
		if err != nil {
			rt.Fatal(err)
		}
		night := nights(in.Set).Draw(rt, "night")
		m, err := judge(t.Context(), night, rapid.Bool().Draw(rt, "reference"), beyondRows)
		if mistake := m.mistake(night); err != nil || mistake != "" {
			rt.Fatalf("%s, %s: %s (error %v)", from.name, night.What, mistake, err)
		}
	})
}

func TestAnyFaultIsStoppedAndNamed(t *testing.T) { holds(t, nightRows, generators.FaultyNights) }

func TestNoOrdinaryNightIsStopped(t *testing.T) { holds(t, 20, generators.OrdinaryNights) }

func TestEachHarmlessChangePassesAtItsLargest(t *testing.T) {
	rng := seed.Rand(1, "harmless")
	in, err := soundCorpora(nightRows, nightDims)[0].draw(rng)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range generators.HarmlessChanges() {
		night, err := c.Apply(rng, in.Set, c.Most)
		if err != nil {
			t.Fatal(err)
		}
		m, err := judge(t.Context(), night, true, beyondRows)
		if mistake := m.mistake(night); err != nil || mistake != "" {
			t.Errorf("%s: %s (error %v)", c.Name, mistake, err)
		}
	}
}

func TestTheStudyOfFaultsTellsSizesApart(t *testing.T) {
	for _, c := range generators.Faults() {
		if stops, names, err := slice.catches(t.Context(), c, c.Least, 1); !stops || !names || err != nil {
			t.Errorf("%s at its limit: stopped %t, named %t, error %v", c.Name, stops, names, err)
		}
		if c.Name != "slightly-off" {
			continue
		}
		if stops, _, err := slice.catches(t.Context(), c, 1e-5, 1); stops || err != nil {
			t.Errorf("%s within rounding: stopped %t, error %v", c.Name, stops, err)
		}
	}
}
