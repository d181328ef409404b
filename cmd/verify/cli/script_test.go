package cli

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs the command as a process. Scripts have the files of
// writeFixtures, and "exits N ARG...", which runs verify and wants that status.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error { return writeFixtures(env.WorkDir) },
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := ts.Exec("verify", args[1:]...); err != nil {
		got = strings.TrimPrefix(err.Error(), "exit status ")
	}
	if got != args[0] {
		ts.Fatalf("exit %s, want %s", got, args[0])
	}
	if stderr := ts.ReadFile("stderr"); got == strconv.Itoa(exitCannotRun) && !strings.Contains(stderr, "verify: ") {
		ts.Fatalf("no reason is given")
	}
}
