package report

import (
	"strings"
	"testing"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate"
)

func TestTheFirstLinesKeepDamageApartFromTheTheory(t *testing.T) {
	sound, zeros := result("health/finite", 0, 0, 0), result("health/zero-rows", 0.5, 0, 0.01)
	shape := func(e float64) checks.Result { return result("universality/kernel-shape", e, 0.03, 0.1) }
	for _, c := range []struct {
		results       []checks.Result
		first, second string
	}{
		{[]checks.Result{sound, shape(0)}, "PASS: no damage was found", "Theory: Gaussian theory fits (1 of 1 checks pass)"},
		{[]checks.Result{sound, shape(0.1)}, "PASS: no damage was found", "Theory: Gaussian theory fits as far as"},
		{[]checks.Result{sound, shape(0.3)}, "PASS: no damage was found", "Theory: Gaussian theory fits only in part"},
		{[]checks.Result{sound, zeros, shape(0.3)}, "FAIL: 1 failed", ""},
		{[]checks.Result{shape(0.3)}, "MEASURED: no check here can fail the run", "Theory: Gaussian theory fits only in part"},
	} {
		r := of(c.results...)
		r.Inputs = []gate.Input{{Kind: "set"}}
		text := render(t, r, Table)
		if lines := strings.Split(text, "\n"); !strings.HasPrefix(lines[0], c.first) || !strings.HasPrefix(lines[1], c.second) {
			t.Errorf("want %q and %q, not\n%s", c.first, c.second, text)
		}
	}
}
