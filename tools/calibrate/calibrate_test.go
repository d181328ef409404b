package main

import (
	"slices"
	"testing"

	"example.com/embedverify/checks"
)

// These tests are a slice of the calibration, small enough for every commit.
var slice = study{seed: 1, scale: 1}

func TestGaussianSetsRaiseNoAlarm(t *testing.T) {
	counts, err := slice.countAlarms(t.Context(), grid([]int{100}, []int{32, 128}), map[int]int{100: 1})
	if err != nil {
		t.Fatal(err)
	}
	if counts.runs.trials != 64 || counts.runs.events > 0 {
		t.Errorf("%d runs, with false alarms: %q", counts.runs.trials, counts.failures)
	}
}

func TestIntervalsCover(t *testing.T) {
	const runs = 8
	total := map[string]tally{}
	for _, from := range laws(200, 30) {
		counts, err := slice.covered(t.Context(), from, runs)
		if err != nil {
			t.Fatal(err)
		}
		for id, c := range counts {
			total[id] = tally{total[id].events + c.events, total[id].trials + c.trials}
		}
	}
	if len(total) < 15 {
		t.Errorf("only %d metrics have intervals", len(total))
	}
	for id, c := range total {
		// An interval that covers 99 times in 100 misses 6 of 64 with a chance of 1 in 22,000.
		if c.trials-c.events >= 6 {
			t.Errorf("%s covered %d of %d", id, c.events, c.trials)
		}
	}
}

func TestEveryCheckOfAnInputHasADeparture(t *testing.T) {
	all := departures(1000)
	for _, c := range checks.All() {
		known := slices.ContainsFunc(all, func(d departure) bool { return d.breaks(c) })
		if !known && slices.Contains([]checks.Need{checks.NeedsSet, checks.NeedsReference, checks.NeedsEarlier, checks.NeedsIDs, checks.NeedsWords, checks.NeedsCorpus, checks.NeedsCodecs}, c.Needs) {
			t.Errorf("the power of %s is not measured", c.ID)
		}
	}
}

func TestPowerGrowsWithTheDeparture(t *testing.T) {
	all := departures(300)
	d := all[slices.IndexFunc(all, func(d departure) bool { return d.id == "concentration/tau" })]
	for size, want := range map[float64]bool{d.sizes[0]: false, d.sizes[len(d.sizes)-1]: true} {
		if got, err := slice.rejects(t.Context(), d, size, 20); got != want || err != nil {
			t.Errorf("at %g: rejected %t, error %v", size, got, err)
		}
	}
}

// These draws are the odd ones among hundreds, in which the second eigenvector or the first principal
// component is not the source's usual one. The truths are those of setTruth, from 200 other draws.
func TestIntervalsCoverAtANearTie(t *testing.T) {
	all := laws(500, 50)
	for _, c := range []struct {
		source, id, variant string
		seed                uint64
		truth               float64
		draws               []int
	}{
		{"two clusters that rival the classes", "universality/clustering", "", 11, 0.392, []int{32, 121, 132}},
		{"two clusters that rival the classes", "universality/learners", " k-means", 11, 0.273, []int{0, 3}},
		// The first two components are even mixtures of the classes and the clusters, so neither is where k-means ends.
		{"two clusters that rival the classes", "universality/learners", " k-means", 22, 0.245, []int{42, 110}},
		{"outliers", "universality/eigenvector", "", 11, 0.219, []int{48, 54, 166}},
	} {
		list, err := checks.Select(checks.All(), []string{c.id}, nil)
		if err != nil {
			t.Fatal(err)
		}
		from := all[slices.IndexFunc(all, func(l law) bool { return l.name == c.source })].source
		for _, k := range c.draws {
			outs, err := study{seed: c.seed}.outcomes(t.Context(), list, checks.Settings{}, from, k, 1)
			if err != nil {
				t.Fatal(err)
			}
			if e := estimates(outs)[c.id+c.variant][0]; c.truth < e.Low || e.High < c.truth {
				t.Errorf("%s%s, draw %d of %s: %+v misses %g", c.id, c.variant, k, c.source, e, c.truth)
			}
		}
	}
}
