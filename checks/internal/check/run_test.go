package check_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	_ "example.com/embedverify/checks" // the built-in checks
	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
)

func runCustom(t *testing.T, s check.Settings, run func(*check.Pass) error) (*check.Outcome, error) {
	t.Helper()
	c := check.Check{ID: "health/custom", Tolerance: 0.1, Run: func(_ context.Context, p *check.Pass) error { return run(p) }}
	return check.Run(t.Context(), []check.Check{c}, s, check.Input{Set: &generators.Set{X: mat.NewDense(1, 1, nil)}})
}

func TestVerdictRule(t *testing.T) {
	for _, c := range []struct {
		finding check.Finding
		want    check.Verdict
		note    string
	}{
		{check.Finding{Error: 0.05, Low: 0, High: 0.1, Advice: "unshown"}, check.Passed, ""},
		{check.Finding{Error: 0.2, Low: 0.11, High: 0.3, Advice: "try this"}, check.Failed, "try this"},
		{check.Finding{Error: 0.05, Low: 0, High: 0.15, Rows: 100}, check.Inconclusive, "about 400 rows would settle it"},
		{check.Finding{Error: 0.05, Low: 0, High: 0.149, Rows: 1000}, check.Inconclusive, "about 4000 rows would settle it, with a --sample as large"},
		{check.Finding{Error: 0.1, Low: 0.1, High: 0.2, Rows: 100}, check.Inconclusive, "so near the tolerance that 100 times the rows would not settle it"},
		{check.Finding{Error: 0.2, Low: 0.11, High: 0.3, Control: true}, check.Rejected, ""},
		{check.Finding{Error: 0.2, Low: 0.09, High: 0.3, Control: true}, check.NotRejected, ""},
	} {
		out, err := runCustom(t, check.Settings{}, func(p *check.Pass) error {
			p.Report(c.finding)
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		if got := out.Results[0]; got.Verdict != c.want || got.Note != c.note {
			t.Errorf("%+v: %s, %q; want %s, %q", c.finding, got.Verdict, got.Note, c.want, c.note)
		}
	}
}

func TestABrokenCheckIsAnErrorNotAVerdict(t *testing.T) {
	for want, run := range map[string]func(*check.Pass) error{
		"reported nothing":    func(*check.Pass) error { return nil },
		"boom":                func(*check.Pass) error { panic("boom") },
		"run_test.go":         func(*check.Pass) error { panic("where") },
		"no luck":             func(*check.Pass) error { return errors.New("no luck") },
		"within its interval": func(p *check.Pass) error { p.Report(check.Finding{Error: math.NaN()}); return nil },
		"reported twice":      func(p *check.Pass) error { p.Skip("a"); p.Skip("b"); return nil },
	} {
		if _, err := runCustom(t, check.Settings{}, run); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSettingsOutOfRangeAreRefused(t *testing.T) {
	for want, s := range map[string]check.Settings{
		"sample":                       {Sample: check.MaxSample + 1},
		"twins":                        {Twins: 2},
		"gamma":                        {Gamma: math.Inf(1)},
		"min-accuracy":                 {MinAccuracy: 90},
		"classes":                      {Classes: []string{"a"}},
		`did you mean "health/custom"`: {Tolerances: map[string]float64{"health/costum": 1}},
	} {
		if _, err := runCustom(t, s, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSelect(t *testing.T) {
	list, err := check.Select(check.All(), []string{"*/TWIN", "concentration/ta*"}, []string{"lssvm/*"})
	if err != nil || len(list) != 1 || list[0].ID != "concentration/tau" {
		t.Errorf("got %d checks, error %v", len(list), err)
	}
	if _, err := check.Select(check.All(), []string{"lsvm/*"}, nil); err == nil || !strings.Contains(err.Error(), `"lssvm/*"`) {
		t.Errorf("got %v", err)
	}
}
