//go:build linux

package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/google/go-cmp/cmp"

	"example.com/embedverify/cmd/verify/cli"
)

// An outcome is all that a user gets of a run.
type outcome struct {
	Status                  int
	Report, Stderr, BadRows string
}

// gather has a command write its report as JSON, and adds its bad rows to the outcome.
func gather(args []string, command func(args []string) outcome) outcome {
	badRows := filepath.Join(os.TempDir(), "bad.csv") // the report names it
	defer os.Remove(badRows)
	if args = append(args, "--format", "json"); args[0] == "data" || args[0] == "search" {
		args = append(args, "--bad-rows", badRows)
	}
	got := command(args)
	listed, _ := os.ReadFile(badRows)
	got.BadRows = string(listed)
	return got
}

func run(ctx context.Context, c cli.Cluster, args []string) outcome {
	return gather(args, func(args []string) outcome {
		var stdout, stderr strings.Builder
		status := cli.Run(ctx, c, args, strings.NewReader(""), &stdout, &stderr)
		return outcome{Status: status, Report: stdout.String(), Stderr: stderr.String()}
	})
}

// byCommand runs verify itself.
func byCommand(t testing.TB, line string) outcome { return run(t.Context(), nil, expanded(line)) }

// expanded returns the words of a line, with the patterns of files expanded as a shell and a user would.
func expanded(line string) (args []string) {
	words := strings.Fields(line)
	for i, word := range words {
		names, _ := filepath.Glob(word)
		if names == nil {
			names = []string{word}
		}
		for k, name := range names {
			if k > 0 && strings.HasPrefix(words[i-1], "--") {
				args = append(args, words[i-1])
			}
			args = append(args, name)
		}
	}
	return args
}

// A trial is a cluster on Prism that counts its jobs.
type trial struct {
	cluster
	jobs int
}

func newTrial(folder string) *trial {
	c := &trial{}
	c.cluster = cluster{folder: folder, execute: func(ctx context.Context, p *beam.Pipeline) (beam.PipelineResult, error) {
		c.jobs++
		return executeOnPrism(ctx, p)
	}}
	return c
}

// try runs a command, which must leave nothing in the work folder.
func (c *trial) try(t testing.TB, line string) outcome {
	t.Helper()
	got := run(t.Context(), c, strings.Fields(line))
	c.close()
	for _, pattern := range []string{"/*", "/*/*"} {
		if left, err := matches(t.Context(), c.folder+pattern); len(left) > 0 || err != nil {
			t.Errorf("left behind: %v %v", left, err)
		}
	}
	return got
}

// without returns the outcome as it would be if no file's name had a prefix.
func (o outcome) without(prefix string) outcome {
	cut := strings.NewReplacer(prefix, "").Replace
	return outcome{o.Status, cut(o.Report), cut(o.Stderr), cut(o.BadRows)}
}

func wantSame(t testing.TB, command, onBeam outcome) {
	t.Helper()
	if diff := cmp.Diff(command, onBeam); diff != "" {
		t.Errorf("the command (-) and Beam (+) differ:\n%s", diff)
	}
}
