package report

import (
	"regexp"
	"strings"
	"testing"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate"
)

func TestAComparisonSaysWhatItCouldHaveDetected(t *testing.T) {
	accuracy := func(a float64) *Report {
		m := measure("accuracy", a, 0.03, 1000)
		m.Unit = checks.Share
		return measuring(m)
	}
	r := compared(t, accuracy(0.9), accuracy(0.86))
	c := r.Baseline.Changes[0]
	if table := render(t, r, Table); c.Status != gate.Same || !regexp.MustCompile(`-4.0 pt +6.0 pt +SAME`).MatchString(table) {
		t.Errorf("%+v is shown as\n%s", c, table)
	}
	for fall, want := range map[float64]gate.Status{0.99 * c.Detectable: gate.Same, 1.01 * c.Detectable: gate.Worse} {
		if got := compared(t, accuracy(0.9), accuracy(0.9-fall)).Baseline.Changes[0].Status; got != want {
			t.Errorf("a fall of %g is %s", fall, got)
		}
	}
}

func TestAUsersCheckDeclaresItsGate(t *testing.T) {
	own := checks.Check{ID: "mine/recall", Gate: checks.Gate{
		Topic: checks.Soundness, Error: checks.Rule{Drift: 0.1},
		Measures: map[string]checks.Rule{"recall": {Drift: 0.05, Fell: "rebuild the index"}},
	}}
	run := func(e, recall float64) *Report {
		return New([]checks.Check{own}, checks.Settings{}, &checks.Outcome{
			Results: []checks.Result{result(own.ID, e, 0, 1)}, Measures: []checks.Measure{measure("recall", recall, 0, 100)},
		})
	}
	for want, after := range map[string]*Report{"": run(0.09, 0.86), "rebuild the index": run(0, 0.84), "the error rose": run(0.11, 0.9)} {
		baseline, err := Load(writeFile(t, "own.json", render(t, run(0, 0.9), JSON)))
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(compared(t, baseline, after).Problems(), ""); (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%q, want %q", got, want)
		}
	}
}

func compared(t interface{ Fatal(...any) }, before, after *Report) *Report {
	if err := after.Compare(before); err != nil {
		t.Fatal(err)
	}
	return after
}

func law0() *Report { return of(result("concentration/law", 0, 0, 0.1)) }

func TestASavedFailureOfAUsersCheckLoadsAsOne(t *testing.T) {
	own := checks.Check{ID: "mine/floor", Gate: checks.Gate{Floor: true}}
	r := New([]checks.Check{own}, checks.Settings{}, &checks.Outcome{Results: []checks.Result{result(own.ID, 0, 0.1, 0)}})
	back, err := Load(writeFile(t, "own.json", render(t, r, JSON)))
	if err != nil || back.ExitCode() != 1 || render(t, back, Table) != render(t, r, Table) {
		t.Errorf("error %v, and the report %+v", err, back)
	}
}

func looseControl() *Report {
	return of(result("a/b", 0, 0, 1), with(result("a/c", 0, 0, 1), checks.NotRejected))
}
