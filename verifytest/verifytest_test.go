package verifytest_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/internal/testenv"
	"example.com/embedverify/verifytest"
)

var (
	_ verifytest.TB = testing.TB(nil)
	_ verifytest.TB = (*rapid.T)(nil)
)

func TestMain(m *testing.M) { testenv.Main(m) }

// A recorder keeps what a test would be told.
type recorder struct {
	printer
	logs, errors, fatal string
}

func (r *recorder) Logf(format string, args ...any)   { r.logs += fmt.Sprintf(format+"\n", args...) }
func (r *recorder) Errorf(format string, args ...any) { r.errors += fmt.Sprintf(format+"\n", args...) }
func (r *recorder) Fatalf(format string, args ...any) { r.fatal += fmt.Sprintf(format+"\n", args...) }

func TestRun(t *testing.T) {
	sound, err := generators.PaperMixture(200, 32, 2).Sample(seed.Rand(1, "set"))
	if err != nil {
		t.Fatal(err)
	}
	holed := &generators.Set{X: mat.DenseCopyOf(sound.X), Labels: sound.Labels}
	holed.X.(*mat.Dense).Set(7, 0, math.NaN())
	health := []string{"health/*"}
	baseline := filepath.Join(t.TempDir(), "baseline.json")
	straddles := []checks.Check{{ID: "health/own", Tolerance: 1, Run: func(_ context.Context, p *checks.Pass) error {
		p.Report(checks.Finding{Error: 1, High: 2})
		return nil
	}}}

	for _, c := range []struct {
		name          string
		set           *generators.Set
		options       verifytest.Options
		errors, fatal string
	}{
		{"sound", sound, verifytest.Options{Only: health}, "", ""},
		{"broken", holed, verifytest.Options{Only: health, Out: []string{baseline}}, "health/finite", ""},
		{"no worse than its baseline", holed, verifytest.Options{Only: health, Baseline: baseline}, "", ""},
		{"inconclusive", sound, verifytest.Options{Only: health, Checks: straddles}, "", ""},
		{"strict", sound, verifytest.Options{Only: health, Checks: straddles, Strict: true}, "health/own", ""},
		{"no input", nil, verifytest.Options{}, "", "the input is empty"},
		{"all skipped", &generators.Set{X: sound.X}, verifytest.Options{Only: []string{"lssvm/twin"}}, "was skipped", ""},
		{"drift without a reference", sound, verifytest.Options{Only: []string{"health/*", "drift/*"}}, "", "Input.Reference"},
		{"a minimum that no check judges", sound, verifytest.Options{Only: health, Settings: checks.Settings{MinAccuracy: 1}}, "", "lssvm/accuracy"},
		{"a name that drives the terminal", &generators.Set{Name: "\x1b[2J"}, verifytest.Options{}, "", `\x1b[2J`},
		{"below the minimum, by chance or not", &generators.Set{X: testenv.Gaussian(1, 60, 8), Labels: slices.Repeat([]string{"a", "b"}, 30)},
			verifytest.Options{Only: []string{"lssvm/accuracy"}, Settings: checks.Settings{MinAccuracy: 0.5}}, "not shown to meet your minimum", ""},
		{"a minimum without classes", &generators.Set{X: sound.X}, verifytest.Options{Settings: checks.Settings{MinAccuracy: 0.7}, Only: []string{"lssvm/accuracy"}},
			"", "Input.Set: a minimum accuracy needs labels of two classes"},
		{"an id that a release took later", sound, verifytest.Options{Only: []string{"health/finite"}, Strict: true,
			Checks: []checks.Check{{ID: "health/finite", Tolerance: 1, Run: straddles[0].Run}}}, "health/finite: inconclusive", ""},
		{"a history without ids", sound, verifytest.Options{History: t.TempDir()}, "", "Options.History follows each row by its id; give Set.IDs"},
		{"misspelt", sound, verifytest.Options{Only: []string{"helth/*"}}, "", `did you mean "health/*"`},
		{"other settings", holed, verifytest.Options{Baseline: baseline, Settings: checks.Settings{Normalize: true}}, "", "Settings.Normalize"},
		{"over the baseline", holed, verifytest.Options{Baseline: baseline, Out: []string{baseline}}, "", "baseline.json"},
	} {
		var got recorder
		verifytest.Run(&got, checks.Input{Set: c.set}, c.options)
		for _, pair := range [][2]string{{got.errors, c.errors}, {got.fatal, c.fatal}} {
			if (pair[0] == "") != (pair[1] == "") || !strings.Contains(pair[0], pair[1]) {
				t.Errorf("%s: the test is told %q, want %q", c.name, pair[0], pair[1])
			}
		}
		if c.set == sound && c.errors+c.fatal == "" && !strings.Contains(got.logs, "PASS") {
			t.Errorf("%s: the table is not logged: %q", c.name, got.logs)
		}
	}
}

func TestASkippedComparisonFails(t *testing.T) {
	set := &generators.Set{X: testenv.Gaussian(1, 40, 8)}
	var got recorder
	verifytest.Run(&got, checks.Input{Set: set, Reference: set}, verifytest.Options{Skip: []string{"concentration/*", "universality/*"}})
	if !strings.Contains(got.errors, "drift/distances: asked for, but not checked") || strings.Contains(got.logs, "no damage") {
		t.Errorf("the test is told %q, and logs:\n%s", got.errors, got.logs)
	}
}

func TestAUsersCheckNamesItsCauseAndRows(t *testing.T) {
	own := checks.Check{ID: "mine/negative", Run: func(_ context.Context, p *checks.Pass) error {
		p.Report(checks.Finding{Error: 1, Low: 1, High: 1, Causes: []checks.Cause{{
			Cause: "negative", Note: "a value is below 0", Advice: "apply the ReLU", BadRows: slices.Values([]checks.BadRow{{Row: 2}, {ID: "a"}}),
		}}})
		return nil
	}}
	set, list := &generators.Set{X: testenv.Gaussian(1, 3, 8), IDs: []string{"a", "b", "c"}}, filepath.Join(t.TempDir(), "bad.csv")
	r := verifytest.Run(&recorder{}, checks.Input{Set: set}, verifytest.Options{Checks: []checks.Check{own}, Only: []string{own.ID}, BadRows: list})
	const want = "row,id,cause,detail\n0,a,negative,a value is below 0\n2,c,negative,a value is below 0\n"
	if text, err := os.ReadFile(list); err != nil || string(text) != want || len(r.Causes) != 1 || r.Causes[0].Rows != 2 || r.Causes[0].Advice != "apply the ReLU" {
		t.Errorf("the causes are %+v, and the list (error %v) is\n%s", r.Causes, err, text)
	}
}

func TestTheSampleAndItsSeedAreSetOnce(t *testing.T) {
	set, err := generators.Collect(t.Context(), generators.Sampling{Seed: 7, Sample: 60}, &generators.Set{X: testenv.Gaussian(1, 100, 8)})
	if err != nil {
		t.Fatal(err)
	}
	if s := verifytest.Run(t, checks.Input{Set: set}, verifytest.Options{Only: []string{"health/finite"}}).Settings; s.Seed != 7 || s.Sample != 60 {
		t.Errorf("the settings are %+v", s)
	}
}
