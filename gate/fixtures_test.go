package gate

import (
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/testenv"
)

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

// of returns a record for which every built-in check was selected.
func of(results ...checks.Result) *Record {
	return NewRecord(checks.All(), checks.Settings{Seed: 1}, &checks.Outcome{Results: results})
}

func measuring(measures ...checks.Measure) *Record {
	return NewRecord(checks.All(), checks.Settings{Seed: 1}, &checks.Outcome{Results: []checks.Result{result("health/finite", 0, 0, 0)}, Measures: measures})
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}

func TestFingerprintTellsInputsApart(t *testing.T) {
	matrices := []mat.Matrix{
		mat.NewDense(2, 2, []float64{1, 0, 0, 2}), mat.NewDense(2, 2, []float64{0, 1, 0, 2}),
		mat.NewDense(2, 2, []float64{1, 2, 0, 0}), mat.NewDense(2, 2, []float64{1, 0, 0, 3}),
	}
	seen := map[string]bool{}
	for _, x := range matrices {
		seen[fingerprint(x)] = true
	}
	if len(seen) != len(matrices) {
		t.Errorf("%d matrices have %d fingerprints", len(matrices), len(seen))
	}
	if sparse := mat.NewBandDense(2, 2, 0, 0, []float64{1, 2}); fingerprint(sparse) != fingerprint(matrices[0]) {
		t.Error("the same values, stored sparsely, have another fingerprint")
	}
}
