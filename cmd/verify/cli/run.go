// Package cli is the command verify: its flags, its commands and its exit codes.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	_ "example.com/embedverify/cmd/verify/internal/rapidenv" // hides RAPID_* from the theorems
	"example.com/embedverify/internal/memory"
	"example.com/embedverify/internal/outfile"
	"example.com/embedverify/report"
)

const (
	exitFailed    = 1
	exitCannotRun = 2
)

var (
	// errFailed ends a run whose report already says what failed.
	errFailed      = errors.New("a check failed")
	errInterrupted = errors.New("interrupted")
)

// Main runs a command line in this process, until it ends or is interrupted, and returns the exit status.
// If cluster is nil, the inputs are read on this machine.
func Main(args []string, cluster Cluster) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	memory.Heed(ctx)
	status := make(chan int, 1)
	go func() { status <- Run(ctx, cluster, args, os.Stdin, os.Stdout, os.Stderr) }()
	select {
	case code := <-status:
		return code
	case <-ctx.Done():
	}
	// A blocked read or one large factorisation cannot see the context end. The
	// wait lets any other work end by itself.
	select {
	case code := <-status:
		return code
	case <-time.After(500 * time.Millisecond):
		outfile.Abandon()
		return exitStatus(errInterrupted, os.Stderr)
	}
}

// Run is [Main] without the process.
func Run(ctx context.Context, cluster Cluster, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	flags, command, err := parse(args, stdout)
	if err == nil && cluster != nil {
		err = spreads(command)
	}
	if err == nil && command != nil {
		j := &job{sharedFlags: flags, cluster: cluster, stdin: stdin, stdout: stdout, stderr: stderr, progress: newProgress(stderr)}
		err = command.run(ctx, j)
		j.close()
	}
	if err != nil && ctx.Err() != nil {
		err = errInterrupted
	}
	return exitStatus(withoutPasswords(err, args), stderr)
}

// exitStatus says on one line why the command could not run, if it could not.
func exitStatus(err error, stderr io.Writer) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFailed):
		return exitFailed
	}
	fmt.Fprintln(stderr, "verify:", report.Message(err))
	return exitCannotRun
}
