package report

import (
	"bytes"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the golden files and docs/checks.md")

func TestMain(m *testing.M) { testenv.Main(m) }

// result returns the result of a check whose error is known to ± half.
func result(id string, e, half, tolerance float64) checks.Result {
	res := checks.Result{
		ID: id, Verdict: checks.Inconclusive, Error: &e, Low: new(max(0, e-half)), High: new(e + half),
		Tolerance: tolerance, Rows: 1000,
	}
	if *res.High <= tolerance {
		res.Verdict = checks.Passed
	} else if *res.Low > tolerance {
		res.Verdict = checks.Failed
	}
	return res
}

func measure(id string, value, half float64, rows int) checks.Measure {
	return checks.Measure{ID: id, Value: value, Low: new(value - half), High: new(value + half), Rows: rows}
}

func skipped(id string) checks.Result {
	return checks.Result{ID: id, Verdict: checks.Skipped, Note: "it needs two classes; give --labels"}
}

func with(res checks.Result, v checks.Verdict) checks.Result {
	res.Verdict = v
	return res
}

// of returns a report for which every built-in check was selected.
func of(results ...checks.Result) *Report {
	return New(checks.All(), checks.Settings{Seed: 1}, &checks.Outcome{Results: results})
}

func measuring(measures ...checks.Measure) *Report {
	return New(checks.All(), checks.Settings{Seed: 1}, &checks.Outcome{Results: []checks.Result{result("health/finite", 0, 0, 0)}, Measures: measures})
}

// full returns a report with something of every kind, and text wherever a user's can appear.
func full(t testing.TB, text string) *Report {
	t.Helper()
	build := func(accuracy float64) *Report {
		law := result("concentration/law", 0.052, 0.018, 0.1)
		law.Claim = "Distances follow the twin's law."
		law.Plot = &checks.Plot{Title: text, XLabel: text, YLabel: text, Series: []checks.Series{
			{Name: text, Mark: checks.Bars, X: []float64{1, 2, 3}, Y: []float64{1, 3, 2}},
			{Name: "twin", Mark: checks.Dashed, X: []float64{1, 2, 3}, Y: []float64{1.2, 2.8, 2}},
		}}
		tau := result("concentration/tau", 0.45, 0.03, 0.3)
		tau.Measured, tau.Note = tau.Error, "class "+text+" has the widest distances; try --standardize"
		asymptotic := result("lssvm/asymptotic", 0.04, 0.02, 0.05)
		asymptotic.Unit, asymptotic.Measured, asymptotic.Expected = checks.Share, new(0.9), new(0.94)
		asymptotic.Note = "about 4000 rows would settle it"
		theorem := result("concentration/distances", 0.6, 0, 1)
		theorem.Unit, theorem.Case = checks.Allowance, text
		control := with(result("concentration/distances", 7, 0, 1), checks.Rejected)
		control.Unit, control.Case = checks.Allowance, "a control whose name is too long to share a line with its figures, however few"
		a := measure("accuracy", accuracy, 0.02, 1000)
		a.Unit = checks.Share
		set := &generators.Set{Name: text, X: mat.NewDense(3, 2, []float64{1, 2, 3, 4, 5, 6}), Labels: []string{text, "other", text}}
		return New(nil, checks.Settings{Seed: 7, Standardize: true}, &checks.Outcome{
			Results:  []checks.Result{law, tau, asymptotic, skipped("lssvm/twin"), theorem, control},
			Measures: []checks.Measure{a, {ID: "tau", Value: 0.0049, Note: "of " + text + " alone"}},
			Warnings: []string{text + ": 3 rows are left out"},
		}, checks.Input{Set: set})
	}
	r := build(0.9)
	if err := r.Compare(build(0.97)); err != nil {
		t.Fatal(err)
	}
	return r
}

func render(t interface{ Fatal(...any) }, r *Report, f Format) string {
	var b bytes.Buffer
	if err := r.Write(&b, f); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), got); diff != "" {
		t.Errorf("%s is out of date; if the change is meant, run go test ./report -update (-file +now):\n%s", path, diff)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}

func TestExitCode(t *testing.T) {
	pass, fail, open := result("a/pass", 0, 0.1, 1), result("a/fail", 2, 0.1, 1), result("a/open", 1, 0.1, 1)
	strict := func(r *Report) *Report { r.Strict = true; r.Decision = gate.Decide(r.Record); return r }
	plus := func(r *Report, id string) *Report {
		return New(checks.All(), r.Settings, &checks.Outcome{Results: r.Results, Measures: []checks.Measure{measure(id, 1, 0, 9)}})
	}
	for name, c := range map[string]struct {
		r       *Report
		code    int
		verdict checks.Verdict
	}{
		"pass":                   {of(pass, skipped("a/b")), 0, checks.Passed},
		"fail":                   {of(pass, fail, open), 1, checks.Failed},
		"inconclusive":           {of(pass, open), 0, checks.Inconclusive},
		"inconclusive, strict":   {strict(of(pass, open)), 1, checks.Failed},
		"skipped, strict":        {strict(of(pass, skipped("a/b"))), 0, checks.Passed},
		"control rejected":       {of(pass, with(fail, checks.Rejected)), 0, checks.Passed},
		"control not rejected":   {of(pass, with(open, checks.NotRejected)), 1, checks.Failed},
		"all skipped":            {of(skipped("a/b")), 2, checks.Inconclusive},
		"all skipped, with τ":    {plus(of(skipped("a/b")), "tau"), 2, checks.Inconclusive},
		"skipped, with accuracy": {plus(of(skipped("a/b")), "accuracy"), 0, checks.Passed},
		"only measures":          {plus(of(), "predict/accuracy"), 0, checks.Passed},
		"nothing":                {of(), 2, checks.Inconclusive},
	} {
		if c.r.ExitCode() != c.code || c.r.Verdict() != c.verdict || (len(c.r.Problems()) == 0) != (c.code == 0) {
			t.Errorf("%s: exit %d, %s, problems %q; want %d, %s", name, c.r.ExitCode(), c.r.Verdict(), c.r.Problems(), c.code, c.verdict)
		}
	}
}
