package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/embedverify/report"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"verify": func() { os.Exit(Main(os.Args[1:], nil)) }})
}

// An outcome is what a user sees of one run.
type outcome struct {
	status         int
	stdout, stderr string
}

func verify(t *testing.T, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := Run(t.Context(), nil, args, strings.NewReader(""), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

// verifyReport runs a command that must be able to run, and returns its saved report too.
func verifyReport(t *testing.T, args ...string) (outcome, *report.Report) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.json")
	got := verify(t, append(args, "--out", path)...)
	r, err := report.Load(path)
	if err != nil || got.status == exitCannotRun {
		t.Fatalf("verify %s: %v\n%s", strings.Join(args, " "), err, got.stderr)
	}
	return got, r
}
