package rapidenv_test

import (
	"os"
	"os/exec"
	"testing"
)

func TestACommandIgnoresRapidsVariables(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "go", "run", "./testdata/program")
	cmd.Env = append(os.Environ(), "RAPID_CHECKS=many", "RAPID_LOG=1", "RAPID_DEBUG=1")
	out, err := cmd.CombinedOutput()
	if want := "counterexample 10: n is 10 against 5; 1 case\n"; err != nil || string(out) != want {
		t.Errorf("got %q, %v; want %q", out, err, want)
	}
}
