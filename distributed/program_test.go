//go:build linux

package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/universal/extworker"

	"example.com/embedverify/cmd/verify/cli"
)

func child(t testing.TB, as string, args ...string) *exec.Cmd {
	c := exec.CommandContext(t.Context(), "/proc/self/exe", args...)
	c.Env = append(os.Environ(), role+"="+as)
	return c
}

// program runs verify-beam as a process.
func program(t *testing.T, args ...string) outcome {
	var stdout, stderr strings.Builder
	c := child(t, "program", args...)
	c.Stdout, c.Stderr = &stdout, &stderr
	if err := c.Run(); c.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{Status: c.ProcessState.ExitCode(), Report: stdout.String(), Stderr: stderr.String()}
}

// serveWorkers prints the address of a pool of workers, which lasts until its input ends.
func serveWorkers() int {
	beam.Init()
	pool, err := extworker.StartLoopback(context.Background(), 0)
	if err != nil {
		return 1
	}
	fmt.Println(pool.EnvironmentConfig(context.Background()))
	_, _ = io.Copy(io.Discard, os.Stdin)
	return 0
}

// startWorkers starts a pool in another process and directory, and returns the flags that lead a driver to it.
func startWorkers(t testing.TB) (flags string, stop func() *os.ProcessState) {
	workers := child(t, "workers")
	workers.Dir = t.TempDir()
	stdin, err := workers.StdinPipe()
	must(t, err)
	stdout, err := workers.StdoutPipe()
	must(t, err)
	must(t, workers.Start())
	address, err := bufio.NewReader(stdout).ReadString('\n')
	must(t, err)
	return "--runner prism --environment_type EXTERNAL --environment_config " + address + " --work_dir " + t.TempDir() + " ", func() *os.ProcessState {
		stdin.Close()
		must(t, workers.Wait())
		return workers.ProcessState
	}
}

func TestWorkersNeedShareNothingButFilesWithTheDriver(t *testing.T) {
	old, f := sound(1000), files{}
	f.addJSON(t, "old", old, 3)
	f.addJSON(t, "new", old.broken(), 4)
	f.enter(t)
	here, err := os.Getwd()
	must(t, err)

	flags, stop := startWorkers(t)
	defer stop()
	for _, line := range []string{"data @new-*.jsonl --ids id --reference @old-*.jsonl" + gate, "compress @new-*.jsonl --codec int8"} {
		line = strings.ReplaceAll(line, "@", here+"/")
		got := gather(strings.Fields(line), func(args []string) outcome { return program(t, append(strings.Fields(flags), args...)...) })
		if wantSame(t, byCommand(t, line), got); got.Status == 2 {
			t.Error(got.Stderr)
		}
	}
	// The workers have a directory of their own, so this shows that it is they who read.
	wantRefusal(t, program(t, strings.Fields(flags+"data new-*.jsonl")...), "no such file")
}

// The commands for Prism run on the bundled sample. Of the others, only the flags can be checked.
func TestManual(t *testing.T) {
	page, err := os.ReadFile("../docs/distributed.md")
	must(t, err)
	t.Chdir(t.TempDir())
	if status := cli.Run(t.Context(), nil, []string{"sample", "--dir", "."}, nil, io.Discard, io.Discard); status != 0 {
		t.Fatalf("verify sample: exit %d", status)
	}
	text := strings.NewReplacer("\\\n", " ", "'", "").Replace(string(page))
	ran := 0
	for _, m := range regexp.MustCompile(`(?m)^verify-beam --runner (\w+) (.*?)((?:data|search|compress) .*)$`).FindAllStringSubmatch(text, -1) {
		for _, word := range strings.Fields(m[2]) {
			if name, ok := strings.CutPrefix(word, "--"); ok && name != "work_dir" && flag.Lookup(name) == nil {
				t.Errorf("Beam has no flag %s", word)
			}
		}
		args := strings.Fields(m[0])[1:]
		if m[1] != "prism" {
			var stderr strings.Builder
			if cli.Run(t.Context(), nil, strings.Fields(m[3]+" --help"), nil, io.Discard, &stderr) != 0 {
				t.Errorf("%s: %s", m[3], &stderr)
			}
		} else if ran++; program(t, args...).Status == 2 {
			t.Errorf("%s could not run", m[0])
		}
	}
	if ran == 0 {
		t.Error("no command was found")
	}
}
