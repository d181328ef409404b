package checks_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/stats/seed"
)

// withCopies returns count noisy copies of each row, and the original of each as its group.
func withCopies(set *generators.Set, count int, noise float64) (copies *generators.Set, groups []string) {
	n, p := set.X.Dims()
	rng, x := seed.Rand(1, "copies"), mat.NewDense(count*n, p, nil)
	x.Apply(func(i, j int, _ float64) float64 { return set.X.At(i%n, j) + noise*rng.NormFloat64() }, x)
	for i := range count * n {
		groups = append(groups, fmt.Sprint(i%n))
	}
	return &generators.Set{X: x, Labels: slices.Repeat(set.Labels, count)}, groups
}

func TestNearCopiesInflateNeitherAccuracyNorItsPrecision(t *testing.T) {
	originals := mixtureSet(generators.PaperMixture(150, 100, 1))(t, 1)
	want := checkSet(t, originals, checks.Settings{}, "lssvm/accuracy").measures["accuracy"]
	found, names := withCopies(originals, 4, 0.1)
	given := &generators.Set{X: found.X, Labels: found.Labels, Groups: names}
	for note, set := range map[string]*generators.Set{"150 groups of near-copies": found, "150 given groups": given} {
		got := checkSet(t, set, checks.Settings{}, "lssvm/accuracy").measures["accuracy"]
		// Exact copies would give the originals' classifier. The noise moves a few rows over the threshold.
		// Groups that were only found may also be topics, so their interval reaches up to the ungrouped accuracy.
		high := *want.High
		if set == found {
			high = 1
		}
		if gap := max(math.Abs(*got.Low-*want.Low), math.Abs(got.Value-want.Value), math.Abs(*got.High-high)); gap > 0.025 || !strings.Contains(got.Note, note) {
			t.Errorf("got [%.3f, %.3f] and %q; the originals give [%.3f, %.3f]", *got.Low, *got.High, got.Note, *want.Low, *want.High)
		}
		plain := checkSet(t, set, checks.Settings{Ungrouped: true}, "lssvm/accuracy").measures["accuracy"]
		if *plain.Low < *want.High || plain.Note != "" || !strings.Contains(got.Note, fmt.Sprintf("%.1f%%", 100*plain.Value)) {
			t.Errorf("ungrouped, the accuracy is %.3f, with the note %q; grouped, the note is %q", plain.Value, plain.Note, got.Note)
		}
	}
}

func TestCopiesAreNoEvidenceForTheTheory(t *testing.T) {
	list, err := checks.Select(checks.All(), []string{"concentration/*", "universality/*", "lssvm/*"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	run := func(set *generators.Set) *checks.Outcome {
		out, err := checks.Run(t.Context(), list, checks.Settings{Twins: 5}, checks.Input{Set: set})
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	originals := mixtureSet(generators.PaperMixture(60, 50, 1.2))(t, 1)
	for noise, count := range map[float64]int{0: 5, 0.01: 25, 0.2: 5} {
		copies, _ := withCopies(originals, count, noise)
		firsts, _ := withCopies(originals, 1, noise)
		got, want := run(copies).Results, run(firsts).Results
		for k, r := range want {
			if r.Error != nil && (got[k].Verdict != r.Verdict || got[k].Rows != r.Rows || math.Abs(*got[k].High-*r.High) > 1e-6) {
				t.Errorf("noise %g, %s: %s on %d rows, and without the copies %s on %d", noise, r.ID, got[k].Verdict, got[k].Rows, r.Verdict, r.Rows)
			}
		}
	}
	// In few dimensions rows are near each other by chance, and thinning them would bend their law.
	for _, dims := range []int{2, 4, 6, 9} {
		if r := run(mixtureSet(generators.PaperMixture(300, dims, 1))(t, 1)).Results[0]; r.Rows != 300 {
			t.Errorf("in %d dimensions, %s took %d of 300 independent rows", dims, r.ID, r.Rows)
		}
	}
}

// Thirty topics of ten rows, whose labels have nothing to do with where they lie: new rows
// of the same topics are all classified, and those of new topics are guessed.
func TestTopicsAreNotCopiesAndTheIntervalSpansBothReadings(t *testing.T) {
	topics, names := withCopies(mixtureSet(generators.PaperMixture(30, 64, 0))(t, 1), 10, 0.6)
	list, err := checks.Select(checks.All(), []string{"lssvm/accuracy", "health/near-copies"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, groups := range [][]string{nil, names} {
		topics.Groups = groups
		out, err := checks.Run(t.Context(), list, checks.Settings{}, checks.Input{Set: topics})
		if err != nil {
			t.Fatal(err)
		}
		forecast, err := checks.Predict(t.Context(), checks.Settings{Twins: 3}, topics, checks.Grid{TrainSizes: []int{300}, Gammas: []float64{1000}})
		if err != nil {
			t.Fatal(err)
		}
		for id, out := range map[string]*checks.Outcome{"accuracy": out, "predict/accuracy": forecast} {
			m := out.Measures[slices.IndexFunc(out.Measures, func(m checks.Measure) bool { return m.ID == id })]
			asks := strings.Contains(strings.Join(out.Warnings, "\n"), "say which rows belong together")
			if found := groups == nil; asks != found || (m.Value > 0.95) != found || *m.Low > 0.65 {
				t.Errorf("%s with %d rows in given groups: %.3f in [%.3f, %.3f], and the warnings %q", id, len(groups), m.Value, *m.Low, *m.High, out.Warnings)
			}
		}
		if r := out.Results[0]; r.Verdict != checks.Passed || *r.Error > 0.05 {
			t.Errorf("%s: %s at %.3f", r.ID, r.Verdict, *r.Error)
		}
	}
}

// A tight class and a chain of neighbours both look like groups, and leaving either out would ruin a sound accuracy.
func TestNoClassIsTakenForNearCopies(t *testing.T) {
	tight := generators.Mixture{Dims: 30}
	for c := range 30 {
		mean := make([]float64, 30)
		mean[c] = 15
		tight.Classes = append(tight.Classes, generators.Class{Rows: 20, Mean: mean})
	}
	for _, m := range []generators.Mixture{tight, generators.PaperMixture(600, 1, 1), generators.PaperMixture(600, 2, 3), generators.PaperMixture(600, 4, 1)} {
		set := mixtureSet(m)(t, 1)
		got := checkSet(t, set, checks.Settings{}, "lssvm/accuracy").measures["accuracy"]
		want := checkSet(t, set, checks.Settings{Ungrouped: true}, "lssvm/accuracy").measures["accuracy"]
		if math.Abs(got.Value-want.Value) > 0.015 {
			t.Errorf("%d classes in %d dimensions: %.3f, and ungrouped %.3f; %s", len(m.Classes), m.Dims, got.Value, want.Value, got.Note)
		}
	}
}

func TestGroupsThatSwallowClassesAreNamed(t *testing.T) {
	set := mixtureSet(generators.PaperMixture(200, 20, 3))(t, 1)
	list, err := checks.Select(checks.All(), []string{"*/accuracy"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	run := func(group func(label string) string) *checks.Outcome {
		set.Groups = nil
		for _, label := range set.Labels {
			set.Groups = append(set.Groups, group(label))
		}
		out, err := checks.Run(t.Context(), list, checks.Settings{}, checks.Input{Set: set, Reference: set})
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	for _, group := range []func(string) string{func(label string) string { return label }, func(string) string { return "all" }} {
		results := run(group).Results
		if len(results) != 2 || slices.ContainsFunc(results, func(r checks.Result) bool {
			return r.Verdict != checks.Skipped || !r.Required || !strings.Contains(r.Note, "--groups")
		}) {
			t.Errorf("got %+v", results)
		}
	}
	out := run(func(label string) string { return strings.Trim(label, "0") })
	if warnings := strings.Join(out.Warnings, "\n"); !strings.Contains(warnings, `1 of 2 classes, such as "1"`) {
		t.Errorf("the warnings are %q", warnings)
	}
}

// The new vectors keep each item's copies together, and know nothing of its class.
func TestNearCopiesDoNotHideALossOfAccuracy(t *testing.T) {
	before, _ := withCopies(mixtureSet(generators.PaperMixture(100, 200, 3))(t, 1), 4, 0.1)
	after, _ := withCopies(mixtureSet(generators.PaperMixture(100, 200, 0))(t, 2), 4, 0.1)
	list, err := checks.Select(checks.All(), []string{"drift/accuracy"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for ungrouped, want := range map[bool]checks.Verdict{false: checks.Failed, true: checks.Passed} {
		out, err := checks.Run(t.Context(), list, checks.Settings{Ungrouped: ungrouped}, checks.Input{Set: after, Reference: before})
		if err != nil {
			t.Fatal(err)
		}
		if r := out.Results[0]; r.Verdict != want || ungrouped != (len(out.Warnings) == 0) {
			t.Errorf("ungrouped %t: %s at %.3f, with the warnings %q", ungrouped, r.Verdict, *r.Error, out.Warnings)
		}
	}
}
