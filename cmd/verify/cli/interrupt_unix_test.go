//go:build unix

package cli

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestCtrlCEndsABlockedRead(t *testing.T) {
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "verify", "inspect", "-")
	cmd.Stderr = &stderr
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	// This is more than a pipe holds, so the write returns only once the command is reading.
	if _, err := stdin.Write(bytes.Repeat([]byte("0.1,0.2,0.3\n"), 50_000)); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitCannotRun || stderr.String() != "verify: interrupted\n" {
		t.Errorf("%v: %q", err, stderr.String())
	}
}
