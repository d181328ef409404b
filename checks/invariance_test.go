package checks_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/internal/testenv"
)

// A change is something done to a set that should not matter.
type change struct {
	name string
	// redraws is set if the change gives the set other twins.
	redraws bool
	apply   func(rng *rand.Rand, x *mat.Dense, labels []string) error
}

func (c change) String() string { return c.name }

func entrywise(name string, redraws bool, f func(float64) float64) change {
	return change{name, redraws, func(_ *rand.Rand, x *mat.Dense, _ []string) error {
		x.Apply(func(_, _ int, v float64) float64 { return f(v) }, x)
		return nil
	}}
}

const farShift = "shift by a million"

// aboutTheOrigin lists the checks of lengths and angles, as a search sees them.
// To these, rows that are shifted far enough are one vector, up to rounding.
var aboutTheOrigin = []string{"health/lengths", "health/one-vector", "health/near-copies", "health/strays"}

var harmlessChanges = []change{
	entrywise("scale by 1e-30", false, func(v float64) float64 { return v * 1e-30 }),
	entrywise("scale by 1e30", false, func(v float64) float64 { return v * 1e30 }),
	entrywise(farShift, false, func(v float64) float64 { return v + 1e6 }),
	{"rename labels", false, func(_ *rand.Rand, _ *mat.Dense, labels []string) error {
		for i, label := range labels {
			labels[i] = string(rune('z' - label[0] + '0'))
		}
		return nil
	}},
	{"rotate", true, func(rng *rand.Rand, x *mat.Dense, _ []string) error {
		q := testenv.Gaussian(rng.Uint64(), x.RawMatrix().Cols, x.RawMatrix().Cols)
		err := linalg.Orthonormalize(q)
		x.Copy(linalg.Mul(x, q))
		return err
	}},
	{"reorder rows", true, func(rng *rand.Rand, x *mat.Dense, labels []string) error {
		rng.Shuffle(len(labels), func(i, j int) {
			row := slices.Clone(x.RawRowView(i))
			x.SetRow(i, x.RawRowView(j))
			x.SetRow(j, row)
			labels[i], labels[j] = labels[j], labels[i]
		})
		return nil
	}},
}

func TestHarmlessChangesKeepTheVerdicts(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		m, s := generators.Mixtures().Draw(rt, "mixture"), rapid.Uint64().Draw(rt, "seed")
		m.Degrees = rapid.SampledFrom([]int{0, 5}).Draw(rt, "degrees")
		for a := range m.Classes {
			m.Classes[a].Rows += a // with equal sizes, the order of the rows would choose the pair
		}
		c := rapid.SampledFrom(harmlessChanges).Draw(rt, "change")
		set := mixtureSet(m)(t, s)
		settings := checks.Settings{Seed: s, MinAccuracy: 0.7 * float64(min(1, len(m.Classes)-1))}
		before := checkSet(t, set, settings)
		x, labels := mat.DenseCopyOf(set.X), slices.Clone(set.Labels)
		if err := c.apply(seed.Rand(s, "change"), x, labels); err != nil {
			rt.Fatal(err)
		}
		after := checkSet(t, &generators.Set{X: x, Labels: labels}, settings)
		for id, b := range before.results {
			a := after.results[id]
			if c.name == farShift && slices.Contains(aboutTheOrigin, id) {
				continue
			}
			if (a.Error == nil) != (b.Error == nil) {
				rt.Fatalf("%s went from %s to %s", id, b.Verdict, a.Verdict)
			}
			if b.Error == nil {
				continue
			}
			// The same twins leave only rounding, which can carry a row over a bin's edge.
			// Other twins move the ends of an interval by part of its width.
			slack := 1e-3
			if c.redraws {
				slack += (max(*b.High, *a.High) - min(*b.Low, *a.Low)) / 2
			}
			atThreshold := min(math.Abs(*b.Low-b.Tolerance), math.Abs(*b.High-b.Tolerance)) < slack
			if math.Abs(*a.Error-*b.Error) > slack || a.Verdict != b.Verdict && !atThreshold {
				rt.Fatalf("%s went from %s at %g [%g, %g] to %s at %g [%g, %g]", id, b.Verdict, *b.Error, *b.Low, *b.High, a.Verdict, *a.Error, *a.Low, *a.High)
			}
		}
	})
}

func TestDegenerateSetsGetAVerdictOrAMessage(t *testing.T) {
	entries := map[string]func(i, j int, v float64) float64{
		"Gaussian":         func(_, _ int, v float64) float64 { return v },
		"constant columns": func(_, j int, v float64) float64 { return 3 + v*float64(j%2) },
		"identical rows":   func(_, j int, _ float64) float64 { return float64(j + 1) },
		"zero":             func(_, _ int, _ float64) float64 { return 0 },
		"NaN":              func(_, _ int, _ float64) float64 { return math.NaN() },
		"on a line":        func(i, j int, _ float64) float64 { return float64((i + 1) * (j + 1)) },
		"one-hot":          func(i, j int, _ float64) float64 { return float64(1 - min(1, (i-j)*(i-j))) },
		"two tight points": func(i, _ int, v float64) float64 { return float64(i%2) + 1e-13*v },
		"one huge row":     func(i, _ int, v float64) float64 { return v * (1 + 1e150*float64(1-min(i, 1))) },
	}
	labellings := map[string]func(i int) string{
		"one class":      func(int) string { return "a" },
		"two classes":    func(i int) string { return fmt.Sprint(i % 2) },
		"a class of one": func(i int) string { return fmt.Sprint(min(i, 1)) },
		"all different":  func(i int) string { return fmt.Sprint(i) },
	}
	for entryName, entry := range entries {
		for labelName, label := range labellings {
			for k, size := range [][2]int{{1, 1}, {1, 5}, {2, 3}, {9, 2}, {44, 1}, {44, 3}, {44, 50}} {
				x, labels := testenv.Gaussian(1, size[0], size[1]), make([]string, size[0])
				x.Apply(entry, x)
				for i := range labels {
					labels[i] = label(i)
				}
				for _, s := range []checks.Settings{{Twins: 3}, {Twins: 3, Standardize: k%2 == 0, Normalize: k%2 == 1}} {
					out, err := checks.Run(t.Context(), checks.All(), s, checks.Input{Set: &generators.Set{X: x, Labels: labels}})
					text, marshal := json.Marshal(out)
					if err != nil || marshal != nil || len(out.Results) == 0 || strings.Contains(string(text), "NaN%") {
						t.Errorf("%s, %s, %v, %+v: %v, %v", entryName, labelName, size, s, err, marshal)
					}
				}
			}
		}
	}
}

func TestResultsDependOnNeitherProcessorsNorOtherChecks(t *testing.T) {
	m := generators.PaperMixture(300, 120, 1.5)
	m.Classes = append(m.Classes, generators.Class{Rows: 40})
	set, s := mixtureSet(m)(t, 1), checks.Settings{Seed: 1, Twins: 5, MinAccuracy: 0.5}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	together := checkSet(t, set, s)
	runtime.GOMAXPROCS(1)
	for id, want := range together.results {
		alone := checkSet(t, set, s, want.ID)
		if diff := cmp.Diff(want, alone.results[id]); diff != "" {
			t.Errorf("%s alone on one processor: %s", id, diff)
		}
		for name, got := range alone.measures {
			if diff := cmp.Diff(together.measures[name], got); diff != "" {
				t.Errorf("%s alone on one processor: %s", name, diff)
			}
		}
	}
}
